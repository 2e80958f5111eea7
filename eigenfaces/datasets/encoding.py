"""Text of unknown encoding."""

import codecs

from charset_normalizer import from_bytes

from eigenfaces.errors import DataError

# Left to choose among all encodings, the library misreads short text. It often finds several
# equally good, and the earliest here wins: the bytes of "°C" are also a rare Chinese character.
_ENCODINGS = ["utf_8", "utf_16", "gb2312", "cp1252", "gb18030"]


def find_encoding(content: bytes, complaint: str) -> str:
    """Return the text's encoding, or raise DataError with the complaint if it is not text."""
    # Paths look like noise to the library, so it must not give up on that ground.
    matches = from_bytes(content, cp_isolation=_ENCODINGS, threshold=1)
    ranked = [
        (name != "utf_8", match.chaos, _ENCODINGS.index(name), name)
        for match in matches
        for name in match.could_be_from_charset
    ]
    if not ranked:
        raise DataError(complaint)
    return codecs.lookup(min(ranked)[-1]).name
