"""The forms in which a result is printed: for people, for programs and for papers."""

import codecs
import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import Any, BinaryIO, NamedTuple

from eigenfaces.output.text import Paragraph, Table, printable

Row = Iterable[object]

# A Chinese Excel takes the full-width marks for the plain ones.
_FORMULA_MARKS = tuple("=+-@\t\r\uff1d\uff0b\uff0d\uff20")


class Printout(NamedTuple):
    paragraphs: Sequence[Paragraph]  # the text, as groups of lines and tables
    records: Sequence[Mapping[Any, object]]  # the CSV rows, keyed by column
    document: Mapping[str, Any]  # the JSON object
    columns: Sequence[str] = ()  # the CSV header, if it is not the records' keys
    caveats: Mapping[str, str] = MappingProxyType({})  # by heading; CSV has no place for them

    def render(self, output_format: str) -> str:
        if output_format == "json":
            import json

            caveats = {"caveats": list(self.caveats.values())} if self.caveats else {}
            return json.dumps({**self.document, **caveats}, indent=2) + "\n"
        if output_format == "csv":
            text = io.StringIO()
            header = self.columns or self.records[0]
            _write_rows(text, header, (record.values() for record in self.records))
            return text.getvalue()
        paragraphs, lay_out = self.paragraphs, _plain
        if output_format != "table":
            from eigenfaces.output import markup

            lay_out = markup.latex if output_format == "latex" else markup.markdown
            if not any(isinstance(part, Table) for parts in paragraphs for part in parts):
                rows = [
                    {key: f"{v:.7g}" if isinstance(v, float) else str(v) for key, v in r.items()}
                    for r in self.records
                ]
                paragraphs = [*paragraphs, [Table.of(rows)]]
        texts = (
            "\n".join(
                line
                for part in parts
                if isinstance(part, str) or part.header or part.rows
                for line in lay_out(part)
            ).strip("\n")
            for parts in paragraphs
        )
        return "\n\n".join(filter(None, texts)) + "\n"

    def write(self, output_format: str, file: BinaryIO) -> None:
        encoding = "utf-8-sig" if output_format == "csv" else "utf-8"
        file.write(self.render(output_format).encode(encoding, "backslashreplace"))


def write_csv(header: Row, rows: Iterable[Row], file: BinaryIO) -> None:
    """Write UTF-8 with a BOM, without which Excel garbles Chinese names."""
    _write_rows(codecs.getwriter("utf-8-sig")(file, "backslashreplace"), header, rows)


def _plain(part: str | Table) -> list[str]:
    return list(map(printable, [part] if isinstance(part, str) else part.lines()))


def _write_rows(text: io.StringIO | codecs.StreamWriter, header: Row, rows: Iterable[Row]) -> None:
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_never_a_formula, header))
    writer.writerows(map(_never_a_formula, row) for row in rows)


def _never_a_formula(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.startswith(_FORMULA_MARKS)
    return f"'{cell}" if is_formula else cell
