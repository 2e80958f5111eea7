"""`eigenfaces identify`"""

from pathlib import Path

import click

from eigenfaces.cli import inputs, options, outputs
from eigenfaces.files import Writer


@click.command(
    short_help="Say who is in each photo.",
    epilog=options.examples(
        "identify --model model.npz photo.jpg",
        "identify --model model.npz photos --top 3 --sheet matches.png",
    ),
)
@click.argument("photos", metavar="PHOTO...", nargs=-1, required=True)
@options.model(required=True)
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="K",
    default=1,
    help="List the K nearest people: the nearest and its runners-up.",
)
@options.false_accept
@options.sheet("Draw each photo beside its matches, as a PNG.")
@options.output_format
@options.saved_printout
def identify(
    photos: tuple[str, ...],
    model_path: Path,
    top: int,
    false_accept: float | None,
    sheet: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Give each photo, or each in a folder, a verdict: match, unknown or not-a-face.

    Photos must be cropped to the face as the training images are. This is no access-control system.
    """
    outputs.plan_beside_pictures(sheet, ".png")
    outputs.plan_printout(output, "--sheet")

    from eigenfaces.model import identification
    from eigenfaces.output.photos import identification_printout

    model = inputs.read_model(model_path)
    faces = inputs.read_photos(photos, model)
    rate = false_accept or model.false_accept
    results = identification.identify(model, faces, top=top, false_accept=rate)
    inputs.note_weak_thresholds(model)

    files: dict[Path, Writer] = {}
    if sheet:
        from eigenfaces.output.face_sheets import MOST_STRIPS, identification_sheet

        texts = [text for each in results for text in (each.file, each.nearest)]
        files[sheet] = outputs.sheet_writer(
            identification_sheet(results, faces, model.gallery), texts
        )
        if len(results) > MOST_STRIPS:
            outputs.note(f"The sheet shows the first {MOST_STRIPS} photos.")
    printout = identification_printout(results, identification.match_distance(model, rate), rate)
    outputs.deliver(printout, output_format, output, files)
