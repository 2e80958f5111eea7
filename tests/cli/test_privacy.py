"""A model or a report holds nothing that its owner would not expect."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from eigenfaces import DataError, enroll, identify, load_faces, remove_person, save_model, train


def stored(model):
    save_model(model, "model.npz")
    with np.load("model.npz") as arrays:
        return dict(arrays)


@pytest.mark.parametrize("person", ["s1", "s3", "Ann"])
@pytest.mark.parametrize(
    "recogniser", [{}, {"method": "kernel"}, {"method": "2dpca"}, {"preset": "accurate"}]
)
def test_nothing_stays_of_a_person_who_is_removed(recogniser, person):
    """Two models that differ only in that person's photos must end up the same."""
    everyone = load_faces(people="first:8", size="23x28")
    results = []
    for stand_in in "s7", "s8":
        images = everyone.images.copy()
        images[everyone.labels == person.replace("Ann", "s6")] = images[everyone.labels == stand_in]
        faces = replace(everyone, images=images)
        model = train(faces.select(slice(40)), dims=8, **recogniser)
        for name, start in ("Bob", 40), ("Ann", 50):
            model = enroll(model, name, faces.select(slice(start, start + 3)))
        results.append(stored(remove_person(model, person)))
    np.testing.assert_equal(*results)


def test_the_trained_people_may_all_be_removed(orl):
    model = train(orl.select(slice(100)))
    for name, start in ("Ann", 320), ("Bob", 340):
        model = enroll(model, name, orl.select(slice(start, start + 3)))
    for number in range(1, 11):
        model = remove_person(model, f"s{number}")
    assert model.mean == pytest.approx(model.gallery.rows.mean(axis=0))
    assert identify(model, orl.select(slice(324, 325)))[0].nearest == "Ann"
    with pytest.raises(DataError, match="too few images"):
        remove_person(train(orl.select(slice(20)), split="first:1"), "s1")


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX permissions")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_model_keeps_its_permissions(cli, tiny_folder, mode):
    cli("train", "--data", tiny_folder)
    Path("model.npz").chmod(mode)
    cli("train", "--data", tiny_folder)
    cli("enroll", "--model", "model.npz", "Ann", "faces/s1/7.pgm")
    cli("enroll", "--model", "model.npz", "--remove", "Ann", "-o", "new.npz")
    assert {Path(name).stat().st_mode & 0o777 for name in ("model.npz", "new.npz")} == {mode}


@pytest.mark.parametrize("work_in", [".", "elsewhere"])
def test_no_absolute_path_is_handed_on(cli, tiny, tiny_folder, tmp_path, monkeypatch, work_in):
    labels = np.roll(tiny.labels, 2)  # So that there are mistakes to name.
    lines = [
        f"{tiny_folder / name};{label}" for name, label in zip(tiny.names, labels, strict=True)
    ]
    Path("list.txt").write_text("\n".join(lines), "utf-8")
    savemat("split.mat", {"trainIdx": np.arange(1, 22, 2)})
    Path(work_in).mkdir(exist_ok=True)
    monkeypatch.chdir(work_in)
    options = f"--data={tmp_path / 'list.txt'}", "--split", tmp_path / "split.mat"
    model = "--model", tmp_path / "m.npz"

    cli("train", *options, "-o", model[1])
    cli("report", *options, "-o", tmp_path / "a.html")
    cli("report", *options, *model, f"-o{tmp_path / 'b.html'}")
    cli("enroll", *model, "Ann", tiny_folder / "s1/2.pgm")
    with np.load(model[1]) as arrays:
        texts = [str(array.tolist()) for array in arrays.values() if array.dtype.kind == "U"]
    texts += [(tmp_path / name).read_text("utf-8") for name in ("a.html", "b.html")]
    assert not any(tmp_path.name in text for text in texts)
    assert "--data=list.txt --split split.mat" in texts[-1]
