"""The job of `kl bands` with scikit-learn: the same TIFFs, and pictures of the same size.

Usage: sklearn_bands.py OUTPUT_FOLDER BAND...
"""

import sys
import zlib
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from sklearn.decomposition import PCA

folder = Path(sys.argv[1])
folder.mkdir(exist_ok=True)
bands = np.array([tifffile.imread(path) for path in sys.argv[2:]], np.float32)
pca = PCA(svd_solver="covariance_eigh", copy=False)
components = pca.fit_transform(bands.reshape(len(bands), -1).T).T.reshape(bands.shape)

stride = -(-max(bands.shape[1:]) // 2000)
pictures = []
for number, values in enumerate(components, 1):
    tifffile.imwrite(folder / f"component-{number}.tif", np.ascontiguousarray(values))
    small = values[::stride, ::stride]
    low, high = np.percentile(small[::4, ::5], [0.5, 99.5])
    pictures.append(((small - low) * (255 / (high - low))).clip(0, 255).astype(np.uint8))
    Image.fromarray(pictures[-1]).save(folder / f"component-{number}.png", compress_type=zlib.Z_RLE)
Image.fromarray(np.dstack(pictures[:3])).save(folder / "composite.png", compress_type=zlib.Z_RLE)
print(*pca.explained_variance_)
