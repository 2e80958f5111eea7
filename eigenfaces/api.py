"""The names that `import eigenfaces` offers."""

from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.loading import load_faces
from eigenfaces.errors import DataError, EigenfacesError, UsageError
from eigenfaces.experiments.evaluation import Evaluation, Score, evaluate, evaluate_model
from eigenfaces.experiments.training import train
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.model_file import load_model, save_model

__all__ = [
    "DataError",
    "EigenfacesError",
    "Evaluation",
    "FaceSet",
    "Model",
    "Score",
    "UsageError",
    "evaluate",
    "evaluate_model",
    "load_faces",
    "load_model",
    "save_model",
    "train",
]
