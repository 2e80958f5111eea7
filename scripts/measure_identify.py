"""Measures what share of known faces `identify` names on ORL, and of strangers it lets in.

Usage: python scripts/measure_identify.py
"""

import numpy as np

import eigenfaces

IMAGES_TO_TRAIN = 6


def shares(faces, known_people, false_accept):
    """Return the share of unseen known faces named rightly, and of strangers' matched to anyone."""
    is_known = np.isin(faces.labels, known_people)
    model = eigenfaces.train(faces.select(is_known), split=f"first:{IMAGES_TO_TRAIN}")
    results = eigenfaces.identify(model, faces, false_accept=false_accept)
    matched = np.array([result.verdict == "match" for result in results])
    right = np.array([result.nearest for result in results]) == faces.labels
    unseen = ~np.isin(faces.names, model.gallery.names)
    return (matched & right)[is_known & unseen].mean(), matched[~is_known].mean()


def main():
    faces = eigenfaces.load_faces()
    rng = np.random.default_rng(0)
    trials = {"32, five blocks": [np.roll(faces.people, -8 * block)[8:] for block in range(5)]}
    for size in 32, 10, 3:
        trials[f"{size}, 40 draws"] = [rng.permutation(faces.people)[:size] for _ in range(40)]

    print("people known     ceiling  known named  strangers let in  in the worst gallery")
    for name, galleries in trials.items():
        for ceiling in (0.01, 0.05, 0.2) if name == "32, 40 draws" else (0.05,):
            named, let_in = np.transpose([shares(faces, people, ceiling) for people in galleries])
            print(
                f"{name:16}{ceiling:8.0%}{named.mean():13.1%}{let_in.mean():18.1%}{let_in.max():22.1%}"
            )


if __name__ == "__main__":
    main()
