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
    from eigenfaces.model.model import Model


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
@options.protocol
@options.recogniser
@options.model()
@options.output_format
@options.output("FILE", "The PNG to write.  [default: reconstruction.png]")
def reconstruct(
    photo: str | None,
    data: options.Data,
    test_path: Path | None,
    protocol: options.Protocol,
    keywords: options.Keywords,
    model_path: Path | None,
    output_format: str,
    output: Path | None,
) -> None:
    """Draw a face rebuilt from each of --dims, and print its error.

    PHOTO is a file, or the name of an image in the data. Without it, the first training face and
    the first unseen one are rebuilt. Without --dims, the strip has ten steps.
    """
    output = outputs.plan_output(output, "reconstruction.png", ".png")

    from eigenfaces.datasets.duplicates import mask_of_images_in
    from eigenfaces.model import reconstruction, training
    from eigenfaces.output.face_sheets import reconstruction_sheet
    from eigenfaces.output.photos import reconstruction_printout

    if model_path:
        model = inputs.read_model(model_path, protocol["split"], keywords)
        unseen = model.gallery.select(slice(0))
        if test_path or any(value for key, value in data.items() if key != "detect"):
            faces = inputs.read_faces_for(model, data, test_path)
            unseen = faces.select(~mask_of_images_in(model.gallery, faces))
    else:
        recogniser = inputs.read_recogniser(keywords)
        experiment, _ = inputs.read_experiment(data, test_path, protocol, must_test=False)
        model, unseen = training.fit_model(experiment, recogniser), experiment.held_out

    results = reconstruction.reconstruct(
        model,
        _choose(photo, model, unseen, data["detect"]),
        dims=keywords["dims"],
        energy=keywords["energy"],
    )
    sheet = outputs.sheet_writer(reconstruction_sheet(results), [photo or ""])
    outputs.deliver(reconstruction_printout(results), output_format, files={output: sheet})


def _choose(photo: str | None, model: Model, unseen: FaceSet, detect: bool) -> FaceSet:
    if photo is None:
        return model.gallery.select(slice(1)).followed_by(unseen.select(slice(1)))
    if not os.path.exists(photo):
        for faces in model.gallery, unseen:
            if named := faces.select(faces.names == photo.replace("\\", "/")):
                return named.select(slice(1))
    photos = inputs.read_photos([photo], model, detect)
    photos.check_one_face_each()
    if len(photos) > 1:
        raise UsageError(f"{photo} stands for {len(photos)} images. Name one.")
    return photos
