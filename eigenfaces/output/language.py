"""The report's words in another language. zh.json gives the Chinese for each English message."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

_translations: ContextVar[Mapping[str, str] | None] = ContextVar("translations", default=None)


def say(message: str, /, **values: object) -> str:
    """Return a message of ours in the current language, with its values filled in."""
    translations = _translations.get()
    return (translations.get(message, message) if translations else message).format(**values)


@contextmanager
def speaking(language: str) -> Iterator[None]:
    token = _translations.set(translations_into(language))
    try:
        yield
    finally:
        _translations.reset(token)


def translations_into(language: str) -> dict[str, str]:
    import json

    file = Path(__file__).with_name(f"{language}.json")
    return {} if language == "en" else json.loads(file.read_text("utf-8"))
