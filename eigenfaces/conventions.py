"""scikit-learn's conventions, kept without importing it, which takes longer than a whole sweep."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import cache, wraps
from inspect import Parameter, signature
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces.errors import UsageError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Integers, Samples


class Estimator:
    """Parameters are set in `__init__`, and what `fit` learns has a name that ends in `_`."""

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

    def clone(self, **params: Any) -> Self:
        """Return a copy to fit, with some other parameters. It gives plain arrays."""
        other = copy(self)
        vars(other).pop("_sklearn_output_config", None)
        return other.set_params(**params)

    def __repr__(self) -> str:
        defaults, params = defaults_of(type(self)), self.get_params(deep=False)
        given = [f"{key}={value!r}" for key, value in params.items() if value is not defaults[key]]
        return f"{type(self).__name__}({', '.join(given)})"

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


class TransformerMixin(Estimator):
    needs_labels = False

    def __init_subclass__(cls) -> None:
        for name in {"transform", "fit_transform"} & vars(cls).keys():
            setattr(cls, name, _framed(vars(cls)[name]))

    def fit(self, X: ArrayLike, y: ArrayLike | None = None) -> Self:
        raise NotImplementedError

    def transform(self, X: ArrayLike) -> Samples:
        raise NotImplementedError

    def set_output(self, *, transform: str | None = None) -> Self:
        """Have `transform` give a "pandas" or a "polars" frame, or by "default" an array."""
        if transform not in (None, "default", "pandas", "polars"):
            raise UsageError(f"transform must be default, pandas or polars, not {transform!r}.")
        if transform:
            self._sklearn_output_config = {"transform": transform}
        return self

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> NDArray[Any]:
        """Return a name for each column that `transform` gives: kl0, kl1 and so on."""
        if not hasattr(self, "n_features_in_"):
            raise not_fitted(self)
        if input_features is not None and np.size(input_features) != self.n_features_in_:
            raise UsageError(f"input_features should have length equal to {self.n_features_in_}.")
        blank = np.zeros((1, *getattr(self, "image_shape_", [self.n_features_in_])))
        prefix, width = type(self).__name__.lower(), self.clone().transform(blank).shape[1]
        return np.array([f"{prefix}{column}" for column in range(width)], object)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import Tags, TargetTags, TransformerTags

        return Tags(None, TargetTags(self.needs_labels), transformer_tags=TransformerTags())


class ClassifierMixin(Estimator):
    needs_many_features = False  # to do any better than chance
    classes_: NDArray[Any]

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        raise NotImplementedError

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Return the recognition rate. The labels may be a row or a column, as a .mat has them."""
        answers, labels = self.predict(X), np.ravel(y)
        if labels.shape != answers.shape:
            raise UsageError(f"There are {len(answers)} samples, and {len(labels)} labels.")
        weights = None if sample_weight is None else np.ravel(sample_weight)
        return float(np.average(answers == labels, weights=weights))

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether scikit-learn's metadata routing is to pass weights on to `score`."""
        from sklearn.utils.metadata_routing import MetadataRequest

        self._metadata_request = MetadataRequest(type(self).__name__)
        self._metadata_request.score.add_request(param="sample_weight", alias=sample_weight)
        return self

    def get_metadata_routing(self) -> Any:
        if hasattr(self, "_metadata_request"):
            return self._metadata_request
        return copy(self).set_score_request(sample_weight=None)._metadata_request

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, Tags, TargetTags

        tags = ClassifierTags(poor_score=self.needs_many_features)
        return Tags("classifier", TargetTags(required=True), classifier_tags=tags)


def defaults_of(kind: type) -> dict[str, Any]:
    """Return the parameters of a class's `__init__`, with their defaults."""
    return _defaults_of(kind)


@cache  # Reading a signature takes longer than a small fit.
def _defaults_of(kind: Any) -> dict[str, Any]:
    named = (Parameter.POSITIONAL_OR_KEYWORD, Parameter.KEYWORD_ONLY)
    parameters = signature(kind).parameters.values()
    own = {each.name: each.default for each in parameters if each.kind in named}
    hands_on = any(each.kind is Parameter.VAR_KEYWORD for each in parameters)
    return _defaults_of(kind.__base__) | own if hands_on and issubclass(kind, Estimator) else own


def not_fitted(estimator: Estimator) -> Exception:
    from sklearn.exceptions import NotFittedError

    error: Exception = NotFittedError(
        f"This {type(estimator).__name__} is not fitted. Call fit first."
    )
    return error


def _framed(transform: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(transform)
    def framed(self: TransformerMixin, X: Any, *more: Any, **keywords: Any) -> Any:
        rows = transform(self, X, *more, **keywords)
        library = vars(self).get("_sklearn_output_config", {}).get("transform", "default")
        if library == "default":
            return rows
        frame, names = __import__(library).DataFrame, self.get_feature_names_out().tolist()
        if library == "polars":
            return frame(np.asarray(rows), schema=names, orient="row")
        return frame(np.asarray(rows), X.index if isinstance(X, frame) else None, names)

    return framed
