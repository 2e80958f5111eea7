"""Finds features and methods by their file names, so that adding one is adding a file.

Nothing is imported until it is used, and `--help` can list the names without numpy.
"""

from __future__ import annotations

import os
from collections.abc import Collection
from importlib import import_module
from typing import TYPE_CHECKING, cast

from eigenfaces.errors import UsageError

if TYPE_CHECKING:
    from eigenfaces.recognition.fitting import Features, Method


def _modules_in(package: str) -> list[str]:
    files = os.listdir(os.path.join(os.path.dirname(__file__), package))
    return sorted(file[:-3] for file in files if file.endswith(".py") and file[0].isalnum())


FEATURES = _modules_in("features")
METHODS = _modules_in("methods")


def load_features(name: str) -> Features:
    check_choice("--features", name, FEATURES)
    return cast("Features", import_module(f"{__package__}.features.{name}").FEATURES)


def load_method(name: str) -> Method:
    check_choice("--method", name, METHODS)
    return cast("Method", import_module(f"{__package__}.methods.{name}").METHOD)


def check_choice(option: str, name: str, choices: Collection[str]) -> None:
    if name not in choices:
        raise UsageError(f"{option} {name!r} is not known. Use one of {', '.join(choices)}.")
