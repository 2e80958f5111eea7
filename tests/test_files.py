import errno

import pytest

from eigenfaces import DataError
from eigenfaces.files import write_files


def fail_halfway(error):
    def write(file):
        file.write(b"half")
        raise error

    return write


@pytest.mark.parametrize(
    ("error", "raised"),
    [(OSError(errno.ENOSPC, "No space left"), DataError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failure_leaves_every_earlier_file_and_nothing_new(tmp_path, error, raised):
    old, folder = tmp_path / "old", tmp_path / "new"
    old.write_bytes(b"old")
    with pytest.raises(raised):
        write_files(
            {old: lambda file: file.write(b"new"), folder / "x": fail_halfway(error)}, folder
        )
    assert list(tmp_path.iterdir()) == [old]
    assert old.read_bytes() == b"old"


def test_a_link_stays_a_link(tmp_path, link):
    name, target = tmp_path / "link", tmp_path / "target"
    target.write_bytes(b"old")
    link(name, target)
    write_files({name: lambda file: file.write(b"new")})
    assert name.is_symlink()
    assert target.read_bytes() == b"new"
