"""The recognisers that judge a training set: ordinary good ones, with fixed settings."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from synthgen.evaluation.features import Features, hog, trajectory
from synthgen.samples import Ints, Kind


@dataclass(frozen=True)
class Judge:
    """`features` describes a batch of samples, and `classifier` makes a scikit-learn estimator."""

    features: Callable[[Any], Features]
    classifier: Callable[[], Any]

    def predict(self, train: Features, labels: Ints, test: Features) -> Ints:
        """Learn from `train`, and name the class of each row of `test`."""
        classifier = self.classifier()
        # One thread, so that sums and answers are the same however many cores there are.
        with _thread_pools().limit(limits=1), warnings.catch_warnings():
            # scikit-learn remarks on tiny training sets, which are the point here.
            warnings.simplefilter("ignore")
            guesses: Ints = classifier.fit(train, labels).predict(test)
        return guesses


@cache
def _thread_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def _linear_svm(cost: float) -> Any:
    from sklearn.svm import LinearSVC

    return LinearSVC(C=cost, dual=True, tol=0.3, random_state=0)


def _image_svm() -> Any:
    return _linear_svm(0.1)


def _stroke_svm() -> Any:
    return _linear_svm(1)


def _gaussian_kernel() -> Any:
    """Kernel ridge on up to 1,000 landmarks, so its cost grows only linearly with the samples."""
    from sklearn.kernel_approximation import Nystroem
    from sklearn.linear_model import RidgeClassifier
    from sklearn.pipeline import make_pipeline

    kernel = Nystroem(gamma=0.03, n_components=1000, random_state=0)
    return make_pipeline(kernel, RidgeClassifier(alpha=0.01))


def _nearest_neighbour() -> Any:
    from sklearn.neighbors import KNeighborsClassifier

    return KNeighborsClassifier(1, algorithm="brute")


JUDGES: dict[Kind, dict[str, Judge]] = {
    "images": {"svm": Judge(hog, _image_svm), "rbf": Judge(hog, _gaussian_kernel)},
    "strokes": {
        "svm": Judge(trajectory, _stroke_svm),
        "nearest": Judge(trajectory, _nearest_neighbour),
    },
}
