"""Chooses the reader for what `--data` names."""

from os import PathLike
from pathlib import Path

from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.names import People


def load_faces(path: str | PathLike[str] | None = None, *, people: People | None = None) -> FaceSet:
    """Read a folder that holds a folder for each person or, with no path, the built-in ORL.

    `people` keeps some of them: `"s8,s10,s30"`, a list of names, or `"first:32"`.
    """
    # Each reader loads a library that the other has no use for.
    if path is None:
        from eigenfaces.datasets.orl import read_orl

        return read_orl(people)

    from eigenfaces.datasets.folders import read_folders

    return read_folders(Path(path).expanduser(), people)
