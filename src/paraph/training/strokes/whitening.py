"""Learn how one signer's line quality varies, from pen to pen and scan to scan."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paraph.evaluation.inks import Signer
from paraph.methods.strokes.line_quality import Whitening, line_histograms
from paraph.methods.strokes.outline import trace_outline
from paraph.progress import track
from paraph.training.degrade import as_bitonal_scan, with_other_pen

AXES = 360
REGULARISATION = 0.4  # of the mean variance
SAMPLES_A_SIGNER = 12
ENOUGH_SAMPLES = 1000


def fit_whitening(corpora: Sequence[Sequence[Signer]], seed: int) -> Whitening:
    """Corpora count alike, but for those too small to show their variation."""
    rng, means, covariances = np.random.default_rng(seed), [], []
    for corpus in corpora:
        groups = [_histograms(signer, rng) for signer in track(corpus, "Line quality") if len(signer.genuine) > 1]
        if groups:
            deviations = np.concatenate([group - group.mean(axis=0) for group in groups])
            covariances.append(deviations.T @ deviations / max(len(deviations), ENOUGH_SAMPLES))
            means.append(np.concatenate(groups).mean(axis=0))
    variances, axes = np.linalg.eigh(np.mean(covariances, axis=0))
    floor = REGULARISATION * variances.mean()
    shrink = 1 - (variances[-AXES] + floor) / (variances[-AXES:] + floor)
    return Whitening(np.mean(means, axis=0), np.ascontiguousarray(axes[:, -AXES:]), shrink)


def _histograms(signer: Signer, rng: np.random.Generator) -> np.ndarray:
    inks = signer.genuine[:SAMPLES_A_SIGNER]
    for ink in inks[:]:
        pixels = ink.pixels
        if rng.random() < 0.6:
            pixels = with_other_pen(pixels, rng.uniform(-2, 2.5))
        if rng.random() < 0.55:
            pixels = as_bitonal_scan(pixels, rng, skew=rng.uniform(-6, 6))
        inks.append(replace(ink, pixels=pixels))
    return np.array([line_histograms(trace_outline(ink)) for ink in inks])
