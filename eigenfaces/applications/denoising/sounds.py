"""A WAV or FLAC file, in and out."""

import io
import re
from contextlib import suppress
from pathlib import Path

import numpy as np
import soundfile

from eigenfaces.applications.denoising.recording import Recording, check_size
from eigenfaces.arrays import Floats
from eigenfaces.errors import DataError, stand_in, unreadable

_UNKNOWN_LENGTH = 0x7FFF0000
_FRAMES_AT_ONCE = 2**16


class _Stream(soundfile.SoundFile):  # type: ignore[misc]
    """Is read to its end without seeking, which GSM and a FLAC of unstated length do not allow."""

    def seekable(self) -> bool:
        return False


def read_sound(path: Path) -> Recording:
    blocks: list[Floats] = []
    try:
        with path.open("rb") as file, _Stream(file) as sound:
            is_stated = sound.frames < _UNKNOWN_LENGTH
            check_size(path, sound.frames * sound.channels * is_stated)
            while len(block := sound.read(_FRAMES_AT_ONCE, always_2d=True)):
                blocks.append(block)
                check_size(path, (len(blocks) - 1) * block.size)
            log, tags = sound.extra_info, sound.copy_metadata()
    except OSError as error:
        raise DataError(unreadable(path, error)) from error
    except soundfile.SoundFileError as error:
        damaged = f"{path} is cut off or damaged, or is not a sound file. Save it again as WAV."
        raise DataError(stand_in(path) or damaged) from error
    values = np.concatenate(blocks or [np.empty((0, 1))])

    # A recorder that cannot go back writes a huge length, and is not cut off.
    promised = re.search(r"^(?:data|  Riff size) : (\d+) \(should be (\d+)", log, re.MULTILINE)
    is_short = promised and int(promised[2]) < int(promised[1]) < _UNKNOWN_LENGTH
    if is_short or (is_stated and len(values) < sound.frames):
        raise DataError(f"{path} is cut off. Copy it again.")

    # A codec like GSM would add noise of its own.
    is_plain = re.fullmatch("PCM_.*|FLOAT|DOUBLE|ULAW|ALAW", sound.subtype)
    subtype = sound.subtype if is_plain else "PCM_16"

    def store(new: Floats, mark: str) -> tuple[Floats, bytes]:
        new = new if subtype in ("FLOAT", "DOUBLE") else new.clip(-1, 1)
        content = io.BytesIO()  # libsndfile would swallow the error of a full disk.
        form = sound.samplerate, sound.channels, subtype
        with soundfile.SoundFile(content, "w", *form, format=sound.format) as result:
            # In a WAV the tags go last, as simple programs expect the samples at byte 44.
            if sound.format != "FLAC":
                result.write(new)
            for name, text in (tags | {"software": mark}).items():
                with suppress(soundfile.SoundFileError):  # Not every format has room for them.
                    setattr(result, name, text)
            if sound.format == "FLAC":
                result.write(new)
        return new, content.getvalue()

    facts = () if is_plain else (("Written as", f"16-bit PCM, since {sound.subtype} adds noise"),)
    return Recording(values, "signal", store, facts=facts)
