"""Text of unknown encoding."""

from charset_normalizer import from_bytes

from eigenfaces.errors import DataError

# Left to choose among all encodings, the library misreads short Chinese text.
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]


def decode_text(content: bytes, complaint: str) -> str:
    """Return the text, or raise DataError with the complaint if the bytes are not text."""
    # Paths look like noise to the library, so it must not give up on that ground.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1)
    if not matches:
        raise DataError(complaint)
    # The best match comes first, but bytes that are valid UTF-8 are hardly ever anything else.
    return str(max(matches, key=lambda match: "utf_8" in match.could_be_from_charset))
