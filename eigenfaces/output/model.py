"""What a model has learned, as text, CSV and JSON."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from eigenfaces import kl
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.output import conditions
from eigenfaces.output.formats import Printout
from eigenfaces.output.text import counted, facts
from eigenfaces.recognition.model import Model


def training_printout(
    model: Model, faces: FaceSet, files: Sequence[Path], next_commands: Sequence[str]
) -> Printout:
    n_held_out = len(faces) - len(model.gallery)
    lines = {
        "Data": conditions.dataset_text(faces),
        "Trained on": f"{conditions.training_images_text(model.settings)} ({len(model.gallery)})",
        "Held out": f"{counted(n_held_out, 'image')}, to test on; --split all trains on them too"
        if n_held_out
        else "no images",
        "Method": conditions.basis_text(model.settings),
        "Kept": _kept_text(model),
        "Eigenvalues": _eigenvalues_text(model),
        "Wrote": _files_text(files),
    }
    advice = ["Next:", *(f"  {command}" for command in next_commands)]
    document = {"dataset": conditions.dataset_record(faces), "held_out": n_held_out}
    return Printout([facts(lines), advice], _records(model), document | _document(model, files))


def basis_printout(model: Model, files: Sequence[Path]) -> Printout:
    lines = {
        "Trained on": conditions.dataset_text(model.gallery),
        "Method": conditions.basis_text(model.settings),
        "Drew": _kept_text(model),
        "Eigenvalues": _eigenvalues_text(model),
        "Wrote": _files_text(files),
    }
    return Printout([facts(lines)], _records(model), _document(model, files))


def _kept_text(model: Model) -> str:
    rank = len(model.transform.eigenvalues)
    return f"{model.dims} of {counted(rank, 'eigenface')}, {model.energy:.2%} of the energy"


def _eigenvalues_text(model: Model) -> str:
    largest = ", ".join(f"{eigenvalue:.8g}" for eigenvalue in model.eigenvalues[:3])
    return largest if model.dims <= 3 else f"{largest} .. {model.eigenvalues[-1]:.8g}"


def _files_text(files: Sequence[Path]) -> str:
    folders: dict[Path, list[Path]] = {}
    for path in files:
        folders.setdefault(path.parent, []).append(path)
    return ", ".join(
        str(paths[0]) if len(paths) == 1 else f"{len(paths)} files in {folder}"
        for folder, paths in folders.items()
    )


def _records(model: Model) -> list[dict[str, object]]:
    energies = kl.cumulative_energy(model.transform.eigenvalues, model.settings.skip)
    return [
        {"component": component, "eigenvalue": float(eigenvalue), "energy": float(energy)}
        for component, eigenvalue, energy in zip(
            model.components, model.eigenvalues, energies[: model.dims], strict=True
        )
    ]


def _document(model: Model, files: Sequence[Path]) -> dict[str, object]:
    return {
        "settings": asdict(model.settings),
        "train_images": len(model.gallery),
        "rank": len(model.transform.eigenvalues),
        "dims": model.dims,
        "energy": model.energy,
        "eigenvalues": model.eigenvalues.tolist(),
        "files": [str(path) for path in files],
    }
