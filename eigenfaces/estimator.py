"""What a chain may ask of a step. The defaults promise little; a step says if it does more."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from eigenfaces.arrays import slices
from eigenfaces.conventions import ClassifierMixin, Estimator, TransformerMixin, defaults_of
from eigenfaces.errors import UsageError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Samples
    from eigenfaces.spectrum import Spectrum

# The parameters that follow from the dims or the layout, which a result need not state.
_FROM_THE_CHAIN = ("n_components", "energy", "solver", "width", "block", "cell", "map_shape")


class Layout(NamedTuple):
    """What a row is. Each step takes this from the step before, and says what it makes of it."""

    source: str = "the input"  # for a message
    grid: tuple[int, ...] = ()  # the shape of the maps that it holds one after another, if any
    is_image: bool = False  # whether it is an image of that shape, whose third axis is colour
    cell: int = 1  # values side by side that describe one place in the face
    block: int = 1  # columns that make one vector, which is measured by itself
    white: float = 1  # the value of a white pixel
    signed: bool = False
    correlated: bool = False
    has_mirror: bool = True  # whether it comes from an image, which can be turned over

    @classmethod
    def of(cls, image: NDArray[Any]) -> Layout:
        """Describe the input from one training image, or one feature vector."""
        if image.ndim < 2:
            return cls("feature vectors", signed=bool(image.min() < 0), has_mirror=False)
        is_small = image.dtype.kind == "f" and 0 < np.abs(image).max() <= 1
        return cls(
            grid=image.shape,
            is_image=True,
            white=1 if is_small else 255,
            signed=bool(image.min() < 0),
        )


class Step(Estimator):
    title = ""  # as the output names it
    is_tuned = False  # with test images in view, which every result must then say
    is_thread_safe = True
    rotation_invariant = False  # whether it sees only the inner products of rows

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        """Return a copy that suits such rows, and what it makes of them. Or refuse them."""
        return self, Layout(self.title)

    def settings(self) -> dict[str, Any]:
        """Return the parameters that a result states."""
        params = self.get_params(deep=False) | self.settled()
        return {name: value for name, value in params.items() if name not in _FROM_THE_CHAIN}

    def settled(self) -> dict[str, Any]:
        """Return the parameters whose values a fit has worked out."""
        names = [name for name in defaults_of(type(self)) if name not in _FROM_THE_CHAIN]
        return {name: getattr(self, f"{name}_") for name in names if hasattr(self, f"{name}_")}

    def _told(self, **params: Any) -> Self:
        """Return a copy with those of the parameters that were left at their defaults."""
        defaults = defaults_of(type(self))
        left = [
            name for name in params if name in defaults and getattr(self, name) == defaults[name]
        ]
        return self.clone(**{name: params[name] for name in left})


class Transformer(Step, TransformerMixin):
    """Features, which turn images into rows, or a method, which turns rows into components."""

    is_stateless = False  # whether what it makes of a sample depends on that sample alone
    default_dims: range | None = None  # With none, all that it gives are kept.
    nested = True  # whether the first k components are what a fit of only k would give
    keeps_all = False
    has_fixed_size = False  # so that asking for more dims is no mistake
    has_variances = False  # for eigenvalues, so that a share of their sum means something
    has_principal_axes = False  # whether its axes are those of the scatter matrix, and nothing else
    is_invertible = False  # whether it has an inverse_transform, which takes the leading columns
    skip = 0
    stored: tuple[str, ...] = ()  # what a model file needs of a fit

    n_components_: int
    mean_: Floats  # These two are there if it is one linear map.
    components_: Floats
    spectrum_: Spectrum | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # A parent's way to do both at once would pass over the subclass's own code.
        if {"fit", "transform"} & vars(cls).keys() and "fit_transform" not in vars(cls):
            cls.fit_transform = Transformer.fit_transform  # type: ignore[method-assign]

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, **more: Any) -> Samples:
        return self.fit(X, y, **more).transform(X)

    def sized(self, count: int | None, energy: float | None) -> Self:
        """Return a copy to fit, of which so many components or so much energy will be used."""
        return self.clone()

    def training_copies(self, images: NDArray[Any]) -> list[NDArray[Any]]:
        """Return other versions of the images, whose features `fit` takes as `copies`."""
        return []

    def why_no_more(self) -> str:
        """Say what limits a fit's components, and what to do about it."""
        return f"{self.title} gives {self.n_components_}. Ask for that many or fewer"

    def restored(
        self, arrays: Mapping[str, Any], spectrum: Spectrum, dims: int, width: int
    ) -> Self:
        """Return a copy as `fit` left it for rows of that width, from the `stored` arrays."""
        other = self.clone()
        other.spectrum_, other.n_components_, other.n_features_in_ = spectrum, dims, width
        vars(other).update({f"{name}_": arrays[name] for name in self.stored if name in arrays})
        return other


class Classifier(Step, ClassifierMixin):
    """Measures how far a probe is from each class, and names the nearest."""

    rotation_invariant = True
    ignores_signs = True  # of the columns, which are arbitrary
    is_pairwise = False  # whether it needs only the distances between single images
    sweeps_at_once = False  # whether a sweep costs no more than its largest step

    @property
    def measure(self) -> Any:
        """The nearest neighbour that gives its distances between images, if it has one."""
        return None

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.points_ = self._rows(X, fitting=True)
        self.classes_, self.class_of_ = self._classes(y, len(self.points_))
        self._fit(self.points_)
        return self

    def refitted(self, points: Samples, labels: ArrayLike) -> Self:
        """Return a copy for another gallery in the same space, or in its first columns."""
        return self.clone().fit(points, labels)

    def class_distances(self, X: ArrayLike) -> Floats:
        """Return the (n_probes, n_classes) distances."""
        probes = self._rows(X)
        return np.vstack(
            [self._distances(probes[some]) for some in slices(len(probes), self._batch_size())]
        )

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        nearest = self.class_distances(X).argmin(axis=1)
        return np.asarray(self.classes_[nearest])

    def answer(self, probes: Samples) -> tuple[NDArray[Any], Floats | None]:
        """Return the predictions, with the class distances if there are any."""
        distances = self.class_distances(probes)
        return self.classes_[distances.argmin(axis=1)], distances

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return a score for each class, highest for the one named. Of two, the second's lead."""
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def sweep(self, probes: Samples, widths: Sequence[int]) -> NDArray[Any]:
        """Return a row of predictions for each of some rising numbers of columns."""
        labels, whole = self.classes_[self.class_of_], self.points_.shape[1]
        fits = (self if w == whole else self.refitted(self.points_[:, :w], labels) for w in widths)
        return np.array([fit.predict(probes[:, :w]) for fit, w in zip(fits, widths, strict=True)])

    def fewest_columns(self, people: ArrayLike) -> int:
        """Return how many values a row needs, for the answers to mean anything."""
        return 1

    def _fit(self, points: Samples) -> None:
        raise NotImplementedError

    def _distances(self, probes: Samples) -> Floats:
        raise NotImplementedError

    def _scores(self, X: ArrayLike) -> Floats:
        return -self.class_distances(X)

    def _batch_size(self) -> int:
        return 512


def check_number(
    name: str, value: object, least: float, *, whole: bool = False, optional: bool = False
) -> None:
    kinds = (int, np.integer) if whole else (int, float, np.integer, np.floating)
    is_right = isinstance(value, kinds) and not isinstance(value, bool) and least <= value < np.inf
    if not (is_right or (optional and value is None)):
        kind = "a whole number" if whole else "a number"
        raise UsageError(f"{name} must be {kind}, {least:g} or more, not {value!r}.")
