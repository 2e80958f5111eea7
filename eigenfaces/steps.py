"""Makes a recogniser's steps from names, classes or objects: ours and anyone else's alike."""

import os
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from copy import copy, deepcopy
from importlib import import_module
from typing import Any

from eigenfaces.choices import STEPS
from eigenfaces.errors import UsageError, explaining
from eigenfaces.estimator import Estimator, defaults_of

Step = Any  # Anything with fit, and transform or predict.

SET_BY_THE_CHAIN = ("n_components", "energy", "solver", "width", "block", "cell")
# scikit-learn's methods whose first k components do not depend on how many are asked for.
_NESTED = {"PCA", "IncrementalPCA", "KernelPCA", "TruncatedSVD", "LinearDiscriminantAnalysis"}


def find_step(role: str, given: object) -> Step:
    """Return the class that a name stands for, or the class or object that is given."""
    step = load_step(role, given) if isinstance(given, str) else given
    for needed in "fit", "predict" if role == "classifier" else "transform":
        if not callable(getattr(step, needed, None)):
            raise UsageError(
                f"{name_of(role, step)} has no method {needed}(), which a step for --{role} needs. "
                "Add it, or name another class."
            )
    return step


def new_step(step: Step, params: Mapping[str, Any]) -> Step:
    """Return a fresh step with these parameters. An object that was given is never changed."""
    with blaming(step, "__init__"):
        if isinstance(step, type):
            return step(**params)
        if is_ours(step):
            fresh = copy(step)
        else:
            fresh = (
                step.__sklearn_clone__() if hasattr(step, "__sklearn_clone__") else deepcopy(step)
            )
        if params and hasattr(fresh, "set_params"):
            fresh.set_params(**params)
        else:
            vars(fresh).update(params)
        return fresh


def params_of(step: Step) -> dict[str, Any]:
    if isinstance(step, type):
        return defaults_of(step)
    if hasattr(step, "get_params"):
        return dict(step.get_params(deep=False))
    return {name: getattr(step, name) for name in defaults_of(type(step)) if hasattr(step, name)}


def settings_of(step: Step) -> dict[str, Any]:
    """Return the parameters to report, with the values that a fit of ours has settled on."""
    if not is_ours(step):
        return params_of(step)
    params = {
        name: value for name, value in params_of(step).items() if name not in SET_BY_THE_CHAIN
    }
    return {name: getattr(step, f"{name}_", value) for name, value in params.items()}


def name_of(role: str, step: Step) -> str:
    """Return the option's value for one of our steps, and otherwise the name of the class."""
    kind = _class_of(step)
    path = f"{kind.__module__.removeprefix('eigenfaces.')}:{kind.__name__}"
    return next((name for name, its in STEPS[role].items() if its == path), kind.__name__)


def is_ours(step: Step) -> bool:
    kind = _class_of(step)
    return issubclass(kind, Estimator) and kind.__module__.startswith("eigenfaces.")


def is_nested(method: Step) -> bool:
    """Whether a sweep may fit once and cut. If not, it sets `n_components` and fits again."""
    is_known = any(kind.__name__ in _NESTED for kind in _class_of(method).__mro__)
    return bool(getattr(method, "nested", is_known)) or "n_components" not in params_of(method)


def blaming(step: Step, action: str) -> AbstractContextManager[None]:
    """Turn a failure in someone else's step into one line that says where it happened."""
    if is_ours(step) and action != "__init__":
        return nullcontext()
    kind = _class_of(step)
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return explaining(lambda error: f"{kind.__name__}.{action} failed{_cause(error, file)}")


def _class_of(step: Step) -> type:
    return step if isinstance(step, type) else type(step)


def _cause(error: Exception, file: str | None) -> str:
    from traceback import extract_tb

    lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == file]
    where = f" at line {lines[-1]} of {os.path.basename(str(file))}" if lines else ""
    return f"{where}: {type(error).__name__}: {' '.join(str(error).split())}"


def load_step(role: str, name: str) -> Step:
    is_named = name.lower() in STEPS[role]
    source, _, class_name = (
        f"eigenfaces.{STEPS[role][name.lower()]}" if is_named else name
    ).rpartition(":")
    if not source:
        raise UsageError(
            f"--{role} {name!r} is not known. Use one of {', '.join(STEPS[role])}, or name a class "
            "of your own as FILE.py:Class or module:Class."
        )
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
