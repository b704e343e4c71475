import pytest

from paraph.evaluation.corpus import read_corpus
from paraph.evaluation.inks import load_signers
from paraph.training.graphometric import fit
from paraph.training.job import Job


@pytest.fixture(scope="session")
def inked_signers(generated):
    return load_signers(read_corpus(generated))


@pytest.fixture(scope="session")
def pool_folder(inked_signers, tmp_path_factory):
    """Weights trained on the first six generated signers."""
    folder = tmp_path_factory.mktemp("graphometric")
    fit(Job([inked_signers[:6]], [], folder, options={"folds": "2", "generations": "5", "fitness": "error"}))
    return folder
