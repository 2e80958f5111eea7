"""Prints so that Chinese names arrive whole, whatever the console's code page."""

import os
import stat
from contextlib import suppress
from typing import TextIO


def print_text(text: str, stream: TextIO, *, is_csv: bool = False) -> None:
    """Use the encoding that the reader expects, unless UTF-8 would serve them better."""
    encoding = stream.encoding or "utf-8"
    if text.isascii() or stream.isatty():
        pass
    elif is_csv and _is_a_new_file(stream):
        encoding = "utf-8-sig"  # As with -o. Without the BOM, Excel garbles the names.
    elif text.encode(encoding, "ignore").decode(encoding) != text:
        encoding = "utf-8"
    stream.buffer.write(text.replace("\n", os.linesep).encode(encoding, "backslashreplace"))
    stream.flush()


def _is_a_new_file(stream: TextIO) -> bool:
    with suppress(OSError):
        status = os.fstat(stream.fileno())
        return stat.S_ISREG(status.st_mode) and status.st_size == 0
    return False
