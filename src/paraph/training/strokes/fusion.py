"""Fit the few levels against which the evidence is weighed."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paraph.methods.strokes.evidence import Evidence
from paraph.methods.strokes.fusion import Fusion, count_terms, resemblance
from paraph.training.calibration import contest, log_odds
from paraph.training.trials import Trial

FOREIGN_LEVEL = 0.25  # of the way from a usual stranger's resemblance to a usual genuine signature's


def fit_fusion(trials: Sequence[Trial[Evidence]]) -> Fusion:
    rivals = contest(trials)
    unlike = [trial for trial in trials if trial.kind == "random"] or [t for t in rivals if t.kind != "genuine"]
    stranger = np.median([trial.measure.likeness for trial in unlike], axis=0)
    signer = np.median([trial.measure.own for trial in rivals if trial.references > 1], axis=0)
    genuine = [trial for trial in rivals if trial.kind == "genuine"]
    low, high = (np.median([resemblance(trial.measure) for trial in group]) for group in (unlike, genuine))
    fusion = Fusion(stranger, signer, par=np.zeros(3), foreign=np.array([low + FOREIGN_LEVEL * (high - low)]))

    counts, pars = sorted({trial.references for trial in rivals}), []
    for count in counts:
        group = [trial for trial in rivals if trial.references == count]
        slope, offset = log_odds(group, np.array([fusion.standing(trial.measure) for trial in group]))
        pars.append(-offset / slope)
    return replace(fusion, par=np.linalg.lstsq(np.array(list(map(count_terms, counts)), float), np.array(pars))[0])
