"""Messages name the command line's options. For Python, this spells them as keywords."""

import re

_PHRASES = {
    "--format csv or json": "records()",
    "--format json": "records()",
    "--no-center": "center=False",
    "--no-header": "header=False",
    "--model": "the model",
    "--remove": "remove_person()",
    "--covariance": "kl_of_matrix()",
    "--transpose": "a transpose",
    "--scores open-set": "The open-set curve",
    **{
        f"--{flag}": f"{flag}=True"
        for flag in ("detect", "color", "normalize", "header", "best", "time")
    },
}
# What follows an option is its value, unless it is one of the words that our sentences go on with.
_PROSE = (
    "and|or|is|are|must|may|can|cannot|does|has|to|with|for|if|in|only|both|as|at|that|takes|needs|"
    "chooses|leaves|finds|would|means|drops|matches|gives|it|of|on|so|was|from|a|the"
)
_VALUE = rf"""(?:"[^"]*"|'[^']*'|(?!(?:{_PROSE})\b)\w(?:[\w=%-]|[.,:]+(?=\w))*)"""


def with_keywords(message: str) -> str:
    phrases = "|".join(_PHRASES)
    option = rf"(?<![^\s(])(?:({phrases})|--([a-z][a-z-]*))(?![\w-]|\.\w)(?(2)(?: ({_VALUE}))?)"
    message = re.sub(option, lambda m: _PHRASES.get(m[1]) or _keyword(m[2], m[3]), message)
    return re.sub(r'exclude="[^"]*"(?: exclude="[^"]*")+', _as_a_list, message)


def _keyword(option: str, value: str | None) -> str:
    name = {"data": "path", "test-data": "test_faces"}.get(option, option.replace("-", "_"))
    if value is None:
        return name
    if name == "test_faces":
        return f"test_faces=load_faces({value})"
    if name == "set":
        key, _, setting = value.partition("=")
        return f'set={{"{key}": {setting or "..."}}}'
    value = {"decimal point": '"."', "decimal comma": '","'}.get(f"{name} {value}", value)
    is_literal = re.fullmatch(r"""\d*\.?\d+|[A-Z]|["'].*""", value)
    return f"{name}={value}" if is_literal else f'{name}="{value}"'


def _as_a_list(several: re.Match[str]) -> str:
    return f"exclude=[{several[0].removeprefix('exclude=').replace(' exclude=', ', ')}]"
