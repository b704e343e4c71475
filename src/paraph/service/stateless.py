"""Verifications that store nothing: against uploaded references, or to try a signature."""

import base64
from dataclasses import dataclass, replace

from paraph.decision.calibration import Level
from paraph.decision.forms import Form
from paraph.decision.result import Result
from paraph.ink.zone import Zone
from paraph.profile import Profile
from paraph.reasons import Reason
from paraph.references import ReferenceImage
from paraph.registry import Registry
from paraph.reports.scale import score_scale
from paraph.reports.verification import HEADLINES
from paraph.reports.wording import score_meaning, shown_score
from paraph.service.case_evidence import active_profile, compared
from paraph.service.evidence import Compared, Evidence, draw_evidence

Against = str | list[ReferenceImage]  # a signer on file, or the references themselves


@dataclass(frozen=True)
class Verification(Result):
    """`score` is the log10 likelihood ratio of genuine against skilled forgery, or null if unusable.

    `case` is the number in the log, `signer` the best match, and `signed_by` all who matched. `warnings`
    concern references in the request.
    """

    case: int | None = None
    signer: str | None = None
    signed_by: tuple[str, ...] = ()


@dataclass(frozen=True)
class Standing:
    """A score as a report shows it: capped, put in words, and drawn among the calibration's scores."""

    text: str
    meaning: str
    scale: str


@dataclass(frozen=True)
class Trial:
    """A decision with all that explains it. `standing` is null if the image was unusable, and for a form."""

    result: Verification
    headline: str
    standing: Standing | None
    evidence: Evidence


def compare(registry: Registry, image: bytes, against: Against, page: int | None, zone: Zone | None) -> Verification:
    profile = _profile(registry, against)
    result = registry.verifier.verify(image, profile, page=page, zone=zone)
    return Verification(**vars(replace(result, warnings=profile.warnings)))


def check_form(registry: Registry, image: bytes, form: Form) -> Verification:
    return Verification(**vars(registry.verifier.verify_form(image, form)))


def try_signature(registry: Registry, image: bytes, against: Against, page: int | None, zone: Zone | None) -> Trial:
    profile = _profile(registry, against)
    explanation = registry.verifier.explain(image, profile, page=page, zone=zone)
    signatures = [Compared(each, "") for each in explanation.signatures]
    return Trial(
        Verification(**vars(replace(explanation.result, warnings=profile.warnings))),
        HEADLINES[explanation.result.decision],
        standing(explanation.result, explanation.level),
        draw_evidence(image, page, signatures, {"": profile}),
    )


def try_form(registry: Registry, image: bytes, form: Form) -> Trial:
    verifier, profiles = registry.verifier, {signer: active_profile(registry, signer) for signer in form.signers}
    found = verifier.extract_fields(image, form)
    result = verifier.verify_form(found, form, profiles)
    signatures = [
        compared(verifier, profiles, template, field.signer, field.name)
        for field, content in zip(form.fields, found, strict=True)
        for template in (() if isinstance(content, Reason) else content)
    ]
    return Trial(Verification(**vars(result)), "", None, draw_evidence(image, None, signatures, profiles))


def _profile(registry: Registry, against: Against) -> Profile:
    return active_profile(registry, against) if isinstance(against, str) else registry.verifier.enroll(against)


def standing(result: Result, level: Level) -> Standing | None:
    if result.score is None:
        return None
    # As an image, the drawing inherits no typeface from the page.
    drawing = str(score_scale(result.score, level, result.policy)).replace("<svg", '<svg font-family="sans-serif"', 1)
    scale = f"data:image/svg+xml;base64,{base64.b64encode(drawing.encode()).decode()}"
    return Standing(shown_score(result.score, level.bound), score_meaning(result.score, level.bound), scale)
