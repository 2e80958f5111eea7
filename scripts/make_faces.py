"""Writes a large set of faces, for timing, by shifting and relighting ORL and adding noise.

Its people are near copies of one another, so its recognition rates mean nothing.

Usage: python scripts/make_faces.py FOLDER N_IMAGES [WxH]
"""

import sys
from pathlib import Path

import numpy as np
from PIL import Image

import eigenfaces


def varied(image, rng):
    height, width = image.shape
    down, across = rng.integers(0, 9, 2)
    shifted = np.pad(image, 4, "edge")[down : down + height, across : across + width]
    light = rng.uniform(0.75, 1.15) + rng.normal(0, 0.15) * np.linspace(-1, 1, width)
    return (shifted * light + rng.normal(0, 5, image.shape)).clip(0, 255).astype(np.uint8)


def main(folder, n_images, size=None):
    """Each person has ten images. Past ORL's forty, a person is a blend of two of them."""
    rng = np.random.default_rng(0)
    orl = eigenfaces.load_faces(size=size).images
    people = orl.reshape(40, 10, *orl.shape[1:])
    for person in range(int(n_images) // 10):
        share = rng.uniform(0.1, 0.4) if person >= 40 else 0
        images = (1 - share) * people[person % 40] + share * people[rng.integers(40)]
        Path(folder, f"s{person + 1}").mkdir(parents=True)
        for number, image in enumerate(images, 1):
            Image.fromarray(varied(image, rng)).save(f"{folder}/s{person + 1}/{number}.pgm")


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
