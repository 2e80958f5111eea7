"""A recogniser is a chain of three estimators: features, then a method, then a classifier."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces.arrays import finite_floats, grouped
from eigenfaces.choices import (
    PRESETS,
    check_choice,
    check_one_of,
    is_auto,
    parse_dims,
    parse_energy,
)
from eigenfaces.classifiers.nearest import NearestNeighbour
from eigenfaces.errors import DataError, UsageError
from eigenfaces.estimator import Classifier, not_fitted
from eigenfaces.kl import Projection
from eigenfaces.spectrum import Spectrum
from eigenfaces.steps import (
    Step,
    blaming,
    default_dims,
    is_2dpca,
    is_ours,
    make_steps,
    name_of,
    new_step,
)

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Integers, Samples
    from eigenfaces.choices import Dims, Energy

_FOLDS = 5


class Recogniser(Classifier):
    """Names the person in each of some (n, height, width) images.

    predict(images) = classifier.predict(method.transform(features.transform(images))[:, :dims])

    Parameters
    ----------
    features, method, classifier : name, class or estimator, optional
        A name as on the command line, or anything with `fit`, and `transform` or `predict`. The
        defaults are the textbook's: pixels, eigenfaces and the nearest neighbour.
    preset : str, optional
        A choice of all three. Whatever is given beside it wins.
    kernel, skip, center : optional
        Parameters of the method.
    normalize : bool, optional
        Whether to scale each row of features to unit length.
    metric, neighbors : optional
        Parameters of the classifier.
    set : dict, optional
        Any parameter of a step, as "NAME", or as "method.NAME" where two steps share the name.
    dims, energy : optional
        How many components to keep. Of a sweep such as "10..100", it keeps the largest. With
        "auto", it chooses from the default sweep by cross-validation in the training images.

    Attributes
    ----------
    features_, method_, classifier_ : the fitted steps
    dims_ : int
    classes_ : the sorted labels

    Examples
    --------
    >>> import eigenfaces
    >>> faces, trains = eigenfaces.load_faces(), np.arange(400) % 10 < 5
    >>> recogniser = Recogniser(dims=40).fit(faces.images[trains], faces.labels[trains])
    >>> recogniser.score(faces.images[~trains], faces.labels[~trains])
    0.885
    """

    def __init__(
        self,
        *,
        features: object = None,
        method: object = None,
        classifier: object = None,
        preset: str | None = None,
        kernel: str | None = None,
        skip: int | None = None,
        center: bool | None = None,
        normalize: bool | None = None,
        metric: str | None = None,
        neighbors: int | None = None,
        set: Mapping[str, Any] | None = None,
        dims: Dims | None = None,
        energy: Energy | None = None,
    ) -> None:
        self.features = features
        self.method = method
        self.classifier = classifier
        self.preset = preset
        self.kernel = kernel
        self.skip = skip
        self.center = center
        self.normalize = normalize
        self.metric = metric
        self.neighbors = neighbors
        self.set = set
        self.dims = dims
        self.energy = energy

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        *,
        or_fewer: bool = False,
        steps: Mapping[str, Step] | None = None,
        copies: Sequence[Samples] | None = None,
    ) -> Self:
        """Fit each step to what the one before gives.

        With `or_fewer`, it makes do with the components that there are. An experiment that fits
        many times may pass the `steps`, and the features of the method's augmented `copies`.
        """
        images = np.asarray(X)
        _, people = self._classes(y, len(images))
        self.image_shape_ = images.shape[1:]
        steps = steps or self.steps(self.image_shape_)
        dims = self.dims
        if is_auto(dims):
            dims = self._cross_validate(images, people, steps, copies)
            size = {"n_components": dims} if dims and is_ours(steps["method"]) else {}
            steps = {**steps, "method": new_step(steps["method"], size)}
        self.features_, self.method_, self.classifier_ = (new_step(s, {}) for s in steps.values())

        rows = _fit_transform(self.features_, images, people)
        if copies is None and is_ours(self.method_) and hasattr(self.method_, "augment"):
            copies = [_transform(self.features_, each) for each in self.method_.augment(images)]
        points = _fit_transform(self.method_, rows, people, **{"copies": copies} if copies else {})

        is_counted = is_ours(self.method_) or is_2dpca(self.method_)
        available = self.method_.n_components_ if is_counted else points.shape[1]
        is_default = self.dims is None or is_auto(self.dims)
        self.sweep_ = self.choose_dims(
            dims, self.energy, available, or_fewer=or_fewer or is_default
        )
        self.sweep_ = self.meaningful(
            self.sweep_, people, points.shape[1] // available, or_fewer or is_default
        )
        self.dims_ = self.sweep_[-1]
        self.width_ = max(points.shape[1] * self.dims_ // available, 1)
        return self._fit_classifier(points[:, : self.width_], y)

    def project(self, X: ArrayLike) -> Samples:
        """Return the images' kept components."""
        if not hasattr(self, "points_"):
            raise not_fitted(self)
        images = np.asarray(X)
        if images.shape[1:] != self.image_shape_:
            sizes = (
                "x".join(map(str, shape[::-1])) for shape in (self.image_shape_, images.shape[1:])
            )
            raise DataError(
                "It was fitted to images of {}, and these are {}. Resize them.".format(*sizes)
            )
        return _transform(self.method_, _transform(self.features_, images))[:, : self.width_]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        return self.sweep(self.project(X), [self.dims_])[0]  # type: ignore[no-any-return]

    def sweep(self, probes: Samples, dims: Sequence[int]) -> NDArray[Any]:
        """Return a row of labels for projected images, at each of some rising numbers of dims."""
        widths = [self.width_ * count // self.dims_ for count in dims]
        if isinstance(self.classifier_, NearestNeighbour) and is_ours(self.classifier_):
            return self.classes_[self.classifier_.sweep(probes, widths)]  # type: ignore[no-any-return]
        answers = []
        for count, width in zip(dims, widths, strict=True):
            fitted = self if count == self.dims_ else self.cut_to(count)
            with blaming(self.classifier_, "predict"):
                found = fitted.classifier_.predict(_given_to(self.classifier_, probes[:, :width]))
                answers.append(self.classes_[np.reshape(found, len(probes)).astype(np.intp)])
        return np.array(answers)

    def cut_to(self, dims: int) -> Self:
        """Return a copy that keeps only the first few of its components."""
        other = copy(self)
        other.dims_, other.width_ = dims, self.width_ * dims // self.dims_
        other._fit_classifier(self.points_[:, : other.width_], self.labels_)
        if isinstance(self.classifier_, NearestNeighbour):
            other.classifier_.scale_ = self.classifier_.scale_[: other.width_]
        return other

    def with_gallery(self, points: Samples, labels: ArrayLike) -> Self:
        """Return a copy that chooses among other projected images. What was learned stays."""
        self.meaningful([self.dims_], labels, self.width_ // self.dims_)
        other = copy(self)._fit_classifier(points, labels)
        if isinstance(self.classifier_, NearestNeighbour):
            other.classifier_.scale_ = self.classifier_.scale_
        return other

    def _cross_validate(
        self,
        images: NDArray[Any],
        people: NDArray[Any],
        steps: Mapping[str, Step],
        copies: Sequence[Samples] | None,
    ) -> int | None:
        """Return the dims that name most of the training images, when each is held out in its turn.

        Of equally good ones it is the largest, as a fold has fewer images to fit than the whole.
        """
        if getattr(steps["method"], "keeps_all", False):
            return None
        fit = partial(Recogniser.fit, or_fewer=True, steps=steps)
        candidates = fit(self.but(dims=None), images, people, copies=copies).sweep_
        # Each person's images are dealt into the folds in order. An only image is never held out.
        folds = np.full(len(people), -1)
        for its in grouped(people):
            folds[its] = np.arange(len(its)) % _FOLDS if len(its) > 1 else -1
        n_right = np.zeros(len(candidates))
        for held in (folds == fold for fold in range(folds.max() + 1)):
            with suppress(DataError):  # The rest are too few to fit, so this fold has no say.
                rest = copies and [each[~held] for each in copies]
                fitted = fit(self.but(dims=candidates), images[~held], people[~held], copies=rest)
                answers = fitted.sweep(fitted.project(images[held]), fitted.sweep_)
                counts = (answers == people[held]).sum(axis=1)
                n_right += counts[
                    np.searchsorted(fitted.sweep_, candidates).clip(max=len(counts) - 1)
                ]
        return candidates[int(np.flatnonzero(n_right == n_right.max())[-1])]

    def meaningful(
        self, sweep: list[int], people: ArrayLike, width: int, or_fewer: bool = False
    ) -> list[int]:
        """Refuse, or with `or_fewer` drop, the dims of `width` columns that are too few for LRC."""
        if name_of("classifier", self.classifier_) != "lrc":
            return sweep
        fewest = int(np.unique(people, return_counts=True)[1].max()) // max(width, 1) + 1
        if (dims := sweep[-1 if or_fewer else 0]) < fewest:
            raise DataError(
                f"--classifier lrc means nothing at {dims} dims, as one person's images span them "
                f"all. Train with --dims {fewest} or more, or with a method that gives so many."
            )
        return [dims for dims in sweep if dims >= fewest]

    def _fit_classifier(self, points: Samples, labels: ArrayLike) -> Self:
        self.points_, self.labels_ = points, np.asarray(labels)
        self.classes_, people = self._classes(labels, len(points))
        self.classifier_ = new_step(self.classifier_, {})
        with blaming(self.classifier_, "fit"):
            self.classifier_.fit(_given_to(self.classifier_, points), people)
        return self

    def but(self, **params: Any) -> Recogniser:
        """Return an unfitted copy with some other parameters."""
        return Recogniser(**self.get_params(deep=False) | params)

    def steps(self, image_shape: tuple[int, ...] = ()) -> dict[str, Step]:
        """Return the three steps, unfitted, by their roles. A chain with no meaning is refused."""
        return make_steps(self.asked(), image_shape)

    def asked(self) -> dict[str, Any]:
        """Return the parameters that were given, by name or through the preset."""
        given = {
            key: value for key, value in self.get_params(deep=False).items() if value is not None
        }
        if self.preset is not None:
            check_choice("--preset", given.pop("preset"), PRESETS)
        preset = dict(PRESETS.get(str(self.preset), {}))
        if any(given.get(role, name) != name for role, name in preset.items() if role != "metric"):
            preset["metric"] = "cosine"  # Other features or methods may give no maps to move.
        if given.get("classifier", "nearest") != "nearest":
            preset.pop("metric", None)
        return preset | given

    @property
    def spectrum_(self) -> Spectrum | None:
        """The fitted method's eigenvalues, if it has any."""
        shares = getattr(self.method_, "explained_variance_ratio_", None)
        if shares is None:
            return getattr(self.method_, "spectrum_", None)
        variances = np.asarray(getattr(self.method_, "explained_variance_", shares))
        return Spectrum(variances, max(0.0, float(variances.sum() * (1 / np.sum(shares) - 1))))

    def nearest(self) -> NearestNeighbour:
        """Return what measures distances to the gallery's images, whatever the classifier."""
        if is_ours(self.classifier_) and isinstance(self.classifier_, NearestNeighbour):
            return self.classifier_
        return NearestNeighbour().fit(self.points_, self.labels_)

    def nearest_of(self, named: NDArray[Any], distances: Floats) -> Integers:
        """Return the index of each probe's nearest gallery image of the person who was named."""
        return np.asarray(
            np.where(self.labels_ == named[:, None], distances, np.inf).argmin(axis=1)
        )

    @property
    def steps_(self) -> dict[str, Step]:
        return {"features": self.features_, "method": self.method_, "classifier": self.classifier_}

    @property
    def reduces_(self) -> bool:
        return not getattr(self.method_, "keeps_all", False)

    @property
    def skip_(self) -> int:
        return self.method_.skip if isinstance(self.method_, Projection) else 0

    def choose_dims(
        self,
        dims: Dims | None,
        energy: Energy | None,
        available: int,
        *,
        or_fewer: bool = False,
        limit: str = "",
    ) -> list[int]:
        """Return a sweep within the `available` components; by energy, a number for each share."""
        check_one_of(dims, energy)
        dims = [available] if is_auto(dims) else dims  # A model has made its choice.
        name, spectrum = name_of("method", self.method_), self.spectrum_
        if not self.reduces_:
            if (energy or (dims and parse_dims(dims) != [available])) and not or_fewer:
                raise UsageError(f"--method {name} keeps all. Leave out --dims and --energy.")
            return [available]
        limit = limit or self._limit(available)

        if energy is not None:
            if spectrum is None:
                raise UsageError(f"{name} gives no eigenvalues, so it has no --energy. Use --dims.")
            chosen = spectrum.dims_for_energy(shares := parse_energy(energy), self.skip_)
            asked = f"--energy {shares[-1]:g}" if spectrum.rest else f"{chosen[-1]} dimensions"
            if self.skip_ + chosen[-1] > len(spectrum.eigenvalues) and not spectrum.rest:
                raise DataError(
                    f"--energy {shares[-1]:g} cannot be reached: the components after --skip hold "
                    f"{spectrum.energies(self.skip_)[-1]:.2%} of the energy. "
                    "Ask for less than that, or use --dims."
                )
        elif dims is not None:
            chosen = parse_dims(dims)
            asked = f"{chosen[-1]} dimensions"
        else:
            default = default_dims(self.method_, self.asked()) or range(available, available + 1)
            last = min(default[-1], available)
            first = last if len(default) == 1 else default[0] if available > default[0] else 1
            return [*range(first, last, default.step if first > 1 else 1), last]

        if chosen[-1] <= available:
            return chosen
        if or_fewer or self.preset:
            return [*(count for count in chosen if count < available), available]
        raise DataError(f"Cannot keep {asked}: {limit}.")

    def _limit(self, available: int) -> str:
        """Say why there are no more components, refusing a fit that has none."""
        if not is_ours(self.method_):
            return (
                f"{name_of('method', self.method_)} gives {available}. Ask for that many or fewer"
            )
        rank, skip = len(self.method_.spectrum_.eigenvalues), self.skip_
        if not rank:
            raise DataError(
                "The training images are all the same. Train on at least two that differ."
            )
        is_plain = self.method_.title == "eigenfaces"
        has = "the training images have rank" if is_plain else f"{self.method_.title} here has rank"
        if skip >= rank:
            raise DataError(f"--skip {skip} leaves nothing: {has} {rank}. Use {rank - 1} or less.")
        return (
            f"{has} {rank}{f' and --skip drops {skip}' if skip else ''}. "
            f"Ask for {available} or fewer"
        )


def _given_to(step: Step, values: NDArray[Any]) -> NDArray[Any]:
    """Anyone else's step gets floats of its own: bytes would overflow, and it may work in place."""
    return values if is_ours(step) else values.astype(np.float64)


def _fit_transform(step: Step, values: NDArray[Any], people: NDArray[Any], **more: Any) -> Samples:
    if is_ours(step):
        return step.fit_transform(values, people, **more)  # type: ignore[no-any-return]
    with blaming(step, "fit"):
        step.fit(_given_to(step, values), people, **more)
    return _transform(step, values)


def _transform(step: Step, values: NDArray[Any]) -> Samples:
    if is_ours(step):
        return step.transform(values)  # type: ignore[no-any-return]
    with blaming(step, "transform"):
        rows = np.asarray(step.transform(_given_to(step, values)))
        if (
            rows.dtype.kind not in "buif"
            or rows.ndim < 2
            or len(rows) != len(values)
            or not np.isfinite(rows).all()
        ):
            raise ValueError(
                f"it must give a row of finite, real numbers for each of {len(values)} images"
            )
        return finite_floats(rows.reshape(len(values), -1))
