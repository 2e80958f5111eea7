"""A recogniser is a chain of three estimators: features, then a method, then a classifier."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces.arrays import finite_floats
from eigenfaces.choices import PRESETS, check_choice, is_auto
from eigenfaces.classifiers.nearest import NearestNeighbour
from eigenfaces.dims import (
    choose_dims,
    cross_validate,
    enough_for,
    skip_of,
    spectrum_of,
    ten_steps_to,
)
from eigenfaces.errors import DataError
from eigenfaces.estimator import Classifier, not_fitted
from eigenfaces.spectrum import Spectrum
from eigenfaces.steps import (
    Step,
    blaming,
    is_2dpca,
    is_ours,
    make_steps,
    name_of,
    new_step,
)

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Integers, Mask, Samples
    from eigenfaces.choices import Dims, Energy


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
        or_fewer = or_fewer or self.dims is None or is_auto(self.dims)
        asked = self.asked() | {"dims": dims}
        sweep = choose_dims(self.method_, asked, available, or_fewer or bool(self.preset))
        self.sweep_ = enough_for(
            self.classifier_, sweep, people, points.shape[1] // available, or_fewer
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
        enough_for(self.classifier_, [self.dims_], labels, self.width_ // self.dims_)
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
        if getattr(steps["method"], "keeps_all", False):
            return None
        fit = partial(Recogniser.fit, or_fewer=True, steps=steps)
        candidates = fit(self.but(dims=None), images, people, copies=copies).sweep_
        if not is_ours(steps["method"]):  # It has no sweep of its own.
            candidates = ten_steps_to(candidates[-1])

        def answers_for(held: Mask) -> NDArray[Any]:
            rest = copies and [each[~held] for each in copies]
            fitted = fit(self.but(dims=candidates), images[~held], people[~held], copies=rest)
            answers = fitted.sweep(fitted.project(images[held]), fitted.sweep_)
            # A fold that has fewer dims than a candidate answers with all that it has.
            return answers.take(np.searchsorted(fitted.sweep_, candidates), axis=0, mode="clip")

        return cross_validate(candidates, people, answers_for)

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

        def is_other(role: str, name: str) -> bool:
            step = given.get(role, name)
            return (step.lower() if isinstance(step, str) else name_of(role, step)) != name

        if any(is_other(role, name) for role, name in preset.items() if role != "metric"):
            preset["metric"] = "cosine"  # Other features or methods may give no maps to move.
        if is_other("classifier", "nearest") or isinstance(self.classifier, NearestNeighbour):
            preset.pop("metric", None)
        return preset | given

    @property
    def spectrum_(self) -> Spectrum | None:
        return spectrum_of(self.method_)

    def nearest(self) -> NearestNeighbour:
        """Return what measures distances to the gallery's images, whatever the classifier."""
        if is_ours(self.classifier_) and isinstance(self.classifier_, NearestNeighbour):
            return self.classifier_
        block = self.width_ // self.dims_ if is_2dpca(self.method_) else 1
        return NearestNeighbour(block=block).fit(self.points_, self.labels_)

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
        return skip_of(self.method_)

    def dims_within(
        self, dims: Dims | None, energy: Energy | None, or_fewer: bool = False
    ) -> list[int]:
        """Return another sweep for this fit, refusing more dimensions than it has kept."""
        limit = f"the model has {self.dims_} dims. Ask for less, or train again with more --dims"
        asked = self.asked() | {"dims": dims, "energy": energy}
        return choose_dims(self.method_, asked, self.dims_, or_fewer or bool(self.preset), limit)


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
