from collections import defaultdict

from paraph import UnusableImage
from paraph.evaluation.corpus import read_corpus
from paraph.evaluation.metrics import equal_error


def test_the_shipped_model_tells_cedar_forgeries_from_genuine_signatures(verifier, corpora):
    genuine, forged = [], []
    for signer in range(1, 56, 3):
        originals = [corpora / f"cedar/full_org/original_{signer}_{n}.jpg" for n in range(1, 25, 2)]
        forgeries = [corpora / f"cedar/full_forg/forgeries_{signer}_{n}.jpg" for n in range(1, 25, 3)]
        profile = verifier.enroll(originals[::2][:5])
        genuine += [verifier.verify(path, profile) for path in originals[1::2]]
        forged += [verifier.verify(path, profile) for path in forgeries]
    assert equal_error([each.score for each in genuine], [each.score for each in forged]) < 0.1
    assert sum(each.decision == "accept" for each in forged) <= 0.025 * len(forged)
    assert sum(each.decision == "reject" for each in genuine) <= 0.025 * len(genuine)


def test_the_shipped_model_tells_signers_apart_on_business_letters(verifier, corpora):
    signers, unusable = defaultdict(list), 0
    for sample in read_corpus(corpora / "letters-test.csv"):
        try:
            signers[sample.signer].append(verifier.extract(sample.path))
        except UnusableImage:
            unusable += 1
    assert unusable <= 0.02 * (unusable + sum(map(len, signers.values())))
    genuine, strangers = [], []
    for signer, templates in signers.items():
        if len(templates) > 3:
            profile = verifier.enroll(templates[:3])
            genuine += [verifier.verify(each, profile).score for each in templates[3:]]
            strangers += [verifier.verify(signers[other][0], profile).score for other in signers if other != signer]
    assert equal_error(genuine, strangers) < 0.05


def test_every_signature_cut_from_a_business_letter_is_usable(verifier, corpora):
    assert all(verifier.extract(sample.path).ink.pixels.any() for sample in read_corpus(corpora / "letters-test.csv"))
