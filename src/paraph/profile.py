"""One signer's references, ready for comparison, and what is doubtful about them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np

from paraph.decision import rules
from paraph.decision.policy import Policy
from paraph.errors import ParaphError, UnusableImage
from paraph.ink.fingerprint import COPY_LIKENESS
from paraph.methods import Features
from paraph.model import Model
from paraph.reasons import Reason
from paraph.template import Template

Source = TypeVar("Source")

MOST_REFERENCES = 200
PEERS = 5  # how many references each one is checked against, which keeps the check linear
OUTLIER_POLICY = Policy(false_reject=0.02)


@dataclass(frozen=True, eq=False, repr=False)
class Profile:
    """One signer's distinct `references`, and the `names` that messages call them by."""

    model: Model
    references: tuple[Template, ...]
    names: tuple[str, ...]
    enrolled: Features
    duplicates: tuple[Reason, ...]

    @cached_property
    def warnings(self) -> tuple[Reason, ...]:
        """Duplicates, poor images, and references that do not resemble the others."""
        odd = [name for index, name in enumerate(self.names) if len(self.names) > 2 and self._is_odd(index)]
        advice = "does not resemble the other references. Check that it is this signer's."
        return (*self.duplicates, *self._faults(), *(Reason("odd_reference", f"{name} {advice}") for name in odd))

    def _faults(self) -> Iterator[Reason]:
        for name, template in zip(self.names, self.references, strict=True):
            ink = template.ink
            for fault in [*ink.flaws, rules.several_signatures(ink)] if ink.rivals else ink.flaws:
                yield Reason(fault.code, f"{name}: {fault}")

    def _is_odd(self, index: int) -> bool:
        peers = (self.references[index + 1 :] + self.references[:index])[:PEERS]
        method, level = self.model.method, self.model.calibration.level(len(peers))
        comparison = method.compare(self.references[index].features, method.enroll([each.features for each in peers]))
        return level.score(comparison.similarity) < level.thresholds(OUTLIER_POLICY)[0]

    def __repr__(self) -> str:
        return f"<Profile of {len(self.references)} references for {self.model.template_key}>"


def build_profile(
    model: Model, images: Sequence[Source], names: Sequence[str], extract: Callable[[Source], Template]
) -> Profile:
    if not 0 < len(images) <= MOST_REFERENCES:
        raise ParaphError(f"A signer needs from 1 to {MOST_REFERENCES} references, not {len(images)}.")
    check_names(names, len(images))
    kept: list[Template] = []
    kept_names: list[str] = []
    duplicates = []
    for image, name in zip(images, names, strict=True):
        try:
            template = extract(image)
        except UnusableImage as error:
            raise UnusableImage(error.reason.code, f"{name} cannot be a reference. {error}") from error
        if (original := original_of(template, kept)) is not None:
            duplicates.append(Reason("duplicate_reference", f"{name} repeats {kept_names[original]}, and counts once."))
            continue
        kept.append(template)
        kept_names.append(name)
    enrolled = model.method.enroll([template.features for template in kept])
    return Profile(model, tuple(kept), tuple(kept_names), enrolled, tuple(duplicates))


def check_names(names: Sequence[str], count: int) -> None:
    if isinstance(names, str) or len(names) != count:
        raise ParaphError(f"`names` must be a list of {count}, one for each reference, not {names!r}.")


def original_of(template: Template, others: Sequence[Template]) -> int | None:
    """The index of the one among `others` that `template` is a copy of."""
    likeness = [template.fingerprint @ other.fingerprint for other in others]
    return int(np.argmax(likeness)) if max(likeness, default=0) >= COPY_LIKENESS else None
