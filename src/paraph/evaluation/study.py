"""Measure a verifier on a labelled corpus."""

import json
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace

from paraph.decision.policy import Policy
from paraph.errors import ParaphError
from paraph.evaluation.audit import Audit, audit
from paraph.evaluation.corpus import Sample, read_corpus
from paraph.evaluation.protocol import Protocol, Trial, run_protocol
from paraph.evaluation.summary import FORGERY_KINDS, KINDS, Estimate, Outcome, Separation, outcome, separation
from paraph.verifier import Verifier

FALSE_ACCEPT_RATES = (0.001, 0.01, 0.05)
FEW_SIGNERS = 10


@dataclass(frozen=True)
class Evaluation:
    """`images` counts the corpus's files by kind. `skipped` signers had too few genuine signatures to test."""

    method: str
    model: str
    policy: Policy
    protocol: Protocol
    signers: int
    skipped: tuple[str, ...]
    images: dict[str, int]
    forgeries: dict[str, Separation]
    decisions: dict[str, Outcome]
    audit: Audit
    trials: Sequence[Trial] = field(repr=False)
    thresholds: tuple[float, float]

    @property
    def warnings(self) -> list[str]:
        """What to know before believing the figures."""
        found, notes = self.audit, []
        repeated = sum(each.same_label for each in found.duplicates)
        if found.trained_on:
            notes.append(
                f"Signers that the model was trained or calibrated on: {_some(found.trained_on)}. "
                "The figures flatter it; leave these signers out to measure what new ones will see."
            )
        if (skilled := self.decisions.get("skilled")) and _exceeds(skilled.accept, self.policy.false_accept):
            notes.append(
                f"{skilled.accept.value:.1%} of skilled forgeries were accepted, more than the policy allows. "
                "Fit the thresholds to signatures like these with `paraph calibrate`."
            )
        if repeated:
            notes.append(f"Duplicate images of the same signer and kind, each counted once: {repeated}.")
        if conflicting := len(found.duplicates) - repeated:
            notes.append(f"Duplicate images under another signer or kind: {conflicting}. Check their labels.")
        if found.unusable:
            notes.append(f"Unusable images, which count as not accepted: {len(found.unusable)}.")
        if self.skipped:
            notes.append(
                f"Signers not tested, with under {self.protocol.references + 1} usable and distinct genuine "
                f"signatures: {_some(self.skipped)}. Fewer references would bring more of them in."
            )
        if self.signers < FEW_SIGNERS:
            notes.append(f"With under {FEW_SIGNERS} signers, the figures are less certain than their intervals say.")
        return notes

    def to_json(self) -> str:
        """The figures and the audit, without the trials."""
        values = asdict(replace(self, trials=()))
        del values["trials"], values["thresholds"]
        return json.dumps(values | {"warnings": self.warnings}, indent=2, default=str)


def evaluate(
    corpus: str | os.PathLike[str] | Sequence[Sample], verifier: Verifier, protocol: Protocol | None = None
) -> Evaluation:
    """`corpus` is a manifest, a folder, or their samples."""
    samples = read_corpus(corpus) if isinstance(corpus, str | os.PathLike) else corpus
    protocol = protocol or Protocol()
    trials, readings = run_protocol(samples, verifier, protocol)
    model, policy = verifier.model, verifier.policy
    found = audit(readings, model)
    if not trials:
        example = f" {found.unusable[0].path}: {found.unusable[0].reason}" if found.unusable else ""
        raise ParaphError(
            f"No signer has {protocol.references + 1} usable and distinct genuine signatures, so give fewer "
            f"--references or other images. Duplicates: {len(found.duplicates)}. Unusable: {len(found.unusable)}."
            + example
        )
    kinds, tested = {trial.kind for trial in trials}, {trial.signer for trial in trials}
    if kinds.isdisjoint(FORGERY_KINDS):
        raise ParaphError("The corpus has no forgeries to measure against. Add forgeries, or a signer of another name.")
    rates = sorted({*FALSE_ACCEPT_RATES, policy.false_accept})
    return Evaluation(
        method=model.name.value,
        model=model.id,
        policy=policy,
        protocol=protocol,
        signers=len(tested),
        skipped=tuple(sorted({sample.signer for sample in samples} - tested)),
        images=dict(Counter(reading.sample.kind.value for reading in readings).most_common()),
        forgeries={kind: separation(trials, kind, rates, protocol.seed) for kind in FORGERY_KINDS if kind in kinds},
        decisions={kind: outcome(trials, kind, protocol.seed) for kind in KINDS if kind in kinds},
        audit=found,
        trials=trials,
        thresholds=model.calibration.level(protocol.references).thresholds(policy),
    )


def _exceeds(share: Estimate, allowed: float) -> bool:
    """By more than the draw of signers explains."""
    return share.low is not None and share.low > allowed


def _some(names: Sequence[str]) -> str:
    return f"{len(names)} ({', '.join(names[:3])}{', ...' if len(names) > 3 else ''})"
