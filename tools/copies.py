"""How many copies are missed and how many fresh signatures are called one: python tools/copies.py MANIFEST ...

Each signer has five references. `--fit` also prints weights for paraph/decision/copies/evidence.py.
"""

import argparse
from collections import defaultdict
from pathlib import Path
from unittest import mock

import numpy as np
from sklearn.linear_model import LogisticRegression

from paraph.decision.copies import evidence, find_copy
from paraph.errors import UnusableImage
from paraph.evaluation.corpus import genuine_by_signer, read_corpus
from paraph.ink.centre_line import CentreLine
from paraph.ink.find import find_ink
from paraph.synthesis.copying import TRICKS, rescanned, spliced

REFERENCES, FRESH = 5, 15


def questions(inks, rng):
    """(kind, pixels) for a signer's fresh signatures, and for a copy by each trick."""
    greys = [np.pad(255 - ink.pixels, 20, constant_values=255) for ink in inks]
    yield from (("fresh", rescanned(grey, rng) if rng.random() < 0.5 else grey) for grey in greys[REFERENCES:])
    yield from ((name, rescanned(trick(greys[rng.integers(REFERENCES)], rng), rng)) for name, trick in TRICKS.items())
    yield "spliced", rescanned(spliced(*greys[:2], rng), rng)


def usable_ink(image):
    try:
        return find_ink(image)
    except UnusableImage:
        return None


def signers(manifest, count):
    for samples in [each for each in genuine_by_signer(read_corpus(manifest)) if len(each) >= 2 * REFERENCES][:count]:
        yield list(filter(None, (usable_ink(sample.path) for sample in samples[: REFERENCES + FRESH])))


def fit(name, fresh, copies):
    labels = [0] * len(fresh) + [1] * len(copies)
    model = LogisticRegression(C=100, max_iter=1000, class_weight={0: 4, 1: 1})
    model.fit([row[:-1] for row in fresh + copies], labels)
    print(name, np.append(model.coef_, model.intercept_).round(1).tolist())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("manifests", nargs="+", type=Path)
    parser.add_argument("--signers", type=int, default=50, help="of each manifest")
    parser.add_argument("--fit", action="store_true")
    options, rng = parser.parse_args(), np.random.default_rng(0)
    named, suspects = defaultdict(list), defaultdict(list)
    for inks in (each for manifest in options.manifests for each in signers(manifest, options.signers)):
        references = [CentreLine.of(ink) for ink in inks[:REFERENCES]]
        for kind, grey in questions(inks, rng):
            if ink := usable_ink(grey):
                with mock.patch.object(evidence, "measure", wraps=evidence.measure) as measure:
                    named[kind].append(find_copy(CentreLine.of(ink), references) is not None)
                suspects[kind] += [evidence.measure(*call.args) for call in measure.mock_calls if options.fit]
    for kind, found in named.items():
        print(f"{kind:18}{np.mean(found):7.1%} of {len(found)} called a copy")
    if options.fit:
        wholes, parts = map(list, zip(*suspects["fresh"], strict=True))
        fit("Whole", wholes, [whole for name in TRICKS for whole, _ in suspects[name]])
        fit("Part", parts, [part for _, part in suspects["spliced"]])


if __name__ == "__main__":
    main()
