"""Adds people to a model's gallery and takes them out."""

from dataclasses import replace

import numpy as np

from eigenfaces.arrays import Mask
from eigenfaces.datasets.duplicates import copies_between
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.names import spelled_as
from eigenfaces.datasets.photos import trimming_remark
from eigenfaces.errors import DataError, UsageError, first_few
from eigenfaces.model.model import Model
from eigenfaces.model.thresholds import calibrate


def enroll(model: Model, name: str, photos: FaceSet) -> Model:
    """Return the model with the photos added as `name`, but for those that it has already."""
    if not name.strip():
        raise UsageError("The name is empty. Say who is in the photos.")
    gallery = model.gallery
    [person] = spelled_as(gallery.people, [name.strip()])
    projections = model.project(photos)
    photos.check_one_face_each()
    if photos.reading.trimmed:
        raise DataError(trimming_remark(photos))
    if unlike := photos.names[~model.are_faces(photos)].tolist():
        raise DataError(
            f"The model sees no face in {first_few(unlike)}. Crop each photo to the face as the "
            "training images are, or add --detect."
        )

    is_new = np.ones(len(photos), bool)
    for known, copies in copies_between(gallery.rows, photos.rows):
        if known and copies and gallery.labels[known[0]] != person:
            raise DataError(
                f"{photos.names[copies[0]]} is already in the model as {gallery.labels[known[0]]}. "
                "Leave the photo out, or first take that person out with --remove."
            )
        is_new[copies if known else copies[1:]] = False

    new = photos.select(is_new)
    gallery = gallery.followed_by(replace(new, labels=np.full(len(new), person)))
    enrolled = np.concatenate([model.enrolled, np.ones(len(new), bool)])
    # Every face added is one more that a stranger may resemble.
    thresholds = calibrate(model.recogniser, gallery, enrolled)
    if not (
        thresholds.n_people or thresholds.is_typical
    ):  # Too few of the trained people are left to go by.
        thresholds = model.thresholds._replace(face_check=thresholds.face_check)
    projections = np.concatenate([model.projections, projections[is_new]])
    return replace(model.with_gallery(gallery, enrolled, projections), calibration=thresholds)


def remove_person(model: Model, name: str) -> Model:
    """Return the model without the person's images, or anything that was learned from them."""
    people = model.gallery.people
    [person] = spelled_as(people, [name.strip()])
    if person not in people:
        raise DataError(f"The model has no person {name!r}. Name one of {first_few(people)}.")
    if len(people) == 1:
        raise DataError(f"{person} is the model's last person. Enroll another first.")
    stays = model.gallery.labels != person
    gallery, enrolled = model.gallery.select(stays), model.enrolled[stays]
    fitted = _fitted(gallery, enrolled)
    if _fitted(model.gallery, model.enrolled)[~stays].any():
        again = model.recogniser.but(dims=model.dims, energy=None)
        try:
            refitted = Model.fit(again, gallery.select(fitted), model.split, or_fewer=True)
        except DataError as error:
            raise DataError(
                f"Without {person}, too few images are left to fit the model again. "
                "Enroll another person first, or delete the model."
            ) from error
        model = replace(refitted, false_accept=model.false_accept, threshold=model.threshold)
        projections = model.project(gallery)
    else:
        projections = model.projections[stays]
    thresholds = calibrate(model.recogniser, gallery, ~fitted)
    return replace(model.with_gallery(gallery, enrolled, projections), calibration=thresholds)


def _fitted(gallery: FaceSet, enrolled: Mask) -> Mask:
    """The images that the basis may come from: all, once fewer than two trained people are left."""
    has_enough = len(set(gallery.labels[~enrolled].tolist())) > 1
    return ~enrolled if has_enough else np.ones(len(gallery), bool)
