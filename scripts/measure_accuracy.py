"""Rates of `--preset accurate` and of OpenCV's recognisers, on the same splits.

Usage: python scripts/measure_accuracy.py [DATA SPLIT]...      (needs the bench extra)
"""

import sys
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

import eigenfaces

PEERS = {
    "Fisher": cv2.face.FisherFaceRecognizer_create,
    "LBPH": cv2.face.LBPHFaceRecognizer_create,
    "LBPH, radius 2, 3x3": lambda: cv2.face.LBPHFaceRecognizer_create(2, 8, 3, 3),
}


def with_test_images_covered(orl, cover):
    images = orl.images.copy()
    for place in np.flatnonzero(np.arange(len(orl)) % 10 >= 5):
        cover(images[place], np.random.default_rng(place))
    return replace(orl, images=images)


def patch_of_noise(image, rng):
    top, left = rng.integers(0, (112 - 48, 92 - 48))
    image[top : top + 48, left : left + 48] = (
        rng.integers(0, 256, (12, 12)).repeat(4, 0).repeat(4, 1)
    )


def sunglasses_or_scarf(image, rng):
    down, across = np.mgrid[:112, :92]
    if rng.random() < 0.5:
        image[((abs(across - 46) - 16) / 15) ** 2 + ((down - 52) / 11) ** 2 < 1] = 15
    else:
        image[down > 76 - ((across - 46) / 14) ** 2] = 70


def print_row(title, faces, **protocol):
    evaluation = eigenfaces.evaluate(faces, preset="accurate", **protocol)
    people = faces.person_numbers.astype(np.int32)
    rates = [evaluation.best.rate]
    for create in PEERS.values():
        right = []
        for split in evaluation.experiment.splits:
            peer = create()
            peer.train(list(faces.images[split.train]), people[split.train])
            right += [peer.predict(faces.images[place])[0] == people[place] for place in split.test]
        rates.append(np.mean(right))
    print(f"| {title} | {' | '.join(f'{rate:.1%}' for rate in rates)} |", flush=True)


def main(arguments):
    orl = eigenfaces.load_faces()
    print(f"| Data | Preset | {' | '.join(PEERS)} |\n{'|---' * (len(PEERS) + 2)}|")
    print_row("ORL, first:5", orl)
    print_row("ORL, 50 times random:5", orl, split="random:5", repeats=50)
    for cover in patch_of_noise, sunglasses_or_scarf:
        title = f"ORL, first:5, {cover.__name__.replace('_', ' ')} drawn on each test image"
        print_row(title, with_test_images_covered(orl, cover))
    for path, split in zip(arguments[::2], arguments[1::2], strict=True):
        print_row(f"{Path(path).name}, {split}", eigenfaces.load_faces(path), split=split)


if __name__ == "__main__":
    main(sys.argv[1:])
