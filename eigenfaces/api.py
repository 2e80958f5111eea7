"""The names that `import eigenfaces` offers."""

from eigenfaces.datasets.faces import FaceSet
from eigenfaces.datasets.loading import load_faces
from eigenfaces.datasets.photos import load_photos
from eigenfaces.errors import DataError, EigenfacesError, UsageError
from eigenfaces.experiments.analysis import Analysis, analyze
from eigenfaces.experiments.comparison import compare
from eigenfaces.experiments.evaluation import Evaluation, Score, evaluate, evaluate_model
from eigenfaces.experiments.training import train
from eigenfaces.recognition.enrolment import enroll, remove_person
from eigenfaces.recognition.identification import Identification, identify
from eigenfaces.recognition.model import Model
from eigenfaces.recognition.model_file import load_model, save_model
from eigenfaces.recognition.reconstruction import Reconstruction, reconstruct

__all__ = [
    "Analysis",
    "DataError",
    "EigenfacesError",
    "Evaluation",
    "FaceSet",
    "Identification",
    "Model",
    "Reconstruction",
    "Score",
    "UsageError",
    "analyze",
    "compare",
    "enroll",
    "evaluate",
    "evaluate_model",
    "identify",
    "load_faces",
    "load_model",
    "load_photos",
    "reconstruct",
    "remove_person",
    "save_model",
    "train",
]
