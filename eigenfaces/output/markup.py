"""Tables as Markdown and as LaTeX, in which users' text stays text."""

import re

from eigenfaces.output.text import Table, printable

_LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "&%$#_{}"}
    | {mark: f"{{{mark}}}" for mark in "[*"}  # At the start of a row, \\ would take them.
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
    }
)


def markdown(part: str | Table) -> list[str]:
    """A line of text becomes an item of a list, so that it keeps a line of its own."""
    if isinstance(part, str):
        return [f"- {_markdown_text(part)}"]
    header = part.header or [""] * len(part.rows[0])
    rule = [":--" if heading in part.words else "--:" for heading in header]
    rows = [list(map(_markdown_text, row)) for row in (header, *part.rows)]
    return ["", *(f"| {' | '.join(row)} |" for row in (rows[0], rule, *rows[1:])), ""]


def latex(part: str | Table) -> list[str]:
    """A table needs the package booktabs. A line of text becomes a comment."""
    if isinstance(part, str):
        return [f"% {printable(part)}"]
    header = part.header or [""] * len(part.rows[0])
    columns = "".join("l" if heading in part.words and part.header else "r" for heading in header)
    first, *rest = (" & ".join(map(_latex_text, row)) + r" \\" for row in (header, *part.rows))
    return [
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        *([first, r"\midrule"] if part.header else []),
        *rest,
        r"\bottomrule",
        r"\end{tabular}",
    ]


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", " ".join(printable(text).split()))


def _latex_text(text: str) -> str:
    # Two hyphens in a row would be joined into a dash.
    return re.sub(r"-(?=-)", "-{}", printable(text).translate(_LATEX))
