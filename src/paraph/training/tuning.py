"""Tune a model's policy to a user's own signers and scanner."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtri

from paraph.decision.calibration import PERCENTILES, RATES, Calibration, Level
from paraph.decision.policy import Policy
from paraph.errors import ParaphError
from paraph.evaluation.corpus import read_corpora
from paraph.evaluation.inks import Signer, load_signers
from paraph.model import Model, copy_extractor, image_digest, seal_model, weight_files
from paraph.training.build import check_unused
from paraph.training.calibration import rounded, stranger_thresholds, upper_thresholds
from paraph.training.trials import Trial, run_trials, similarity_of

DOUBT = 0.05  # statements hold with 95% confidence
INDEPENDENT_PER_SIGNER = 10  # one signer's images err together, so more of them add little
LEAST_SIGNERS = 5
LEAST_TRIALS = 30


@dataclass(frozen=True)
class Shares:
    """What the default policy does with the sample's signatures of one kind. Trials repeat images."""

    references: int
    kind: str
    accepted_before: float
    accepted: float
    rejected_before: float
    rejected: float


@dataclass(frozen=True)
class Tuning:
    """The sample, and the lowest rates that it can vouch for; None without images of that kind."""

    signers: int
    genuine: int
    skilled: int
    unusable: int
    lowest_false_accept: float | None
    lowest_false_reject: float | None
    shares: tuple[Shares, ...]


def tune_model(base: Model, sources: Sequence[Path], folder: Path, *, seed: int = 0) -> Tuning:
    """Write `base` to `folder` with thresholds from the signatures in `sources`. Scores stay as they were."""
    check_unused(folder)
    samples = read_corpora(sources)
    signers = load_signers(samples, model=base.folder)
    usable = [signer for signer in signers if len(signer.genuine) > 1]
    if len(usable) < LEAST_SIGNERS:
        raise ParaphError(
            f"Calibration needs {LEAST_SIGNERS} or more signers with two usable genuine signatures each, "
            f"and this corpus has {len(usable)}."
        )
    trials = list(run_trials(base.method, [usable], similarity_of(base.method), seed=seed, poor_scans=False))
    levels, shares = [], []
    for level in base.calibration.levels:
        scores = _scores(level, trials)
        levels.append(_tuned(level, scores, [each for each in usable if len(each.genuine) > level.references]))
        shares += [_shares(level, levels[-1], kind, each) for kind, each in scores.items()]

    folder.mkdir(parents=True, exist_ok=True)
    for path in weight_files(base.folder):
        shutil.copyfile(path, folder / path.name)
    copy_extractor(base.folder, folder)
    seen = [*base.seen_images().tolist(), *(image_digest(sample.path) for sample in samples)]
    origin = base.card["origin"] | {"calibrated_on": [source.stem for source in sources]}
    seal_model(folder, base.name, Calibration(tuple(levels)), seen, origin)
    return Tuning(
        signers=len(usable),
        genuine=sum(len(signer.genuine) for signer in usable),
        skilled=sum(len(signer.skilled) for signer in usable),
        unusable=sum(len(signer.unusable) for signer in signers),
        lowest_false_accept=_lowest_rate(_independent(usable, "skilled")),
        lowest_false_reject=_lowest_rate(_independent(usable, "genuine")),
        shares=tuple(shares),
    )


def _scores(level: Level, trials: Sequence[Trial[float]]) -> dict[str, NDArray[np.float64]]:
    by_kind: dict[str, list[float]] = {}
    for trial in (trial for trial in trials if trial.references == level.references):
        by_kind.setdefault(trial.kind, []).append(level.score(trial.measure))
    return {kind: np.array(scores) for kind, scores in by_kind.items() if len(scores) >= LEAST_TRIALS}


def _tuned(level: Level, scores: dict[str, NDArray[np.float64]], signers: Sequence[Signer]) -> Level:
    accept_at = np.array(level.accept_at)
    if "genuine" in scores:
        reject_at = -_thresholds(-scores["genuine"], _independent(signers, "genuine"), -np.array(level.reject_at))
        level = replace(level, reject_at=rounded(reject_at), genuine=_percentiles(scores["genuine"]))
    if "skilled" in scores:
        accept_at = _thresholds(scores["skilled"], _independent(signers, "skilled"), accept_at)
        level = replace(level, forged=_percentiles(scores["skilled"]))
    # Easier forgeries say nothing of skilled ones, so they may only tighten the policy.
    for kind, thresholds in ("simple", upper_thresholds), ("random", stranger_thresholds):
        if kind in scores:
            accept_at = np.maximum(accept_at, thresholds(scores[kind]))
    return replace(level, accept_at=rounded(accept_at))


def _thresholds(scores: NDArray[np.float64], count: int, before: NDArray[np.float64]) -> NDArray[np.float64]:
    """Loosen a threshold only as far as `count` independent images prove safe; tighten it on any sign."""
    rates, errors = np.array(RATES), np.arange(count)
    # The most errors among `count` that would still put the true rate below each of `rates`.
    allowed = np.searchsorted(bdtri(errors, count, DOUBT), rates, "right") - 1
    proven = np.where(allowed < 0, np.inf, np.quantile(scores, 1 - np.maximum(allowed, 0) / count) + 1e-3)
    return np.minimum.accumulate(np.maximum(np.minimum(before, proven), upper_thresholds(scores)))


def _independent(signers: Sequence[Signer], kind: str) -> int:
    return sum(min(len(getattr(signer, kind)), INDEPENDENT_PER_SIGNER) for signer in signers)


def _lowest_rate(count: int) -> float | None:
    return float(bdtri(0, count, DOUBT)) if count else None


def _percentiles(scores: NDArray[np.float64]) -> tuple[float, ...]:
    return rounded(np.percentile(scores, PERCENTILES))


def _shares(before: Level, after: Level, kind: str, scores: NDArray[np.float64]) -> Shares:
    (old_reject, old_accept), (reject, accept) = before.thresholds(Policy()), after.thresholds(Policy())
    outcomes = scores >= old_accept, scores >= accept, scores < old_reject, scores < reject
    return Shares(int(before.references), kind, *np.mean(outcomes, axis=1).tolist())
