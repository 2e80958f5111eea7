"""The whole chain as one scikit-learn classifier."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import numpy as np

from eigenfaces.conventions import ClassifierMixin, not_fitted
from eigenfaces.errors import DataError
from eigenfaces.estimator import Layout
from eigenfaces.experiments.tuning import tuned_fit
from eigenfaces.features.pixels import as_images
from eigenfaces.recipe import resolve

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Self

    from eigenfaces.arrays import Floats, Samples
    from eigenfaces.choices import Counts, Energy


class Recogniser(ClassifierMixin):
    """Names the person in each of some images, or feature vectors, shaped as for a `FaceSet`.

    predict(images) = classifier.predict(method.transform(features.transform(images))[:, :dims])

    Parameters
    ----------
    features, method, classifier : name, class or estimator, optional
        A name as on the command line, or anything with `fit`, and `transform` or `predict`. The
        defaults are the textbook's: pixels, eigenfaces and the nearest neighbour.
    preset : str, optional
        A choice of all three. Whatever is given beside it wins.
    kernel, skip, center : optional
        Parameters of the method.
    normalize : bool, optional
        Whether to scale each row of features to unit length.
    metric, neighbors : optional
        Parameters of the classifier.
    set : dict, optional
        Any parameter of a step, as "NAME", or as "method.NAME" where two steps share the name.
    tune : dict, optional
        Values of parameters, to choose among by cross-validation in the training images.
    dims, energy : optional
        How many components to keep. Of a sweep such as "10..100", it keeps the largest. With
        "auto", it chooses from the default sweep by cross-validation in the training images.

    Attributes
    ----------
    features_, method_, classifier_ : the fitted steps
    dims_ : int
    tuned_ : the values that were chosen
    classes_ : the sorted labels

    Examples
    --------
    >>> import eigenfaces
    >>> faces, trains = eigenfaces.load_faces(), np.arange(400) % 10 < 5
    >>> recogniser = Recogniser(dims=40).fit(faces.images[trains], faces.labels[trains])
    >>> recogniser.score(faces.images[~trains], faces.labels[~trains])
    0.885
    """

    def __init__(
        self,
        *,
        features: object = None,
        method: object = None,
        classifier: object = None,
        preset: str | None = None,
        kernel: str | None = None,
        skip: int | None = None,
        center: bool | None = None,
        normalize: bool | None = None,
        metric: str | None = None,
        neighbors: int | None = None,
        set: Mapping[str, Any] | None = None,
        tune: Mapping[str, Any] | None = None,
        dims: Counts | None = None,
        energy: Energy | None = None,
    ) -> None:
        self.features = features
        self.method = method
        self.classifier = classifier
        self.preset = preset
        self.kernel = kernel
        self.skip = skip
        self.center = center
        self.normalize = normalize
        self.metric = metric
        self.neighbors = neighbors
        self.set = set
        self.tune = tune
        self.dims = dims
        self.energy = energy

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        images = np.asarray(X)
        self.classes_, people = self._classes(y, len(images))
        self.image_shape_ = images.shape[1:]
        chain = resolve(self.get_params(deep=False), Layout.of(as_images(images)[0]))
        self.fit_ = tuned_fit(chain, images, people)
        self.features_, self.method_, self.classifier_ = self.fit_.own_steps.values()
        self.dims_, self.tuned_ = self.fit_.dims, self.fit_.tuned or {}
        return self

    def project(self, X: ArrayLike) -> Samples:
        """Return the images' kept components."""
        if not hasattr(self, "fit_"):
            raise not_fitted(self)
        images = np.asarray(X)
        if images.shape[1:] != self.image_shape_:
            sizes = (
                "x".join(map(str, shape[::-1])) for shape in (self.image_shape_, images.shape[1:])
            )
            raise DataError(
                "It was fitted to images of {}, and these are {}. Resize them.".format(*sizes)
            )
        return self.fit_.project(images)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        probes = self.project(X)
        return np.asarray(self.classes_[self.fit_.classifier.predict(probes)])

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return the classifier's score for each of `classes_`, highest for the one named."""
        probes = self.project(X)
        return self.fit_.classifier.decision_function(probes)
