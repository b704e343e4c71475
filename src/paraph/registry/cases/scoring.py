"""Score one question against stored references. It touches no database, so it can run on any machine."""

from dataclasses import dataclass, replace

from paraph.decision.policy import Policy
from paraph.decision.result import Decision, Result
from paraph.errors import UnusableImage
from paraph.ink.zone import Zone
from paraph.reasons import Reason
from paraph.registry.cases.sightings import sketch_of
from paraph.registry.errors import NotFound
from paraph.registry.signers.profiles import Profiles, ReferenceIds
from paraph.registry.signers.templates import TemplateSource
from paraph.template import Template
from paraph.verifier import Verifier

CRASHED = Reason("crashed", "Scoring this item killed its worker each time. The file may be damaged or huge.")
BEST_LAST = (Decision.UNUSABLE, Decision.REJECT, Decision.REVIEW, Decision.ACCEPT)


@dataclass(frozen=True, repr=False)
class Question:
    """Did any of these signers, each given with their references, sign the image?"""

    image: bytes
    page: int | None
    zone: Zone | None
    references: dict[str, ReferenceIds]


@dataclass(frozen=True)
class Verdict:
    result: Result
    signer: str | None = None
    reference_ids: ReferenceIds = ()
    sketch: bytes | None = None


def extract(question: Question, verifier: Verifier) -> Template | Reason:
    """The questioned signature, or why there is none."""
    try:
        return verifier.extract(question.image, page=question.page, zone=question.zone)
    except UnusableImage as error:
        return error.reason


def answer(question: Question, template: Template | Reason, profiles: Profiles, source: TemplateSource) -> Verdict:
    """The verdict for the signer who matches best, given what `extract` found."""
    verifier = profiles.verifier
    # A forger gets one chance for each permitted signer, so they share the false-accept rate.
    policy = replace(verifier.policy, false_accept=verifier.policy.false_accept / len(question.references))
    if isinstance(template, Reason):
        signer, ids = next(iter(question.references.items()))
        return Verdict(unscored(verifier, template, policy, len(ids)), signer, ids)
    sketch, verdicts = sketch_of(template), []
    for signer, ids in question.references.items():
        try:
            profile = profiles.get(ids, source)
        except NotFound as error:
            return Verdict(unscored(verifier, Reason("no_references", f"{signer}: {error}"), policy))
        verdicts.append(Verdict(verifier.verify(template, profile, policy=policy), signer, ids, sketch))
    return max(verdicts, key=lambda each: (BEST_LAST.index(each.result.decision), each.result.score))


def unscored(verifier: Verifier, reason: Reason, policy: Policy | None = None, references: int = 0) -> Result:
    model = verifier.model
    return Result(Decision.UNUSABLE, None, (reason,), references, model.name.value, model.id, policy or verifier.policy)
