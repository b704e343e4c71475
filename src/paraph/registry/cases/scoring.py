"""Score one item against stored references. It touches no database, so it can run on any machine."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from paraph.decision import mandates
from paraph.decision.attribution import Attribution, attribute, attribute_fields, doubted
from paraph.decision.forms import Form
from paraph.decision.mandates import Mandate
from paraph.decision.policy import LOWEST_RATE, Policy
from paraph.decision.result import Decision, Result, rank
from paraph.errors import UnusableImage
from paraph.forms import FoundFields
from paraph.ink.zone import Zone
from paraph.profile import Profile
from paraph.reasons import Reason
from paraph.registry.cases.replays import Trace
from paraph.registry.errors import NotFound
from paraph.registry.signers.profiles import Profiles, ReferenceIds
from paraph.registry.signers.templates import TemplateSource
from paraph.template import Template
from paraph.verifier import Verifier

CRASHED = Reason("crashed", "Scoring this item killed its worker each time. The file may be damaged or huge.")

Found = tuple[Template, ...] | FoundFields | Reason


@dataclass(frozen=True, repr=False)
class Question:
    """Did one of the `signers` sign the image or, with a `mandate` or `form`, all who had to?

    `references` are those of everyone to compare with, which may be more people than the `signers`.
    """

    image: bytes
    page: int | None
    zone: Zone | None
    references: dict[str, ReferenceIds]
    signers: tuple[str, ...]
    policy: Policy
    mandate: Mandate | None = None
    form: Form | None = None


@dataclass(frozen=True)
class Verdict:
    """The result's score is for `signer`. Each of the `signatures` has its entry in `traces`."""

    result: Result
    signer: str | None = None
    references: dict[str, ReferenceIds] = field(default_factory=dict)
    signatures: tuple[Attribution, ...] = ()
    traces: tuple[Trace, ...] = ()


def extract(question: Question, verifier: Verifier) -> Found:
    """The item's signatures, or why there are none."""
    if question.form:
        return verifier.extract_fields(question.image, question.form)
    try:
        return verifier.extract_all(question.image, page=question.page, zone=question.zone)
    except UnusableImage as error:
        return error.reason


def answer(question: Question, found: Found, profiles: Profiles, source: TemplateSource) -> Verdict:
    """The verdict on the whole item, given what `extract` found."""
    verifier = profiles.verifier
    if isinstance(found, Reason):
        signer = next((each for each in question.signers if question.references.get(each)), None)
        count = len(question.references[signer]) if signer else 0
        result = verifier.unusable(found, references=count, policy=question.policy)
        return Verdict(result, signer, question.references)
    usable = dict(_profiles(question, profiles, source))
    if isinstance(found, FoundFields):
        templates = tuple(each for content in found if not isinstance(content, Reason) for each in content)
        verdict = _on_form(question, found, usable, verifier)
    else:
        templates, verdict = found, _on_document(question, found, usable, verifier)
    references = {name: question.references[name] for name in usable}
    return replace(verdict, references=references, traces=tuple(map(Trace.of, templates)) if verdict.signatures else ())


def _profiles(question: Question, profiles: Profiles, source: TemplateSource) -> Iterator[tuple[str, Profile]]:
    for name, ids in question.references.items():
        with suppress(NotFound):
            yield name, profiles.get(ids, source)


def _on_form(question: Question, found: FoundFields, usable: dict[str, Profile], verifier: Verifier) -> Verdict:
    assert question.form
    result = verifier.verify_form(found, question.form, usable, policy=question.policy)
    inks = [() if isinstance(content, Reason) else [each.ink for each in content] for content in found]
    signatures = attribute_fields(result.fields, inks)
    place = result.page, result.box
    signer = next((each.signer for each in result.fields if each.signatures and (each.page, each.box) == place), None)
    return Verdict(result, signer, signatures=signatures)


def _on_document(
    question: Question, templates: Sequence[Template], usable: dict[str, Profile], verifier: Verifier
) -> Verdict:
    mandate = question.mandate
    compared = [each for each in question.signers if each in usable]
    lacking = [each for each in (mandate.holders if mandate else question.signers) if each not in usable]
    unenrolled = Reason("no_references", f"There is no usable reference of {', '.join(lacking)}. Enrol some.")
    if not (usable if mandate else compared):
        return Verdict(verifier.unusable(unenrolled if lacking else mandates.NO_MANDATE, policy=question.policy))
    policy = _shared(question.policy, len(compared), mandate.needed if mandate else 1)
    results = {name: verifier.verify(templates, profile, policy=policy) for name, profile in usable.items()}
    signatures = attribute(results)
    if mandate:
        signer, result = _by_mandate(mandate, results, signatures)
    else:
        signer, result = _by_any_of(compared, results, signatures)
    if lacking and result.decision != Decision.ACCEPT:  # the signature may be theirs
        result = replace(result, decision=Decision.REVIEW, reasons=(*result.reasons, unenrolled))
    return Verdict(result, signer, signatures=signatures)


def _shared(policy: Policy, signers: int, needed: int) -> Policy:
    """A forger has a chance with each permitted signer, and a genuine item is at risk with each signature."""

    def share(rate: float, parts: int) -> float:
        return max(rate / max(parts, 1), LOWEST_RATE)

    return Policy(share(policy.false_accept, signers), policy.false_reject and share(policy.false_reject, needed))


def _by_mandate(mandate: Mandate, results: dict[str, Result], signatures: Sequence[Attribution]) -> tuple[str, Result]:
    """The item's score is that of its weakest signature."""
    decision, reasons = mandates.judge(mandate, signatures)
    own = tuple(results[str(each.signer)].signatures[index] for index, each in enumerate(signatures))
    weakest = min(own, key=rank)
    signer = str(signatures[own.index(weakest)].signer)
    result = replace(results[signer], decision=decision, reasons=tuple(reasons), signatures=own)
    return signer, replace(result, score=weakest.score, page=weakest.page, box=weakest.box)


def _by_any_of(
    signers: Sequence[str], results: dict[str, Result], signatures: Sequence[Attribution]
) -> tuple[str, Result]:
    likeliest = [name for name in signers if any(each.signer == name for each in signatures)]
    signer = max(likeliest or signers, key=lambda name: rank(results[name]))
    result = results[signer]
    if likeliest:
        return signer, result
    other = max(signatures, key=lambda each: (each.decision == Decision.ACCEPT, each.score))
    if Decision.ACCEPT not in (other.decision, result.decision):
        return signer, result
    how = "is by" if other.decision == Decision.ACCEPT else "is more like that of"
    doubt = Reason("signed_by_other", f"The signature {how} {other.signer}, not {' or '.join(signers)}.")
    return signer, replace(doubted(result, [doubt]), decision=Decision.REVIEW)
