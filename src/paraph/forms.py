"""Verify every field of a form."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from paraph.decision import form_rules
from paraph.decision.forms import Field, Form
from paraph.decision.policy import Policy
from paraph.decision.result import Decision, FieldResult, FieldState, Result, rank
from paraph.errors import UnusableImage
from paraph.images import ImageSource
from paraph.ink.quality import EXCUSES
from paraph.judgement import describe, judge_document
from paraph.model import Model
from paraph.places import in_reading_order, is_same_place
from paraph.profile import Profile, original_of
from paraph.reasons import Reason
from paraph.template import Template

HARMLESS_TO_PRESENCE = {"low_resolution", *EXCUSES}  # any other flaw may mean a stray stroke


class FoundFields(tuple[tuple[Template, ...] | Reason, ...]):
    """For each field of a form, its signatures in reading order, or why it has none."""


def extract_fields(model: Model, document: ImageSource, form: Form) -> FoundFields:
    try:
        found = model.extractor.in_fields(document, [(field.page, field.zone) for field in form.fields])
    except UnusableImage as error:
        found = [error] * len(form.fields)
    return FoundFields(
        each.reason
        if isinstance(each, UnusableImage)
        else tuple(describe(model, ink) for ink in in_reading_order(each))
        for each in found
    )


def judge_form(model: Model, found: FoundFields, form: Form, profiles: Mapping[str, Profile], policy: Policy) -> Result:
    """Every required field must match, so a forger gains no chance from their number and the rates stay as they are."""
    fields: list[FieldResult] = []
    earlier: list[tuple[str, Template]] = []
    for field, content in zip(form.fields, found, strict=True):
        if isinstance(content, Reason):
            fields.append(_result(field, form_rules.state_of(content), Decision.UNUSABLE, (content,)))
            continue
        result = _judge_field(model, field, content, profiles, policy)
        if name := _first_use(content, earlier):
            result = replace(result, decision=Decision.REVIEW, reasons=(form_rules.repeats(name), *result.reasons))
        fields.append(result)
        earlier += [(field.name, template) for template in content]
    decision, reasons = form_rules.decide_form(fields)
    signatures = tuple(signature for each in fields for signature in each.signatures)
    whole = Result(
        decision, None, reasons, 0, model.name.value, model.id, policy, None, None, signatures, (), tuple(fields)
    )
    if not signatures:
        return whole
    weakest = min((each for each in fields if each.signatures), key=rank)
    return replace(whole, score=weakest.score, references=weakest.references, page=weakest.page, box=weakest.box)


def _judge_field(
    model: Model, field: Field, templates: Sequence[Template], profiles: Mapping[str, Profile], policy: Policy
) -> FieldResult:
    if field.signer is not None and field.signer in profiles:
        result, _ = judge_document(model, templates, profiles[field.signer], policy)
        signed = _result(field, FieldState.SIGNED, result.decision, result.reasons)
        return replace(
            signed, score=result.score, references=result.references, box=result.box, signatures=result.signatures
        )
    ink = min((each.ink for each in templates), key=lambda each: len(each.flaws))
    doubts = [flaw for flaw in ink.flaws if flaw.code not in HARMLESS_TO_PRESENCE]
    if field.signer is not None:
        doubts.insert(0, form_rules.no_references(field.signer))
    decision = Decision.REVIEW if doubts else Decision.ACCEPT
    return replace(_result(field, FieldState.SIGNED, decision, tuple(doubts) or (form_rules.SIGNED,)), box=ink.box)


def _first_use(templates: Sequence[Template], earlier: Sequence[tuple[str, Template]]) -> str | None:
    """The earlier field whose signature reaches into this one, or was pasted here too."""
    for template in templates:
        for name, other in earlier:
            if is_same_place(template.ink, other.ink):
                return name
        if (index := original_of(template, [other for _, other in earlier])) is not None:
            return earlier[index][0]
    return None


def _result(field: Field, state: FieldState, decision: Decision, reasons: tuple[Reason, ...]) -> FieldResult:
    return FieldResult(field.name, state, field.signer, field.required, decision, reasons, page=field.page)
