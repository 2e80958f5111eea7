"""The gain of `kl denoise`, with its defaults, beside scipy's Wiener filter.

Usage: python scripts/measure_denoising.py [CLEAN_SPEECH.wav]
"""

import sys

import numpy as np
import soundfile
from scipy.signal import wiener

import eigenfaces

WINDOWS = 3, 5, 7, 9, 15, 31


def print_row(title, originals, kind, sigma):
    rng = np.random.default_rng(0)
    gains, kept = [], []
    for clean in originals:
        noisy = clean + rng.normal(0, sigma, clean.shape)
        windows = [(1, window) if kind == "traces" else window for window in WINDOWS]
        results = [eigenfaces.denoise(noisy, kind).values, *(wiener(noisy, w) for w in windows)]
        gains.append([eigenfaces.gain_in_db(clean, noisy, result) for result in results])
        change = eigenfaces.denoise(clean, kind).values - clean
        kept.append(np.std(change) / np.std(clean))
    ours, *theirs = np.mean(gains, axis=0)
    print(f"| {title} | {ours:.1f} | {theirs[0]:.1f} | {max(theirs):.1f} | {np.mean(kept):.1%} |")


def main(speech_files):
    print("| Input | KL | Wiener, default | Wiener, best window | A clean input changes by |")
    print("|---|---|---|---|---|")
    print_row("400 ORL faces, sigma 20", eigenfaces.load_faces().images.astype(float), "image", 20)
    sines = sum(np.sin(2 * np.pi * hertz * np.arange(8000) / 8000) for hertz in (440, 1000, 1730))
    print_row("Three sines, 0 dB", [sines], "signal", sines.std())
    for path in speech_files:
        speech, _ = soundfile.read(path)
        print_row("Speech, 5 dB", [speech], "signal", speech.std() * 10 ** (-5 / 20))
    depth = (np.arange(300)[:, None] - 120) / 6
    reflector = (1 - 2 * depth**2) * np.exp(-(depth**2)) * np.ones(48)
    print_row("A flat reflector in 48 traces, 0 dB", [reflector], "traces", reflector.std())
    depth = (np.arange(300)[:, None] - 60 - 3 * np.arange(48)) / 6
    dipping = (1 - 2 * depth**2) * np.exp(-(depth**2))
    print_row("The same, dipping 3 samples a trace", [dipping], "traces", dipping.std())


if __name__ == "__main__":
    main(sys.argv[1:])
