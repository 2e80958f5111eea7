"""scikit-learn's contract, kept without importing scikit-learn, which takes longer than a sweep."""

from __future__ import annotations

from inspect import Parameter, signature
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from eigenfaces.arrays import slices
from eigenfaces.errors import UsageError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Integers, Samples

_DEFAULTS: dict[type, dict[str, Any]] = {}


class Estimator:
    """Parameters are set in `__init__`, and what `fit` learns has a name that ends in `_`."""

    title: ClassVar[str] = ""  # as the output names it
    is_tuned: ClassVar[bool] = False  # with test images in view, which every result must then say
    needs_labels: ClassVar[bool] = False
    needs_many_features: ClassVar[bool] = False  # to do any better than chance
    n_features_in_: int

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = {name: getattr(self, name) for name in defaults_of(type(self))}
        for name, step in list(params.items()) if deep else []:
            if hasattr(step, "get_params") and not isinstance(step, type):
                params |= {f"{name}__{key}": value for key, value in step.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        for key in sorted(params):  # A step comes before its own parameters.
            name, _, inner = key.partition("__")
            if name not in defaults_of(type(self)):
                raise UsageError(f"{type(self).__name__} has no parameter {name!r}.")
            if inner:
                getattr(self, name).set_params(**{inner: params[key]})
            else:
                setattr(self, name, params[key])
        return self

    def __repr__(self) -> str:
        defaults, params = defaults_of(type(self)), self.get_params(deep=False)
        given = [f"{key}={value!r}" for key, value in params.items() if value is not defaults[key]]
        return f"{type(self).__name__}({', '.join(given)})"

    def __sklearn_tags__(self) -> Any:
        from sklearn import utils

        is_classifier = isinstance(self, Classifier)
        return utils.Tags(
            "classifier" if is_classifier else None,
            utils.TargetTags(required=self.needs_labels),
            transformer_tags=None if is_classifier else utils.TransformerTags(),
            classifier_tags=utils.ClassifierTags(poor_score=self.needs_many_features)
            if is_classifier
            else None,
        )

    def _rows(self, X: ArrayLike, *, fitting: bool = False) -> Samples:
        """Return the rows of X. scikit-learn converts or refuses all but a plain array."""
        if not (fitting or hasattr(self, "n_features_in_")):
            raise not_fitted(self)
        if (
            type(X) is np.ndarray
            and X.ndim == 2
            and X.size
            and (fitting or X.shape[1] == self.n_features_in_)
            and (X.dtype == np.uint8 or (X.dtype.kind == "f" and np.isfinite(X.sum())))
        ):
            self.n_features_in_ = X.shape[1]
            return X
        from sklearn.utils.validation import validate_data

        return np.asarray(validate_data(self, X, reset=fitting, dtype=np.float64))

    def _classes(self, y: ArrayLike | None, n_samples: int) -> tuple[NDArray[Any], Integers]:
        """Return the sorted labels, and the index among them of each sample's."""
        if y is None:
            raise UsageError(
                f"{type(self).__name__} requires y to be passed, but the target y is None."
            )
        if not (type(y) is np.ndarray and y.shape == (n_samples,) and y.dtype.kind in "iuU"):
            from sklearn.utils import check_X_y, multiclass

            y = check_X_y(np.zeros((n_samples, 1)), y)[1]
            multiclass.check_classification_targets(y)
        return np.unique(y, return_inverse=True)


class Transformer(Estimator):
    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        raise NotImplementedError

    def transform(self, X: ArrayLike) -> Samples:
        raise NotImplementedError

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, **more: Any) -> Samples:
        return self.fit(X, y, **more).transform(X)


class Classifier(Estimator):
    needs_labels = True
    classes_: NDArray[Any]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """Return the recognition rate."""
        return float(np.mean(self.predict(X) == np.asarray(y)))


class ByDistance(Classifier):
    """A classifier that measures how far a probe is from each class, and names the nearest."""

    rotation_invariant: ClassVar[bool] = True  # It sees only the inner products of rows.

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points = self._rows(X, fitting=True)
        self.classes_, self.class_of_ = self._classes(y, len(points))
        self._fit(points)
        return self

    def class_distances(self, X: ArrayLike) -> Floats:
        """Return the (n_probes, n_classes) distances."""
        probes = self._rows(X)
        return np.vstack(
            [self._distances(probes[some]) for some in slices(len(probes), self._batch_size())]
        )

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        nearest = self.class_distances(X).argmin(axis=1)
        return np.asarray(self.classes_[nearest])

    def _fit(self, points: Samples) -> None:
        raise NotImplementedError

    def _distances(self, probes: Samples) -> Floats:
        raise NotImplementedError

    def _batch_size(self) -> int:
        return 512


def defaults_of(kind: type) -> dict[str, Any]:
    """Return the parameters of a class's `__init__`, with their defaults."""
    if kind not in _DEFAULTS:  # Reading a signature takes longer than a small fit.
        named = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
        parameters = signature(kind).parameters.values()
        _DEFAULTS[kind] = {each.name: each.default for each in parameters if each.kind in named}
    return _DEFAULTS[kind]


def not_fitted(estimator: Estimator) -> Exception:
    from sklearn.exceptions import NotFittedError

    error: Exception = NotFittedError(
        f"This {type(estimator).__name__} is not fitted. Call fit first."
    )
    return error


def check_number(
    name: str, value: object, least: float, *, whole: bool = False, optional: bool = False
) -> None:
    kinds = (int, np.integer) if whole else (int, float, np.integer, np.floating)
    is_right = isinstance(value, kinds) and not isinstance(value, bool) and least <= value < np.inf
    if not (is_right or (optional and value is None)):
        kind = "a whole number" if whole else "a number"
        raise UsageError(f"{name} must be {kind}, {least:g} or more, not {value!r}.")
