import paraph
from paraph.evaluation.corpus import read_corpus
from paraph.evaluation.inks import load_signers
from paraph.evaluation.metrics import equal_error
from paraph.methods.graphometric.weights import Weights
from paraph.model import SHIPPED


def test_the_model_is_small_and_holds_the_whole_pool():
    folder = SHIPPED / "graphometric"
    assert sum(path.stat().st_size for path in folder.iterdir()) < 6e6
    assert all(len(each.support) for each in Weights(folder).classifiers(range(64)))


def test_real_signers_are_told_apart(corpora):
    samples = [sample for sample in read_corpus(corpora / "hindi-test.csv") if sample.kind == "genuine"]
    names = sorted({sample.signer for sample in samples})[:6]
    signers = load_signers([each for name in names for each in [s for s in samples if s.signer == name][:9]])
    method = paraph.Verifier("graphometric").model.method
    features = [[method.describe(ink) for ink in signer.genuine] for signer in signers]
    scores = {True: [], False: []}
    for own in features:
        enrolled = method.enroll(own[:5])
        for other in features:
            scores[other is own] += [method.compare(each, enrolled).similarity for each in other[5:]]
    assert equal_error(scores[True], scores[False]) < 0.1
