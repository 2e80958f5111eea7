"""An evaluation as text, CSV and JSON."""

from collections.abc import Sequence
from dataclasses import asdict

from eigenfaces.datasets.faces import FaceSet
from eigenfaces.experiments.evaluation import Evaluation, Score
from eigenfaces.output import conditions
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import counted, facts, table

_ROWS_ON_A_SCREEN = 20


def evaluation_printout(
    evaluation: Evaluation, faces: FaceSet, model_name: str | None = None
) -> Printout:
    records = [_record(score) for score in evaluation.scores]
    document = {
        "dataset": conditions.dataset_record(faces),
        "settings": asdict(evaluation.settings) | {"model": model_name},
        "train_images": evaluation.n_train,
        "left_out": {
            "trained_on": evaluation.left_out_trained,
            "unknown_people": evaluation.left_out_strangers,
        },
        "best_on_test_set": _record(evaluation.best),
        "results": records,
    }
    heading = _heading(evaluation, faces, model_name)
    return Printout([heading, *_sweep(evaluation)], records, document)


def left_out_text(evaluation: Evaluation) -> str:
    text = f"{counted(evaluation.left_out_trained, 'image')} that the model was trained on"
    if evaluation.left_out_strangers:
        text += f", and {evaluation.left_out_strangers} of people it does not know"
    return text


def _record(score: Score) -> dict[str, object]:
    return {
        "dims": score.dims,
        "correct": score.correct,
        "total": score.total,
        "rate": score.rate,
        "energy": score.energy,
    }


def _heading(evaluation: Evaluation, faces: FaceSet, model_name: str | None) -> list[str]:
    n_train, n_test = evaluation.n_train, evaluation.best.total
    lines = {"Data": conditions.dataset_text(faces)}
    if model_name is None:
        training = conditions.training_images_text(evaluation.settings)
        lines["Protocol"] = f"train on {training} ({n_train}), test on the rest ({n_test})"
    else:
        lines["Protocol"] = f"{model_name}, trained on {n_train} images, tested on {n_test} others"
        lines["Left out"] = left_out_text(evaluation)
    basis = conditions.basis_text(evaluation.settings)
    return facts(lines | {"Method": f"{basis}; nearest neighbour by squared distance"})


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
