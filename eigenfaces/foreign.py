"""Gives anyone's class the manners of our steps: float copies, checks, the seed, and the blame.

A class needs only `fit`, and `transform` or `predict`. It is promised no shortcut, so it always
meets the real training images.
"""

from __future__ import annotations

import os
import random
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from copy import deepcopy
from importlib import import_module
from inspect import CO_VARKEYWORDS, Parameter
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces.arrays import finite_floats
from eigenfaces.conventions import defaults_of
from eigenfaces.errors import UsageError, explaining
from eigenfaces.estimator import Classifier, Layout, Step, Transformer
from eigenfaces.spectrum import Spectrum

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Samples

# scikit-learn's methods whose first k components do not depend on how many are asked for.
_NESTED = {"PCA", "IncrementalPCA", "KernelPCA", "TruncatedSVD", "LinearDiscriminantAnalysis"}
# What a subclass of one of our steps still inherits, though it has code of its own.
_INHERITED = ("is_tuned", "needs_labels", "default_dims", "has_fixed_size", "keeps_all", "skip")


class Foreign(Step):
    """Makes a fresh step with some parameters, from a class or from an object that it leaves be."""

    is_thread_safe = rotation_invariant = False

    def __init__(self, source: Any, params: Mapping[str, Any], seed: int | None) -> None:
        self.source, self.params, self.seed = source, dict(params), seed
        self.kind = source if isinstance(source, type) else type(source)
        self.title = self.kind.__name__
        self.step = self._make()
        has = self.get_params(deep=True)
        unseeded = [
            key
            for key in has
            if key.rpartition("__")[2] in ("random_state", "seed") and has[key] is None
        ]
        if unseeded and seed is not None:
            self.params |= dict.fromkeys(unseeded, seed % 2**32)
            self.step = self._make()
        self.is_subclass = isinstance(self.step, Step)
        for name in _INHERITED if self.is_subclass else ():
            setattr(self, name, getattr(self.step, name, None))

    def __getattr__(self, name: str) -> Any:
        """What the step has learned, such as `components_`."""
        if name.endswith("_") and not name.startswith("_") and "step" in vars(self):
            return getattr(self.step, name)
        raise AttributeError(name)

    @property
    def wrapped(self) -> Any:
        return self.step

    def __repr__(self) -> str:
        return repr(self.step)

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        if hasattr(self.step, "get_params"):
            return dict(self.step.get_params(deep=deep))
        # An object was made with unknown arguments, so only its attributes can be believed.
        defaults = defaults_of(self.kind)
        params = defaults if self.source is self.kind else {}
        params = params | {
            key: getattr(self.step, key) for key in defaults if hasattr(self.step, key)
        }
        params |= {key: self.params[key] for key in params if key in self.params}
        return {name: value for name, value in params.items() if value is not Parameter.empty}

    def clone(self, **params: Any) -> Self:
        return type(self)(self.source, self.params | params, self.seed)

    def configured(self, given: Layout) -> tuple[Self, Layout]:
        if not self.is_subclass:
            return self, Layout(self.title, has_mirror=given.has_mirror)
        step, layout = self.step.configured(given)
        before = self.get_params()
        told = {
            name: value
            for name, value in step.get_params(False).items()
            if value is not before[name]
        }
        return self.clone(**told), layout

    def settings(self) -> dict[str, Any]:
        return dict(self.step.settings() if self.is_subclass else self.get_params())

    def settled(self) -> dict[str, Any]:
        return dict(self.step.settled() if self.is_subclass else self.params)

    def _make(self) -> Any:
        with self._running("__init__"):
            if self.source is self.kind:
                return self.kind(**self.params)
            step = getattr(self.source, "__sklearn_clone__", lambda: deepcopy(self.source))()
            if self.params and hasattr(step, "set_params"):
                step.set_params(**self.params)
            else:
                vars(step).update(self.params)
            return step

    def _call(self, action: str, values: Any, *more: Any, **keywords: Any) -> Any:
        """The step gets floats of its own: bytes would overflow, and it may work in place."""
        with self._running(action):
            return getattr(self.step, action)(np.array(values, np.float64), *more, **keywords)

    @contextmanager
    def _running(self, action: str) -> Iterator[None]:
        """Seed the global generators for a while, and say where the step's code failed."""
        file = getattr(sys.modules.get(self.kind.__module__), "__file__", None)
        is_seeded = self.seed is not None and action in ("__init__", "fit")
        states = (random.getstate(), np.random.get_state()) if is_seeded else None
        try:
            if states:
                random.seed(self.seed)
                np.random.seed((self.seed or 0) % 2**32)
            with explaining(lambda error: f"{self.title}.{action} failed{_cause(error, file)}"):
                yield
        finally:
            if states:
                random.setstate(states[0])
                np.random.set_state(states[1])


class ForeignTransformer(Foreign, Transformer):
    def __init__(self, source: Any, params: Mapping[str, Any], seed: int | None) -> None:
        super().__init__(source, params, seed)
        self._is_known = any(kind.__name__ in _NESTED for kind in self.kind.__mro__)
        self._is_sizable = "n_components" in self.get_params()
        self.nested = bool(getattr(self.step, "nested", self._is_known)) or not self._is_sizable
        self.has_variances = self.step.has_variances if self.is_subclass else True  # until fitted
        has_own = hasattr(self.step, "inverse_transform")
        self.is_invertible = has_own and not (
            self.is_subclass and "inverse_transform" not in vars(self.kind)
        )
        self.is_invertible |= getattr(self.step, "is_invertible", False)

    def sized(self, count: int | None, energy: float | None) -> Self:
        if self.is_subclass and self._is_sizable:
            return self.clone(
                n_components=count, **{"energy": energy} if "energy" in self.get_params() else {}
            )
        # Told a size, scikit-learn's PCA would switch to a solver that is not exact.
        is_default = self.source is self.kind and "n_components" not in self.params
        is_cut = self._is_known and not (is_default and self.get_params().get("n_components"))
        return self.clone(
            **{"n_components": count} if count and self._is_sizable and not is_cut else {}
        )

    def training_copies(self, images: NDArray[Any]) -> list[NDArray[Any]]:
        code = getattr(self.step.fit, "__code__", None)
        takes_them = (
            self.is_subclass
            and code
            and ("copies" in code.co_varnames or code.co_flags & CO_VARKEYWORDS)
        )
        return list(self.step.training_copies(images)) if takes_them else []

    def why_no_more(self) -> str:
        has_own = self.is_subclass and self.spectrum_
        return str(self.step.why_no_more() if has_own else super().why_no_more())

    def fit_transform(self, X: ArrayLike, y: ArrayLike | None = None, **more: Any) -> Samples:
        self._call("fit", X, np.unique(np.asarray(y), return_inverse=True)[1], **more)
        rows = self.transform(X)
        # A component may have several columns, as in 2DPCA. What was asked for is never cut.
        self._columns = rows.shape[1]
        columns, asked = rows.shape[1], self.get_params().get("n_components")
        stated = getattr(self.step, "n_components_", asked) if self._is_sizable else None
        self.n_components_ = (
            min(int(stated), columns) if isinstance(stated, int | np.integer) else columns
        )
        self.spectrum_ = self._spectrum()
        self.has_variances = self.has_variances and self.spectrum_ is not None
        return rows

    def transform(self, X: ArrayLike) -> Samples:
        rows, n_images = np.asarray(self._call("transform", X)), np.shape(X)[0]
        with self._running("transform"):
            is_real = rows.dtype.kind in "buif" and np.isfinite(rows).all()
            if not (is_real and rows.ndim > 1 and len(rows) == n_images):
                raise ValueError(
                    f"it must give a row of finite, real numbers for each of {n_images} images"
                )
        return finite_floats(rows.reshape(n_images, -1))

    def inverse_transform(self, points: Floats) -> Floats:
        """Others' steps expect all their columns, so those that are dropped become zero."""
        n_dropped = 0 if self.is_subclass else self._columns - points.shape[1]
        rows = self._call("inverse_transform", np.pad(points, [(0, 0), (0, n_dropped)]))
        return finite_floats(np.reshape(rows, (len(points), -1)))

    def _spectrum(self) -> Spectrum | None:
        shares = getattr(self.step, "explained_variance_ratio_", None)
        if shares is None:
            return self.step.spectrum_ if self.is_subclass else None
        variances = np.asarray(getattr(self.step, "explained_variance_", shares))
        return Spectrum(variances, max(0.0, float(variances.sum() * (1 / np.sum(shares) - 1))))


class ForeignClassifier(Foreign, Classifier):
    ignores_signs = False

    @property
    def measure(self) -> Any:
        return getattr(self.step, "measure", None) if self.is_subclass else None

    def fewest_columns(self, people: ArrayLike) -> int:
        return int(self.step.fewest_columns(people)) if self.is_subclass else 1

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        found = self._call("predict", X)
        with self._running("predict"):
            return self.classes_[np.reshape(found, np.shape(X)[0]).astype(np.intp)]

    def answer(self, probes: Samples) -> tuple[NDArray[Any], Floats | None]:
        return self.predict(probes), self._distances_if_any(probes)

    def _fit(self, points: Samples) -> None:
        self._call("fit", points, self.class_of_)

    def _distances(self, probes: Samples) -> Floats:
        if (distances := self._distances_if_any(probes)) is None:
            raise gives_only_names(self.title)
        return distances

    def _distances_if_any(self, probes: Samples) -> Floats | None:
        if self.is_subclass:
            return np.asarray(self._call("class_distances", probes))
        for name in "decision_function", "predict_proba":
            if hasattr(self.step, name):
                scores = np.asarray(self._call(name, probes), float)
                scores = np.column_stack([-scores, scores]) / 2 if scores.ndim == 1 else scores
                if scores.shape == (len(probes), len(self.classes_)):
                    return -scores
        return None


def gives_only_names(title: str) -> UsageError:
    return UsageError(
        f"{title} gives only names, and no scores. Give it decision_function() or predict_proba()."
    )


def _cause(error: Exception, file: str | None) -> str:
    from traceback import extract_tb

    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == file]
    where = f" at line {lines[-1]} of {os.path.basename(str(file))}" if lines else ""
    return f"{where}: {type(error).__name__}: {' '.join(str(error).split())}"


def load_class(role: str, name: str) -> Any:
    """Return what FILE.py:Class or module:Class names."""
    source, _, class_name = name.rpartition(":")
    file = os.path.abspath(os.path.expanduser(source))
    is_file = source.lower().endswith(".py")
    if is_file and not os.path.isfile(file):
        raise UsageError(f"There is no file {source}. Check the name that --{role} gives.")
    with explaining(lambda error: f"Importing {source} failed{_cause(error, file)}"):
        module = _run_file(file) if is_file else import_module(source)
    if not hasattr(module, class_name):
        raise UsageError(
            f"{source} has no class {class_name!r}. Check the name that --{role} gives."
        )
    return getattr(module, class_name)


def _run_file(file: str) -> object:
    """Import a file once, under a name that hides no installed package."""
    from importlib.util import module_from_spec, spec_from_file_location
    from zlib import crc32

    with open(file, "rb") as opened:
        name = f"_eigenfaces_step_{crc32(os.fsencode(file) + opened.read()):08x}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec and spec.loader  # noqa: PT018
        sys.modules[name] = module_from_spec(spec)
        sys.path.append(os.path.dirname(file))  # It may import the files beside it.
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
