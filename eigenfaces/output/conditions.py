"""Says what a result was computed from: the data, the split and the method."""

from eigenfaces.choices import first_count
from eigenfaces.datasets.faces import FaceSet
from eigenfaces.output.text import counted
from eigenfaces.recognition.settings import Settings


def dataset_record(faces: FaceSet) -> dict[str, object]:
    return {
        "source": faces.source,
        "people": len(faces.people),
        "images": len(faces),
        "width": faces.width,
        "height": faces.height,
    }


def dataset_text(faces: FaceSet) -> str:
    people = counted(len(faces.people), "person", "people")
    return (
        f"{faces.source}, {people}, {counted(len(faces), 'image')} of {faces.width}x{faces.height}"
    )


def training_images_text(settings: Settings) -> str:
    count = first_count(settings.split)
    return f"each person's first {counted(count, 'image')}" if count else "every image"


def basis_text(settings: Settings) -> str:
    skipped = f", first {counted(settings.skip, 'component')} skipped" if settings.skip else ""
    return f"eigenfaces, mean {'removed' if settings.center else 'kept in'}{skipped}"
