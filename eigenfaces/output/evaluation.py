"""An evaluation as text, CSV and JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from eigenfaces.datasets.faces import FaceSet
from eigenfaces.experiments.evaluation import Evaluation, Score
from eigenfaces.output import conditions
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import counted, facts, table

_ROWS_ON_A_SCREEN = 20


def evaluation_printout(
    evaluation: Evaluation, faces: FaceSet, test_faces: FaceSet | None, model_path: Path | None
) -> Printout:
    records = [_record(score) for score in evaluation.scores]
    document = {
        "dataset": conditions.dataset_record(faces),
        "test_dataset": conditions.dataset_record(test_faces) if test_faces else None,
        "settings": asdict(evaluation.settings) | {"model": model_path and str(model_path)},
        "train_images": evaluation.n_train,
        "duplicates_across_split": evaluation.n_duplicates,
        "left_out": {
            "trained_on": evaluation.left_out_trained,
            "unknown_people": evaluation.left_out_strangers,
        },
        "best_on_test_set": _record(evaluation.best),
        "results": records,
    }
    heading = _heading(evaluation, faces, test_faces, model_path)
    return Printout([heading, *_sweep(evaluation)], records, document)


def caveats(evaluation: Evaluation) -> dict[str, str]:
    """What must be said wherever the rates are given."""
    left_out = {
        "that the model was trained on": evaluation.left_out_trained,
        "of people it does not know": evaluation.left_out_strangers,
    }
    lines = {}
    if any(left_out.values()):
        parts = [f"{counted(count, 'image')} {why}" for why, count in left_out.items() if count]
        lines["Left out"] = ", and ".join(parts)
    if evaluation.n_duplicates:
        copies = counted(evaluation.n_duplicates, "test image")
        lines["Duplicates"] = f"{copies} identical to a training image, which flatters the rate"
    return lines


def _record(score: Score) -> dict[str, object]:
    return {
        "dims": score.dims,
        "correct": score.correct,
        "total": score.total,
        "rate": score.rate,
        "energy": score.energy,
    }


def _heading(
    evaluation: Evaluation, faces: FaceSet, test_faces: FaceSet | None, model_path: Path | None
) -> list[str]:
    n_train, n_test = evaluation.n_train, evaluation.best.total
    lines = {"Data": conditions.dataset_text(faces)}
    if test_faces:
        lines["Test data"] = conditions.dataset_text(test_faces)
    if model_path:
        lines["Protocol"] = f"{model_path}, which holds {n_train} images, tested on {n_test} others"
    else:
        training = conditions.training_images_text(evaluation.settings)
        rest = "the test data" if test_faces else "the rest"
        lines["Protocol"] = f"train on {training} ({n_train}), test on {rest} ({n_test})"
    basis = conditions.basis_text(evaluation.settings)
    lines["Method"] = f"{basis}; nearest neighbour by squared distance"
    return facts(lines | caveats(evaluation))


def _sweep(evaluation: Evaluation) -> list[list[str]]:
    scores = evaluation.scores
    best = evaluation.best if len(scores) > 1 else None
    stride = _stride(len(scores))
    # Start where the rows shown get round numbers of dims.
    start = next((row for row in range(stride) if scores[row].dims % stride == 0), 0)
    shown = [s for row, s in enumerate(scores) if row % stride == start or s is best]

    notes = []
    if stride > 1:
        notes.append(
            f"Showing every {stride}th row and the best, {len(shown)} of {len(scores)}. "
            "--format csv or json gives them all."
        )
    if best:
        notes.append("The best row was picked on the test set, so its rate is optimistic.")
    return [_table(shown, best), notes]


def _stride(n_rows: int) -> int:
    strides = (1, *(digit * 10**power for power in range(1, 5) for digit in (1, 2, 5)))
    return next(stride for stride in strides if n_rows <= stride * _ROWS_ON_A_SCREEN)


def _table(scores: Sequence[Score], best: Score | None) -> list[str]:
    rows = [
        [
            str(score.dims),
            f"{score.energy:.2%}",
            f"{score.correct} of {score.total}",
            f"{score.rate:.1%}",
            "best" if score is best else "",
        ]
        for score in scores
    ]
    return table(["dims", "energy", "right", "rate", ""], rows)
