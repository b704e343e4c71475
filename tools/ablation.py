"""Print what each part of the strokes method contributes: python tools/ablation.py CORPUS..."""

import sys
from pathlib import Path

import numpy as np

import paraph
from paraph.evaluation.corpus import read_corpus
from paraph.evaluation.inks import load_signers
from paraph.evaluation.metrics import equal_error
from paraph.methods.strokes.fusion import margins
from paraph.training.trials import run_trials

method = paraph.Verifier().model.method
mix = method.fusion.mix
PARTS = {
    "Shape alone": lambda evidence: margins(evidence)[0],
    "Habits alone": lambda evidence: margins(evidence)[1],
    "Line quality alone": lambda evidence: margins(evidence)[2],
    "Shape and habits": lambda evidence: mix[:2] @ margins(evidence)[:2],
    "All three, without the signer's own spread": lambda evidence: mix @ evidence.likeness,
    "All three, without the width of line": lambda evidence: mix @ margins(evidence._replace(pen_change=0)),
    "All three": lambda evidence: mix @ margins(evidence),
    "The whole method": method.fusion,
}


def errors(corpus):
    signers = [load_signers(read_corpus(corpus))]
    trials = list(run_trials(method, signers, method.evidence, seed=0, poor_scans=False, counts=[5]))
    genuine, skilled = ([trial.measure for trial in trials if trial.kind == kind] for kind in ("genuine", "skilled"))
    return [equal_error(list(map(score, genuine)), list(map(score, skilled))) for score in PARTS.values()]


if __name__ == "__main__":
    for name, row in zip(PARTS, np.transpose([errors(Path(each)) for each in sys.argv[1:]]), strict=True):
        print(f"| {name} |", " | ".join(f"{100 * error:.1f}" for error in row), "|")
