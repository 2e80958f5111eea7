"""Times `train` and `evaluate` on very many images, and on very large ones.

Usage: python scripts/measure_scale.py      (Linux or macOS; needs 3 GB of disk)
"""

import tempfile
from pathlib import Path

from processes import prepare, run_python

SETS = [
    (5_000, "92x112"),
    (20_000, "92x112"),
    (100_000, "92x112"),
    (400, "316x316"),
    (400, "1000x1000"),
]
COMMANDS = ["evaluate", "train", "train --split all"]

prepare("numpy", "scipy", "pillow")
print(f"| Images | {' | '.join(f'`{command}`' for command in COMMANDS)} |\n|---|--:|--:|--:|")
for n_images, size in SETS:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        run_python(Path(__file__).with_name("make_faces.py"), folder / "faces", str(n_images), size)
        runs = [
            run_python("-m", "eigenfaces", *command.split(), "--data", "faces", folder=folder)
            for command in COMMANDS
        ]
    cells = " | ".join(f"{run.seconds:.1f} s, {run.mebibytes:,.0f} MiB" for run in runs)
    print(f"| {n_images:,} of {size} | {cells} |", flush=True)
