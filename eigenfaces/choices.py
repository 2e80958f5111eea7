"""What a user types to choose steps, dimensions, splits and sizes, parsed without loading numpy."""

import codecs
import os
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from importlib import import_module
from operator import index
from typing import Any, NamedTuple

from eigenfaces.errors import UsageError

# Each step's names, and the classes in this package that they stand for.
STEPS = {
    "features": {
        "pixels": "features.pixels:Pixels",
        "equalized": "features.pixels:Equalized",
        "lbp": "features.lbp:LBP",
        "gabor": "features.gabor:Gabor",
        "pooled-gabor": "features.pooled_gabor:PooledGabor",
        "gradients": "features.gradients:Gradients",
    },
    "method": {
        "eigenfaces": "kl:KL",
        "fisherfaces": "methods.fisher:Fisherfaces",
        "rlda": "methods.fisher:RLDA",
        "2dpca": "methods.two_d_pca:TwoDPCA",
        "kernel": "methods.kernel:KernelKL",
        "kernel-fisher": "methods.kernel:KernelFisher",
        "lpp": "methods.lpp:LPP",
        "local": "methods.local:LocalKL",
        "robust": "methods.robust:RobustWhitening",
        "none": "methods.none:NoReduction",
    },
    "classifier": {
        "nearest": "classifiers.nearest:NearestNeighbour",
        "centroid": "classifiers.residuals:NearestCentroid",
        "lrc": "classifiers.residuals:LRC",
        "crc": "classifiers.residuals:CRC",
        "src": "classifiers.residuals:SRC",
        "svm": "classifiers.svm:SVM",
    },
}
DEFAULT_STEPS = {"features": "pixels", "method": "eigenfaces", "classifier": "nearest"}
PRESETS = {"accurate": {"features": "pooled-gabor", "method": "local", "metric": "elastic"}}
METRICS = {
    "sqeuclidean": "squared distance",
    "l1": "L1 distance",
    "cosine": "cosine distance",
    "mahalanobis": "squared Mahalanobis distance",
    "mahcosine": "Mahalanobis cosine",
    "chi2": "chi-squared distance",
    "elastic": "elastic distance",
}
DEFAULT_SPLIT = "first:5"
DEFAULT_FALSE_ACCEPT = 0.05
SCORES = ("mistakes", "people", "confusion", "cmc", "roc", "det", "open-set", "reconstruction")
COMPARED_SCORES = ("cmc", "roc", "det", "reconstruction")
REPORT_SECTIONS = {
    "summary": "Summary",
    "data": "Data and protocol",
    "method": "Method",
    "basis": "Mean face and basis",
    "spectrum": "Eigenvalues and energy",
    "projection": "Two-dimensional projection",
    "rates": "Recognition rate against dimensions",
    "reconstructions": "Reconstructions",
    "mistakes": "Right and wrong answers",
    "people": "Rate for each person",
    "confusion": "Confusion matrix",
    "cmc": "Rank-k recognition",
    "roc": "Verification",
    "open-set": "Open-set identification",
}
FORMATS = ("table", "csv", "json", "markdown", "latex")
LANGUAGES = ("en", "zh")
KERNELS = ("rbf", "poly", "linear")
AUTO = "auto"
NO_SHAPE = "none"  # of rows that are no images
CORRUPTIONS = {
    "noise": ("sigma of the noise, in grey levels", 1000),
    "pixels": ("share of pixels set at random", 1),
    "block": ("share of the face hidden by a block", 1),
    "blur": ("sigma of the blur, in pixels", 100),
    "shift": ("shift, in whole pixels", 1000),
}  # what a level is, and the highest
NO_THRESHOLD = sys.float_info.max
MAX_DIMS = 100_000
MAX_SPLITS = 20_000
MAX_SIDE = 10_000

Counts = str | int | Iterable[int]
Energy = str | float | Iterable[float]
Size = tuple[int, int]  # width, height


class SplitRule(NamedTuple):
    kind: str
    numbers: tuple[float, ...] = (0,)  # the training sizes, shares if below 1, or the folds
    text: str = ""  # in its plain spelling

    @property
    def is_random(self) -> bool:
        return self.kind in ("random", "kfold")

    @property
    def sweeps_size(self) -> bool:
        return len(self.numbers) > 1


class Corruption(NamedTuple):
    kind: str
    levels: list[float]


def is_auto(dims: object) -> bool:
    return isinstance(dims, str) and _plain(dims) == AUTO


def parse_dims(dims: Counts) -> list[int]:
    """Turn `40`, `"10..100:10"`, `"1,2,5..20"` or `range(1, 9)` into ascending numbers."""
    if isinstance(dims, str):
        dims = (number for item in _items(dims) for number in _dims_range(item))
    elif not isinstance(dims, Iterable):
        dims = [dims]
    chosen = set()
    # Checked one by one, so that a range of billions is refused before it is spelled out.
    for number in dims:
        if not 1 <= number <= MAX_DIMS:
            raise UsageError(f"--dims must be from 1 to {MAX_DIMS:,}, not {number:,}.")
        chosen.add(index(number))
    if not chosen:
        raise UsageError("--dims is empty. Write it like 40 or 10..100.")
    return sorted(chosen)


def parse_energy(energy: Energy) -> list[float]:
    """Turn `0.95`, `"95%"` or `"0.8,0.9"` into ascending fractions."""
    items = _items(energy) if isinstance(energy, str) else energy
    try:
        shares = sorted(map(_fraction, items if isinstance(items, Iterable) else [items]))
    except ValueError:
        shares = []
    if not shares or not all(0 < share <= 1 for share in shares):
        raise UsageError(
            f"--energy must be above 0 and at most 1, not {energy!r}. "
            "Write it like 0.95, 95% or 0.8,0.9,0.95."
        )
    return shares


def check_one_of(dims: object, energy: object) -> None:
    if dims is not None and energy is not None:
        raise UsageError("--dims and --energy both say how much to keep. Give only one.")


def check_one_threshold(false_accept: object, threshold: object) -> None:
    if false_accept is not None and threshold is not None:
        raise UsageError("--threshold takes the place of --false-accept. Give only one.")


def check_choice(option: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise UsageError(f"{option} {name!r} is not known. Use one of {', '.join(choices)}.")


def parse_settings(texts: Iterable[str]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for name, value in map(parse_setting, texts):
        if settings.setdefault(name, value) != value:
            raise UsageError(f"{name} is set twice. Set it once, or try {name}=A,B with `compare`.")
    return settings


def parse_setting(text: str) -> tuple[str, object]:
    """Turn `pca=40` into a name and a value: a number, True, False, None, a tuple, or else text."""
    from ast import literal_eval

    name, equals, value = (
        part.strip() for part in unicodedata.normalize("NFKC", text).partition("=")
    )
    if not (name and equals and value):
        raise UsageError(f"--set {text!r} is not a name and a value. Write it like pca=40.")
    if "," in value and value[0] not in "([{'\"":  # Several values, for `compare`.
        return name, [parse_setting(f"{name}={item}")[1] for item in value.split(",")]
    if value.lower() == "inf":
        return name, float(value)
    try:
        return name, literal_eval(
            value.title() if value.lower() in ("true", "false", "none") else value
        )
    except (ValueError, SyntaxError, TypeError):
        return name, value


def parse_split(split: str) -> SplitRule:
    """Read `first:5`, `random:1..9`, `random:2,4`, `random:80%`, `kfold:5`, `odd`, `loo` or `all`.

    Anything else is a path to index files.
    """
    text = _plain(split).replace(" ", "")
    if text in ("odd", "loo", "all"):
        return SplitRule(text, text=text)
    kind, _, items = text.partition(":")
    numbers: list[float] = []
    if kind == "kfold" and re.fullmatch(r"\d{1,5}", items) and int(items) > 1:
        return SplitRule(kind, (int(items),), f"{kind}:{int(items)}")
    if kind in ("first", "random") and items:
        if re.fullmatch(r"((\d\d?(\.\d+)?%|0?\.\d+),)+", f"{items},"):
            numbers = [round(_fraction(item), 9) for item in items.split(",")]
        elif re.fullmatch(r"(\d{1,5}(\.\.\d{1,5})?,)+", f"{items},"):
            with suppress(UsageError):
                numbers = [*parse_dims(items)]
        if numbers and min(numbers) > 0:
            plain = re.sub(r"(?<![\d.])0+(?=\d)", "", items)
            return SplitRule(kind, tuple(sorted(set(numbers))), f"{kind}:{plain}")
    elif split and os.path.exists(os.path.expanduser(split)):
        return SplitRule("files", text=split)
    raise UsageError(
        f"--split {split!r} is not understood, and is not a file or folder. "
        "Write it like first:5, first:1..9, odd, random:5, random:2,4,6, random:80%, "
        "kfold:5, loo or all."
    )


def parse_corruption(text: str) -> Corruption:
    """Read `noise:0,10,20` or `block:20%`."""
    kind, _, items = _plain(text).partition(":")
    check_choice("--corrupt", kind.strip(), CORRUPTIONS)
    kind = kind.strip()
    meaning, highest = CORRUPTIONS[kind]
    with suppress(ValueError):
        levels = sorted({round(_fraction(item), 9) for item in _items(items)})
        are_whole = all(level.is_integer() for level in levels)
        if (
            levels
            and all(0 <= level <= highest for level in levels)
            and (are_whole or kind != "shift")
        ):
            return Corruption(
                kind, [int(level) if level.is_integer() else level for level in levels]
            )
    example = "0,0.2,0.4" if highest == 1 else "0,2,4"
    raise UsageError(
        f"--corrupt {kind} takes the {meaning}, from 0 to {highest}. "
        f"Write it like {kind}:{example}."
    )


def parse_train_corruption(text: str) -> tuple[Corruption, float]:
    """Read `block:0.25:20%`, where the last is the share of the training images."""
    kind_and_level, _, share = text.rpartition(":")
    with suppress(ValueError):
        corruption, fraction = parse_corruption(kind_and_level), _fraction(_plain(share))
        if len(corruption.levels) == 1 and 0 <= fraction <= 1:
            return corruption, fraction
    raise UsageError(
        f"--corrupt-train takes a kind ({', '.join(CORRUPTIONS)}), one level and a share of the "
        f"images, not {text!r}. Write it like block:0.25:20%."
    )


def parse_sections(text: str) -> list[str]:
    """Read `data,method,rates`, in that order."""
    names = list(dict.fromkeys(_items(text))) or [text]
    for name in names:
        check_choice("--sections", name, REPORT_SECTIONS)
    return names


def parse_size(size: str | Size) -> Size:
    """Turn `"92x112"` or `(92, 112)` into width and height."""
    text = _plain(size) if isinstance(size, str) else "x".join(map(str, size))
    match = re.fullmatch(r"(\d{1,9}) *[x\u00d7*,] *(\d{1,9})", text)
    if not match or not all(1 <= int(side) <= MAX_SIDE for side in match.groups()):
        raise UsageError(
            f"{size!r} is not a width and a height, each from 1 to {MAX_SIDE:,}. "
            "Write --size or --shape like 92x112."
        )
    return int(match[1]), int(match[2])


def parse_shape(shape: str | Size) -> str | Size:
    return NO_SHAPE if str(shape).strip().lower() == NO_SHAPE else parse_size(shape)


def parse_label_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise UsageError(
            f"--label-pattern is not a regular expression: {error}. "
            r'Put the person in brackets, like "^(\w+)_".'
        ) from error
    return pattern


def parse_encoding(name: str) -> str:
    try:
        "".encode(name)
        return codecs.lookup(name).name
    except (LookupError, ValueError) as error:
        raise UsageError(
            f"--encoding {name!r} is not known. Write it like utf-8, gbk, big5 or cp1252."
        ) from error


def parse_false_accept(rate: str | float) -> float:
    """Turn `0.05` or `"5%"` into a fraction."""
    with suppress(ValueError, IndexError):
        if 0 < (share := _fraction(_plain(str(rate)))) < 1:
            return share
    raise UsageError(f"--false-accept must be between 0 and 1, not {rate!r}. Write it like 0.05.")


def parse_threshold(distance: str) -> float:
    """`inf` becomes the largest float, which JSON and a model file can hold."""
    with suppress(ValueError):
        if (value := float(_plain(distance))) >= 0:
            return min(value, NO_THRESHOLD)
    raise UsageError(f"--threshold must be a distance, 0 or more, or inf; not {distance!r}.")


def first_count(text: str) -> int | None:
    """Return the N of `first:N`, or None for any other text."""
    match = re.fullmatch(r"first *: *(\d{1,9})", _plain(text))
    return int(match[1]) if match else None


def _plain(text: str) -> str:
    # NFKC turns the full-width digits and punctuation of a Chinese keyboard into ASCII.
    return unicodedata.normalize("NFKC", text).strip().lower()


def _items(text: str) -> list[str]:
    return [item.strip() for item in _plain(text).split(",") if item.strip()]


def _fraction(item: str | float) -> float:
    return float(item[:-1]) / 100 if isinstance(item, str) and item[-1] == "%" else float(item)


def _dims_range(item: str) -> range:
    match = re.fullmatch(r"(\d{1,18})(?: *\.\. *(\d{1,18})(?: *: *(\d{1,18}))?)?", item)
    if match:
        first, last, stride = int(match[1]), int(match[2] or match[1]), int(match[3] or 1)
        if first <= last and stride > 0:
            return range(first, last + 1, stride)
    raise UsageError(
        f"--dims {item!r} is not a number or a rising range. "
        "Write it like 40, 10..100, 10..100:10 or 1,2,5..20."
    )


def load(path: str) -> Any:
    """Import what a module:name in this package stands for, when it is first needed."""
    module, _, name = path.partition(":")
    return getattr(import_module(f"eigenfaces.{module}"), name)
