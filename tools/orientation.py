"""Print what becomes of genuine signatures that are scanned askew or turned: python tools/orientation.py CORPUS..."""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image

import paraph
from paraph.evaluation.corpus import read_corpus

REFERENCES, QUESTIONED = 5, 3
verifier = paraph.Verifier()


def accepted(result):
    return result.decision == "accept"


def named(result):
    return result.reasons[0].code == "turned"


ROWS = {
    "Accepted, as scanned": ([0], accepted),
    "Accepted, 15 degrees askew": ([-15, 15], accepted),
    "Named `turned`, when sideways or upside down": ([90, 180, 270], named),
}


def shares(corpus):
    signers, outcomes = defaultdict(list), defaultdict(list)
    for sample in read_corpus(corpus):
        if sample.kind == "genuine":
            signers[sample.signer].append(sample.path)
    for paths in signers.values():
        np.random.default_rng(0).shuffle(paths)
        profile = verifier.enroll(paths[:REFERENCES])
        for image in (Image.open(path).convert("L") for path in paths[REFERENCES:][:QUESTIONED]):
            for row, (angles, holds) in ROWS.items():
                for angle in angles:
                    scan = image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=int(np.median(image)))
                    outcomes[row].append(holds(verifier.verify(scan, profile)))
    return [np.mean(outcomes[row]) for row in ROWS]


if __name__ == "__main__":
    for name, row in zip(ROWS, np.transpose([shares(Path(each)) for each in sys.argv[1:]]), strict=True):
        print(f"| {name} |", " | ".join(f"{100 * share:.0f}" for share in row), "|")
