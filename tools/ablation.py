"""Print what each part of the strokes method contributes: python tools/ablation.py CORPUS..."""

import sys
from pathlib import Path

import numpy as np

import paraph
from paraph.evaluation.corpus import read_corpus
from paraph.evaluation.inks import load_signers
from paraph.evaluation.metrics import equal_error
from paraph.methods.strokes.fusion import MIX
from paraph.training.trials import run_trials

method = paraph.Verifier().model.method


def standing(*parts, **changes):
    return lambda evidence: method.fusion.standing(evidence._replace(**changes), MIX * parts / (MIX @ parts))


PARTS = {
    "Cells alone": standing(1, 0, 0, pen_change=0),
    "Anchors alone": standing(0, 1, 0, pen_change=0),
    "Line quality alone": standing(0, 0, 1, pen_change=0),
    "Without the cells": standing(0, 1, 1),
    "Without the anchors": standing(1, 0, 1),
    "Without the line quality": standing(1, 1, 0),
    "Without the signer's own spread": standing(1, 1, 1, references=1),
    "Without the width of line": standing(1, 1, 1, pen_change=0),
    "Without the weighting by intricacy": standing(1, 1, 1),
    "Without the gist": method.fusion,
    "The whole method": lambda evidence: method.fusion(evidence) - method.fusion.penalty(evidence),
}


def evidence_of(scan, enrolled):
    return method.evidence(scan.features, enrolled)


def errors(corpus):
    signers = [load_signers(read_corpus(corpus))]
    trials = list(run_trials(method, signers, evidence_of, seed=0, poor_scans=False, counts=[5]))
    genuine, skilled = ([trial.measure for trial in trials if trial.kind == kind] for kind in ("genuine", "skilled"))
    return [equal_error(list(map(score, genuine)), list(map(score, skilled))) for score in PARTS.values()]


if __name__ == "__main__":
    for name, row in zip(PARTS, np.transpose([errors(Path(each)) for each in sys.argv[1:]]), strict=True):
        print(f"| {name} |", " | ".join(f"{100 * error:.1f}" for error in row), "|")
