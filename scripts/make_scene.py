"""Writes six correlated 8-bit bands of any size, for timing `kl bands`.

Usage: python scripts/make_scene.py FOLDER WIDTH HEIGHT
"""

import sys
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image

folder, size = Path(sys.argv[1]), (int(sys.argv[2]), int(sys.argv[3]))
folder.mkdir()
rng = np.random.default_rng(0)
ground = rng.normal(size=(3, size[1] // 16, size[0] // 16))
for number, mixing in enumerate(rng.normal(size=(6, 3)) * [20, 8, 3], 1):
    smooth = Image.fromarray(np.tensordot(mixing, ground, 1).astype(np.float32)).resize(size)
    band = 120 + np.asarray(smooth) + rng.standard_normal(size[::-1], np.float32)
    tifffile.imwrite(folder / f"B{number}.tif", band.clip(0, 255).astype(np.uint8))
