"""Text of unknown encoding."""

from charset_normalizer import from_bytes

from eigenfaces.errors import DataError

# Left to choose among all encodings, the library misreads short Chinese text.
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def decode_text(content: bytes, complaint: str) -> str:
    """Return the text, or raise DataError with the complaint if the bytes are not text."""
    match = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1).best()
    if match is None:
        raise DataError(complaint)
    return str(match)
