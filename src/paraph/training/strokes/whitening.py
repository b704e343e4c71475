"""Learn which differences of line quality say little: those from pen to pen, and from scan to scan."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from paraph.evaluation.inks import Signer
from paraph.methods.strokes.line_quality import Whitening, line_histograms
from paraph.methods.strokes.outline import trace_outline
from paraph.progress import track
from paraph.training.degrade import as_bitonal_scan, as_fax, with_other_pen

AXES = 360
REGULARISATION = 0.3  # of the mean variance within a signer
# A forger shares the broad style, the script and the scanner, so these are shrunk a little too.
STYLE_SHARE, CORPUS_SHARE = 0.5, 0.1
SAMPLES_A_SIGNER = 12
ENOUGH_SAMPLES, ENOUGH_SIGNERS = 1000, 30


def fit_whitening(corpora: Sequence[Sequence[Signer]], seed: int) -> Whitening:
    """Corpora count alike, but for those too small to show their variation."""
    rng, means, within, between = np.random.default_rng(seed), [], [], []
    for corpus in corpora:
        groups = [_histograms(signer, rng) for signer in track(corpus, "Line quality") if len(signer.genuine) > 1]
        if groups:
            centres = np.array([group.mean(axis=0) for group in groups])
            means.append(centres.mean(axis=0))
            deviations = np.concatenate([group - centre for group, centre in zip(groups, centres, strict=True)])
            within.append(_covariance(deviations, ENOUGH_SAMPLES))
            between.append(_covariance(centres - means[-1], ENOUGH_SIGNERS))
    noise, mean = np.mean(within, axis=0), np.mean(means, axis=0)
    common = STYLE_SHARE * np.mean(between, axis=0) + CORPUS_SHARE * _covariance(np.array(means) - mean, 1)
    variances, axes = np.linalg.eigh(noise + common)
    floor = REGULARISATION * noise.diagonal().mean()
    shrink = 1 - (variances[-AXES] + floor) / (variances[-AXES:] + floor)
    return Whitening(mean, np.ascontiguousarray(axes[:, -AXES:]), shrink)


def _covariance(deviations: np.ndarray, enough: int) -> np.ndarray:
    return deviations.T @ deviations / max(len(deviations), enough)


def _histograms(signer: Signer, rng: np.random.Generator) -> np.ndarray:
    inks = signer.genuine[:SAMPLES_A_SIGNER]
    for ink in inks[:]:
        pixels = ink.pixels
        if rng.random() < 0.6:
            pixels = with_other_pen(pixels, rng.uniform(-2, 2.5))
        if (chance := rng.random()) < 0.2:
            pixels = as_fax(pixels, rng)
        elif chance < 0.65:
            pixels = as_bitonal_scan(pixels, rng, skew=rng.uniform(-6, 6))
        inks.append(replace(ink, pixels=pixels))
    return np.array([line_histograms(trace_outline(ink)) for ink in inks])
