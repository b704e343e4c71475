"""Train the 64 support vector machines."""

from itertools import product

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.svm import SVC

from paraph.evaluation.metrics import auc
from paraph.methods.graphometric.classifier import Classifier
from paraph.methods.graphometric.features import PARTS
from paraph.progress import track
from paraph.training.graphometric.pairs import Pairs

FOLDS = 10
GAMMAS = (0.125, 0.5, 2.0)  # over the mean squared distance between pairs
PENALTIES = (0.5, 4.0)
# Against random forgeries a machine grows so sure that skilled forgeries and genuine signatures would
# both get a probability of 1. Dividing the log odds keeps them apart for the sum rule.
TEMPERATURE = 4.0


def train_pool(pairs: Pairs, folds: int = FOLDS) -> list[Classifier]:
    """A signer's own pairs share images, so they stay in one fold."""
    fold = pairs.owner % folds
    with sklearn.config_context(assume_finite=True, skip_parameter_validation=True):
        return [_train(number, pairs, fold) for number in track(range(len(PARTS)), "Training the SVMs")]


def _train(number: int, pairs: Pairs, fold: NDArray[np.intp]) -> Classifier:
    vectors, same = pairs.dissimilarities[:, PARTS[number]], pairs.same
    squared = euclidean_distances(vectors.astype(np.float64), squared=True)
    kernels = {gamma: np.exp(-gamma * squared) for gamma in np.divide(GAMMAS, squared.mean() or 1).tolist()}
    unseen = {
        (gamma, penalty): _cross_validate(kernels[gamma], same, fold, penalty)
        for gamma, penalty in product(kernels, PENALTIES)
    }
    gamma, penalty = best = max(unseen, key=lambda each: auc(unseen[each][same], unseen[each][~same]))

    platt = LogisticRegression().fit(unseen[best][:, None], same)
    slope, offset = platt.coef_[0, 0] / TEMPERATURE, platt.intercept_[0] / TEMPERATURE
    weights, bias = _fit(kernels[gamma], same, penalty)
    support = weights != 0
    return Classifier(
        number, vectors[support], (slope * weights[support]).astype(np.float32), float(slope * bias + offset), gamma
    )


def _cross_validate(
    kernel: NDArray[np.float64], same: NDArray[np.bool_], fold: NDArray[np.intp], penalty: float
) -> NDArray[np.float64]:
    """Each pair's margin under a machine that was trained without its fold."""
    margins = np.empty(len(same))
    for held in np.unique(fold):
        seen = fold != held
        columns = kernel.compress(seen, axis=1)
        weights, bias = _fit(columns[seen], same[seen], penalty)
        margins[~seen] = columns[~seen] @ weights + bias
    return margins


def _fit(kernel: NDArray[np.float64], same: NDArray[np.bool_], penalty: float) -> tuple[NDArray[np.float64], float]:
    machine = SVC(kernel="precomputed", C=penalty, random_state=0).fit(kernel, same)
    weights = np.zeros(len(same))
    weights[machine.support_] = machine.dual_coef_[0]
    return weights, machine.intercept_[0]
