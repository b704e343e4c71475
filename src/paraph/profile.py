"""One signer's references, ready for comparison, and what is doubtful about them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from paraph.decision.copies import CERTAIN, LIKELY, find_copy
from paraph.decision.policy import Policy
from paraph.errors import ParaphError
from paraph.hands import PEERS, plainly_different, sort_by_hand
from paraph.methods import Features
from paraph.model import Model
from paraph.reasons import Reason
from paraph.references import Specimens
from paraph.template import Template
from paraph.threads import single_threaded

MAX_REFERENCES = 200
OUTLIER_POLICY = Policy(false_reject=0.02)


@dataclass(frozen=True, eq=False, repr=False)
class Profile:
    """One signer's distinct `references`, the `names` that messages call them by, and why others were `left_out`."""

    model: Model
    references: tuple[Template, ...]
    names: tuple[str, ...]
    enrolled: Features
    left_out: tuple[Reason, ...]

    @cached_property
    @single_threaded()
    def warnings(self) -> tuple[Reason, ...]:
        """References that were left out, poor images, and references that do not resemble the others."""
        flaws = [
            Reason(flaw.code, f"{name}: {flaw}")
            for name, template in zip(self.names, self.references, strict=True)
            for flaw in template.flaws
        ]
        return (*self.left_out, *flaws, *(Reason("odd_reference", message) for message in self._oddities()))

    @cached_property
    def intruders(self) -> tuple[int, ...]:
        """The indexes of references that are plainly by someone else than the rest."""
        return plainly_different(self.model, self.references)

    def _oddities(self) -> Iterator[str]:
        odd = [index for index in range(len(self.names)) if len(self.names) > 2 and self._is_odd(index)]
        for index in odd:
            yield f"{self.names[index]} does not resemble the other references. Check that it is this signer's."
        # Two people with several references each all have a peer, so none of them is odd.
        rest = [index for index in range(len(self.names)) if index not in odd]
        if len(rest) > 1 and (hands := sort_by_hand(self.model, [self.references[index] for index in rest])).different:
            first, second = (self.names[rest[group[0]]] for group in (hands.same, hands.different))
            yield f"{first} and {second} seem to be by different people. Check that every reference is this signer's."

    def _is_odd(self, index: int) -> bool:
        peers = (self.references[index + 1 :] + self.references[:index])[:PEERS]
        method, level = self.model.method, self.model.calibration.level(len(peers))
        comparison = method.compare(self.references[index].features, method.enroll([each.features for each in peers]))
        return level.score(comparison.similarity) < level.thresholds(OUTLIER_POLICY)[0]

    def __repr__(self) -> str:
        return f"<Profile of {len(self.references)} references for {self.model.template_key}>"


def build_profile(model: Model, images: Iterable[Specimens]) -> Profile:
    kept: list[Template] = []
    names: list[str] = []
    left_out: list[Reason] = []
    for specimens in images:
        left_out += specimens.warnings
        for template, name in zip(specimens.templates, specimens.names, strict=True):
            if (original := original_of(template, kept, CERTAIN)) is not None:
                left_out.append(Reason("duplicate_reference", f"{name} repeats {names[original]}, and counts once."))
            else:
                kept.append(template)
                names.append(name)
        check_count(len(kept))
    enrolled = model.method.enroll([template.features for template in kept])
    return Profile(model, tuple(kept), tuple(names), enrolled, tuple(left_out))


def check_count(references: int) -> None:
    if not 0 < references <= MAX_REFERENCES:
        raise ParaphError(f"A signer needs from 1 to {MAX_REFERENCES} references, not {references}.")


def original_of(template: Template, others: Sequence[Template], min_evidence: float = LIKELY) -> int | None:
    """The index of the one among `others` that `template` is a copy of."""
    copy = find_copy(template.centre_line, [other.centre_line for other in others], min_evidence)
    return copy.index if copy else None
