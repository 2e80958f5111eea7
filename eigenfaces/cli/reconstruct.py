"""`eigenfaces reconstruct`"""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from eigenfaces.cli import inputs, options, outputs
from eigenfaces.errors import UsageError

if TYPE_CHECKING:
    from eigenfaces.datasets.faces import FaceSet
    from eigenfaces.recognition.model import Model


@click.command(
    short_help="Rebuild a face from more and more components.",
    epilog=options.examples(
        "reconstruct",
        "reconstruct s3/7.pgm --dims 1,2,5,10,50,199",
        "reconstruct photo.jpg --model model.npz -o strip.png",
    ),
)
@click.argument("photo", required=False)
@options.data
@options.test_data
@options.recipe
@options.model()
@options.output_format
@options.output("FILE", "The PNG to write.  [default: reconstruction.png]")
def reconstruct(
    photo: str | None,
    data: options.Data,
    test_path: Path | None,
    recipe: options.Recipe,
    model_path: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Draw a face rebuilt from each of --dims, and print its error.

    PHOTO is a file, or the name of an image in the data. Without it, the first training face and
    the first unseen one are rebuilt. Without --dims, the strip has ten steps.
    """
    output = outputs.plan_output(output, "reconstruction.png", ".png")

    from eigenfaces.experiments import overlap, training
    from eigenfaces.output.face_sheets import reconstruction_sheet
    from eigenfaces.output.reconstruction import reconstruction_printout
    from eigenfaces.recognition import reconstruction

    if model_path:
        model = inputs.read_model(model_path, recipe)
        unseen = model.gallery.select(slice(0))
        if test_path or any(data.values()):
            faces = inputs.read_faces_for(model, data, test_path)
            unseen = faces.select(~overlap.mask_of_images_in(model.gallery, faces))
    else:
        job = inputs.read_job(data, test_path, recipe, must_test=False)
        model = training.train_on(job.experiment, job.settings, job.wanted)
        unseen = job.experiment.held_out

    results = reconstruction.reconstruct(
        model, _choose(photo, model, unseen), dims=recipe["dims"], energy=recipe["energy"]
    )
    sheet = outputs.sheet_writer(reconstruction_sheet(results), [photo or ""])
    outputs.deliver(reconstruction_printout(results), output_format, files={output: sheet})


def _choose(photo: str | None, model: Model, unseen: FaceSet) -> FaceSet:
    if photo is None:
        return model.gallery.select(slice(1)).followed_by(unseen.select(slice(1)))
    if not os.path.exists(photo):
        for faces in model.gallery, unseen:
            if named := faces.select(faces.names == photo.replace("\\", "/")):
                return named.select(slice(1))
    photos = inputs.read_photos([photo], model)
    if len(photos) > 1:
        raise UsageError(f"{photo} stands for {len(photos)} images. Name one.")
    return photos
