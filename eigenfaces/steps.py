"""Makes a recogniser's steps from names, classes or objects: ours and anyone else's alike."""

import os
import sys
from collections.abc import Mapping
from contextlib import AbstractContextManager, nullcontext
from copy import copy, deepcopy
from importlib import import_module
from typing import Any

from eigenfaces.choices import DEFAULT_STEPS, STEPS, check_one_of, is_auto, parse_dims, parse_energy
from eigenfaces.classifiers.nearest import WHITENED_METRICS, NearestNeighbour
from eigenfaces.errors import UsageError, explaining
from eigenfaces.estimator import Estimator, defaults_of
from eigenfaces.kl import Projection

Step = Any  # Anything with fit, and transform or predict.

# The parameters that have options of their own, and the step that each belongs to.
OPTIONS = {
    "metric": "classifier",
    "neighbors": "classifier",
    "kernel": "method",
    "skip": "method",
    "center": "method",
    "normalize": "features",
}
OPTION_DEFAULTS = {
    "metric": "sqeuclidean",
    "neighbors": 1,
    "kernel": "rbf",
    "skip": 0,
    "center": True,
    "normalize": False,
}

SET_BY_THE_CHAIN = ("n_components", "energy", "solver", "width", "block", "cell", "map_shape")
# scikit-learn's methods whose first k components do not depend on how many are asked for.
_NESTED = {"PCA", "IncrementalPCA", "KernelPCA", "TruncatedSVD", "LinearDiscriminantAnalysis"}


def make_steps(asked: Mapping[str, Any], image_shape: tuple[int, ...]) -> dict[str, Step]:
    """Return the unfitted steps that a `Recogniser`'s keywords ask for."""
    found = {role: find_step(role, asked.get(role, name)) for role, name in DEFAULT_STEPS.items()}
    features, method, classifier = found.values()
    params, has = _params_for(found, asked), params_of(method)

    dims, energy = asked.get("dims"), asked.get("energy")
    check_one_of(dims, energy)
    if is_auto(dims) and not is_nested(method):
        raise UsageError(
            f"--dims auto needs nested components, and {name_of('method', method)} has none. "
            "Give numbers, or set nested = True in a class whose best components come first."
        )
    dims = None if is_auto(dims) else dims
    if not is_ours(method):
        has_too_few = isinstance(method, type) and isinstance(has.get("n_components"), int)
        if dims is not None and (has_too_few or not is_nested(method)):
            params["method"]["n_components"] = parse_dims(dims)[-1]
    elif "energy" in has:
        sweep = default_dims(method, asked) if dims is None else dims
        if energy is not None:
            params["method"] |= {"n_components": None, "energy": parse_energy(energy)[-1]}
        elif sweep is not None:
            params["method"] |= {"n_components": parse_dims(sweep)[-1], "energy": None}

    def tell(role: str, name: str, value: object) -> None:
        """Give one of our steps a value that follows from the chain, unless it has its own."""
        step = found[role]
        defaults = defaults_of(_class_of(step))
        if name in defaults and params_of(step)[name] == defaults[name]:
            params[role].setdefault(name, value)

    if is_2dpca(method) and len(image_shape) == 2:
        tell("method", "width", image_shape[1])
        if is_ours(classifier):
            tell("classifier", "block", image_shape[0])
    if is_ours(features) and image_shape and name_of("method", method) in ("local", "none"):
        grid = new_step(features, {}).grid_of(image_shape)
        for role in filter(lambda role: is_ours(found[role]), ["method", "classifier"]):
            tell(role, "map_shape", grid)
    if is_ours(method) and is_ours(features):
        tell("method", "cell", features.cell)
    is_unreduced = name_of("method", method) == "none" and getattr(features, "are_images", False)
    if is_unreduced and name_of("classifier", classifier) == "svm" and not asked.get("normalize"):
        tell("classifier", "scale", 255)

    steps = {role: new_step(step, params[role]) for role, step in found.items()}
    _check_chain(**steps)
    return steps


def default_dims(method: Step, asked: Mapping[str, Any]) -> range | None:
    """Our methods sweep a range of their own, unless they are given with a size."""
    given = {} if isinstance(asked.get("method", ""), str) else params_of(asked["method"])
    given = given | {key.rpartition(".")[2]: value for key, value in asked.get("set", {}).items()}
    has_size = given.get("n_components") or given.get("energy")
    dims = getattr(method, "default_dims", None) if is_ours(method) and not has_size else None
    # Only the nearest neighbour sweeps for free. Any other classifier is fitted at each step.
    classifier = asked.get("classifier", "nearest")
    is_free = classifier == "nearest" or isinstance(classifier, NearestNeighbour)
    return dims[::10] if dims and len(dims) > 20 and not is_free else dims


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


def is_2dpca(method: Step) -> bool:
    return issubclass(_class_of(method), Projection) and "width" in params_of(method)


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


def _params_for(steps: Mapping[str, Step], asked: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Hand each option, and each value of `set`, to the step that has such a parameter."""
    params: dict[str, dict[str, Any]] = {role: {} for role in steps}
    for name, role in OPTIONS.items():
        if name in asked and name in params_of(steps[role]):
            params[role][name] = asked[name]
        elif name == "center" and getattr(steps[role], "keeps_all", False):
            continue  # With no reduction, the mean is never removed.
        elif name in asked and (name == "kernel" or asked[name] != OPTION_DEFAULTS[name]):
            option = "--no-center" if name == "center" else f"--{name}"
            remedy = "Add --method kernel, or leave it out" if name == "kernel" else "Leave it out"
            raise UsageError(
                f"{option} does not go with --{role} {name_of(role, steps[role])}. {remedy}."
            )
    for key, value in asked.get("set", {}).items():
        prefix, _, name = key.rpartition(".")
        outer = name.partition("__")[0]  # scikit-learn's spelling for a part of a pipeline
        roles = [
            role
            for role, step in steps.items()
            if prefix in ("", role)
            and {name, outer} & {*params_of(step), *getattr(step, "named_steps", ())}
        ]
        if len(roles) > 1:
            raise UsageError(
                f"Two steps have {name}. Write {roles[0]}.{name} or {roles[1]}.{name}."
            )
        if not roles:
            names = [name for step in steps.values() for name in params_of(step)]
            raise UsageError(
                f"No step here has the parameter {key!r}. --set takes {', '.join(names)}."
            )
        is_switch = isinstance(defaults_of(_class_of(steps[roles[0]])).get(name), bool)
        if is_switch and is_ours(steps[roles[0]]) and value not in (True, False):
            raise UsageError(f"{name} is true or false, not {value!r}. Write {name}=false.")
        params[roles[0]][name] = value
    return params


def _check_chain(features: Step, method: Step, classifier: Step) -> None:
    name = name_of("method", method)
    metric = classifier.metric if isinstance(classifier, NearestNeighbour) else None
    if metric == "chi2" and isinstance(method, Projection):
        raise UsageError(
            f"--metric chi2 compares counts, and the projections of --method {name} are signed. "
            "Use --method none, or another metric."
        )
    if metric == "chi2" and getattr(features, "are_signed", False):
        raise UsageError(
            "--metric chi2 compares counts, "
            f"and --features {name_of('features', features)} are signed. "
            "Use other features, or another metric."
        )
    if metric == "elastic" and not (
        name in ("local", "none") and is_ours(features) and features.grid_of((1, 1))
    ):
        raise UsageError(
            "--metric elastic needs maps of the face. Use --features pooled-gabor or pixels, "
            "with --method local or none."
        )
    if metric in WHITENED_METRICS and name in ("2dpca", "none"):
        raise UsageError(
            f"--metric {metric} needs uncorrelated axes, which --method {name} does not give. "
            "Use --method eigenfaces, or another metric."
        )
    if is_2dpca(method) and not getattr(features, "are_images", False):
        raise UsageError(
            f"--method 2dpca works on the lines of an image, and --features "
            f"{name_of('features', features)} has none. Use --features pixels or equalized."
        )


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
