"""Every result shows itself, as the commands show it; and Python takes photos in any form."""

import csv
import io
import pickle
import re
from dataclasses import replace
from pathlib import Path

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image

import eigenfaces as ef
from eigenfaces.keywords import with_keywords

HOSTILE = "<b>$\\oops$&"
POINTS = np.random.default_rng(0).normal(size=(30, 3)) + np.arange(30)[:, None] // 15
RESULTS = {
    "faces": lambda faces: faces,
    "model": ef.train,
    "evaluation": ef.evaluate,
    "sizes": lambda faces: ef.evaluate(faces, split="first:2..3"),
    "noise": lambda faces: ef.evaluate(faces, corrupt="noise:0,9"),
    "comparison": lambda faces: ef.compare(faces, {HOSTILE: "rlda", "b": "2dpca"}),
    "analysis": lambda faces: ef.analyze(ef.evaluate(faces, dims=1)),
    "identifications": lambda faces: ef.identify(ef.train(faces), faces),
    "reconstructions": lambda faces: ef.reconstruct(ef.train(faces), faces),
    "reconstruction": lambda faces: ef.reconstruct(ef.train(faces), faces)[0],
    "table": lambda _: ef.kl_table(POINTS),
    "matrix": lambda _: ef.kl_of_matrix([[1, 1], [1, 1]]),
    "kernel": lambda _: ef.kernel_kl(POINTS),
    "directions": lambda _: ef.class_directions(POINTS, np.arange(30) // 15),
    "bands": lambda faces: ef.kl_bands(list(faces.images[:4])),
    "compressed": lambda faces: ef.compress(faces.images[0], blocks=4),
    "denoised": lambda _: ef.denoise(POINTS.ravel(), "signal", noise=1),
}


@pytest.fixture(scope="module")
def faces():
    plain = ef.load_faces(people="first:5", size="16x20")
    return replace(plain, labels=np.char.add(HOSTILE, plain.labels), source=HOSTILE)


@pytest.mark.parametrize("name", RESULTS)
def test_a_result_shows_itself(faces, name, capsys):
    settings = dict(matplotlib.rcParams.copy().find_all("^(?!backend$)"))
    result = pickle.loads(pickle.dumps(RESULTS[name](faces)))
    assert len(repr(result)) < 160
    html = result._repr_html_()
    assert "data:image/png" in html
    assert HOSTILE[:4] not in html
    assert not re.search(r"\s--[a-z]", html)
    assert "tabular" in result.table("latex")
    for view in result._plots:
        header, *rows = csv.reader(io.StringIO(result.table(view, "csv")))
        assert [list(map(str, record)) for record in result.records(view)] == [header] * len(rows)
        figure = Figure()
        mine, other = figure.subplots(1, 2)
        assert result.plot(view, ax=mine) is figure
        assert (mine.has_data(), other.has_data(), figure.legends) == (True, False, [])
        figure.savefig(io.BytesIO(), dpi=20)
    assert isinstance(result.plot(), Figure)
    assert dict(matplotlib.rcParams.find_all("^(?!backend$)")) == settings
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize("output_format", ["table", "csv", "latex"])
def test_python_prints_what_the_commands_print(cli, tiny_folder, output_format):
    faces, data = ef.load_faces(tiny_folder), ["--data", tiny_folder, "--format", output_format]
    evaluation = ef.evaluate(faces)
    assert evaluation.table(output_format) == cli("evaluate", *data).out
    assert faces.table(format=output_format) == cli("inspect", *data).out
    names = ["eigenfaces", "rlda"]
    assert ef.compare(faces, names).table(output_format) == cli("compare", *names, *data).out
    cmc = ef.analyze(evaluation).table("cmc", output_format)
    assert cmc == cli("evaluate", "--scores", "cmc", *data).out


def test_a_view_of_many_images_is_small():
    images = np.random.default_rng(0).integers(0, 256, (100_000, 4, 4), np.uint8)
    few, many = (ef.FaceSet(images[:n], np.arange(n) // 10) for n in (400, 100_000))
    assert len(many._repr_html_()) < len(few._repr_html_()) + 20


def test_a_sorted_list_keeps_each_photo_with_its_verdict(faces):
    results = ef.identify(ef.train(faces), faces)
    results.reverse()
    assert np.array_equal(results.photo_of(results[0]), faces.images[-1])


@pytest.mark.parametrize("keywords", [{}, {"method": "2dpca"}, {"features": "lbp"}], ids=str)
def test_a_model_gives_images(faces, keywords):
    model = ef.train(faces, dims=3, **keywords)
    assert model.eigenfaces.shape == (3, *faces.image_shape)
    assert np.allclose(model.mean_face, model.gallery.images.mean(axis=0))


def test_a_photo_may_come_in_any_form(orl):
    model, photo = ef.train(ef.load_faces(people="first:5", size="23x28")), orl.images[6]
    Image.fromarray(photo).save("7.png")
    with Image.open("7.png") as opened:
        forms = ["7.png", Path("7.png"), opened, opened.convert("RGBA"), photo, photo / 255]
        forms += [np.dstack([photo] * 3), photo[None], photo.astype(int)]
        expected = model.project(ef.load_photos("7.png", model.gallery.size))
        for form in forms:
            assert np.array_equal(model.project(form), expected)
        assert [each.nearest for each in ef.identify(model, forms)] == ["s1"] * len(forms)
    small = model.gallery.images[:2]
    assert len(ef.identify(model, small)) == len(ef.identify(model, small.reshape(2, -1))) == 2
    assert len(ef.enroll(model, "Ann", list(orl.images[90:93])).gallery) == 28
    assert ef.reconstruct(model, small[0])[0].trained_on
    assert ef.load_photos(photo, (23, 28)).size == (23, 28)
    for wrong in 7, None, [], np.ones(5):
        with pytest.raises(ef.UsageError):
            ef.identify(model, wrong)


@pytest.mark.parametrize("function", [ef.evaluate, ef.train, ef.compare, ef.report])
def test_bare_arrays_are_pointed_to_faceset(faces, function):
    with pytest.raises(ef.UsageError, match=r"FaceSet\(images, labels\)"):
        function(faces.images, faces.labels)


@pytest.mark.parametrize(
    ("option", "keyword"),
    [
        ("Use --shape 8x10 or --shape none.", 'Use shape="8x10" or shape="none".'),
        ("--per-person 10, --dims and --energy 0.9.", "per_person=10, dims and energy=0.9."),
        ('with --exclude "a/*" --exclude "b".', 'with exclude=["a/*", "b"].'),
        ("Add --detect for it (--no-center).", "Add detect=True for it (center=False)."),
        ("Add --set pca=40 --dims 1..5", 'Add set={"pca": 40} dims="1..5"'),
        ("a--b/--c.png --d.png", "a--b/--c.png --d.png"),
    ],
)
def test_an_error_names_keywords(option, keyword):
    assert with_keywords(option) == str(ef.DataError(option)) == keyword


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16"])
def test_the_report_takes_a_discussion(cli, tiny_folder, encoding):
    text = "维数增加以后，识别率先上升，然后保持不变。\r\n\r\n<script>1 < 2"
    Path("mine.txt").write_bytes(text.encode(encoding))
    cli("report", "--data", tiny_folder, "--sections", "method", "--discussion", "mine.txt")
    ef.report(ef.load_faces(tiny_folder), sections=["method"], discussion="mine.txt").save("b.html")
    pages = [Path(name).read_text("utf-8") for name in ("report.html", "b.html")]
    assert pages[0].partition("<pre>")[0] == pages[1].partition("<pre>")[0]
    assert "保持不变。</span></p>\n<p><span>&lt;script&gt;1 &lt; 2" in pages[0]
    assert "nowhere.txt" in cli.refuses("report", "--discussion", "nowhere.txt")
