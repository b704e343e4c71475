"""Signatures against one profile: compare, score, check for a copy, decide."""

from collections.abc import Sequence
from dataclasses import dataclass

from paraph.decision import rules
from paraph.decision.calibration import Level
from paraph.decision.policy import Policy
from paraph.decision.result import Decision, Result, SignatureResult, rank
from paraph.ink.signature import Ink
from paraph.methods import Comparison
from paraph.model import Model
from paraph.profile import Profile, original_of
from paraph.reasons import Reason
from paraph.template import Template

TURNED_GAIN = 0.5  # what a quarter turn must add to the score, before the scan is called turned


@dataclass(frozen=True, eq=False)
class Judgement:
    """`template` is the signature as it was scored, and `copied` the index of the reference that it repeats."""

    result: SignatureResult
    template: Template
    copied: int | None


def describe(model: Model, ink: Ink) -> Template:
    return Template.of(model.template_key, ink, model.method.describe(ink))


def judge_document(
    model: Model, templates: Sequence[Template], profile: Profile, policy: Policy
) -> tuple[Result, list[Judgement]]:
    judgements = [judge(model, template, profile, policy) for template in templates]
    signatures = tuple(each.result for each in judgements)
    decision, reasons = rules.decide_document(signatures)
    best, count = max(signatures, key=rank), len(profile.references)
    result = Result(
        decision, best.score, reasons, count, model.name.value, model.id, policy, best.page, best.box, signatures
    )
    return result, judgements


def judge(model: Model, template: Template, profile: Profile, policy: Policy) -> Judgement:
    level = model.calibration.level(len(profile.references))
    template, comparison, doubts = _compare(model, template, profile, level)
    score = level.score(comparison.net)
    if (copied := original_of(template, profile.references)) is not None:
        doubts.insert(0, rules.copy_of(profile.names[copied]))
    ink, penalty = template.ink, level.score(comparison.similarity) - score
    decision, reasons = rules.decide(score, level, policy, [*doubts, *ink.flaws], penalty=penalty)
    if (
        decision == Decision.ACCEPT
        and profile.intruders
        and not _matches_the_majority(model, template, profile, policy)
    ):
        decision, reasons = Decision.REVIEW, (_mixed_references(profile),)
    return Judgement(SignatureResult(ink.page, ink.box, score, decision, reasons), template, copied)


def _mixed_references(profile: Profile) -> Reason:
    name = profile.names[profile.intruders[0]]
    return Reason("mixed_references", f"The references seem to be by different people: {name} is unlike another.")


def _matches_the_majority(model: Model, template: Template, profile: Profile, policy: Policy) -> bool:
    """Someone whose signature was enrolled among the signer's by mistake must not pass on the strength of it."""
    rest = [each.features for index, each in enumerate(profile.references) if index not in profile.intruders]
    if len(rest) <= len(profile.intruders):
        return False
    level = model.calibration.level(len(rest))
    comparison = model.method.compare(template.features, model.method.enroll(rest))
    return level.score(comparison.net) >= level.thresholds(policy)[1]


def _compare(
    model: Model, template: Template, profile: Profile, level: Level
) -> tuple[Template, Comparison, list[Reason]]:
    """Return the template that counts, which is turned upright or straightened if it matches better so."""

    def second_look(degrees: float) -> tuple[Template, Comparison]:
        turned = describe(model, template.ink.turned(degrees))
        return turned, model.method.compare(turned.features, profile.enrolled)

    first = model.method.compare(template.features, profile.enrolled)
    if first.turns:
        upright, second = second_look(90 * first.turns)
        needed = max(level.thresholds(rules.USUAL_POLICY)[0], level.score(first.net) + TURNED_GAIN)
        if level.score(second.net) >= needed:
            return upright, second, [rules.turned(90 * first.turns)]
    if first.tilt:
        straight, second = second_look(first.tilt)
        if second.net > first.net:
            return straight, second, []
    return template, first, [rules.ABSTAINED] if first.abstains else []
