"""The pipeline: a document to templates, references to a profile, and the two to a result."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from paraph.decision import rules
from paraph.decision.forms import Form
from paraph.decision.policy import Policy
from paraph.decision.result import Decision, Result, rank
from paraph.errors import ParaphError, UnusableImage
from paraph.explanation import Explanation, FormExplanation, SignatureEvidence
from paraph.forms import FoundFields, extract_fields, judge_form
from paraph.images import ImageSource
from paraph.ink.sides import Sides
from paraph.ink.zone import ZoneLike
from paraph.judgement import Judgement, describe, judge_document
from paraph.model import load_model
from paraph.places import in_reading_order, ink_at
from paraph.profile import Profile, build_profile, check_count
from paraph.reasons import Reason
from paraph.references import ReferenceImage, Specimens, of_one_hand, offered
from paraph.template import Template
from paraph.threads import single_threaded

Signature = ImageSource | Template
Questioned = Signature | Sequence[Template]
References = Iterable[Signature | ReferenceImage] | Signature | ReferenceImage


class Verifier:
    """Verifies signatures with one model and one policy. Safe to share between threads.

    `method` is "strokes" (the default), "graphometric" or "shadow-code". `model` is a folder
    made by `paraph train` or `paraph calibrate`, and knows its own method.
    """

    def __init__(
        self, method: str | None = None, *, model: str | os.PathLike[str] | None = None, policy: Policy | None = None
    ) -> None:
        self.model = load_model(method, model)
        self.policy = _policy_or(policy, Policy())

    @single_threaded()
    def extract_all(
        self, image: Questioned, *, page: int | None = None, zone: ZoneLike | None = None
    ) -> tuple[Template, ...]:
        """Find, clean and measure every signature in `image`, in reading order, or raise `UnusableImage`."""
        if templates := self._as_templates(image):
            return templates
        inks = in_reading_order(self.model.extractor.signatures(image, page=page, zone=zone))  # type: ignore[arg-type]
        return tuple(describe(self.model, ink) for ink in inks)

    @single_threaded()
    def extract(
        self, image: Signature, *, page: int | None = None, zone: ZoneLike | None = None, box: Sides | None = None
    ) -> Template:
        """The one signature in `image`, or the one at `box`, in the pixels of `page`.

        Several with no `box` raise `UnusableImage`, since one template cannot stand for them all.
        """
        if isinstance(image, Template):
            self._check_key(image.key)
            return image
        inks = self.model.extractor.signatures(image, page=page, zone=zone)
        if box is not None:
            return describe(self.model, ink_at(inks, box))
        if len(inks) > 1:
            raise UnusableImage(rules.ONE_OF_SEVERAL.code, rules.ONE_OF_SEVERAL.message)
        return describe(self.model, inks[0])

    @single_threaded()
    def specimens(
        self, image: Signature, *, name: str = "The image", page: int | None = None, zone: ZoneLike | None = None
    ) -> Specimens:
        """The references that `image` offers. Raises `SeveralHands` if they may be different people's."""
        try:
            templates = self.extract_all(image, page=page, zone=zone)
        except UnusableImage as error:
            raise UnusableImage(error.reason.code, f"{name} cannot be a reference. {error}") from error
        return of_one_hand(self.model, templates, name)

    @single_threaded()
    def enroll(
        self,
        references: References,
        *,
        names: Sequence[str] | None = None,
        page: int | None = None,
        zone: ZoneLike | None = None,
    ) -> Profile:
        """Build one signer's profile from images, folders or templates. Messages call them by `names`, or by path."""
        images = offered(references, names, page, zone)
        check_count(len(images))
        specimens = (self.specimens(each.image, name=str(each.name), page=each.page, zone=each.zone) for each in images)
        return build_profile(self.model, specimens)

    @single_threaded()
    def verify(
        self,
        questioned: Questioned,
        profile: Profile,
        *,
        page: int | None = None,
        zone: ZoneLike | None = None,
        policy: Policy | None = None,
    ) -> Result:
        """Decide whether the signer of `profile` signed an image, a template, or a document's templates."""
        return self._judge(questioned, profile, page, zone, policy)[0]

    @single_threaded()
    def explain(
        self,
        questioned: Questioned,
        profile: Profile,
        *,
        page: int | None = None,
        zone: ZoneLike | None = None,
        policy: Policy | None = None,
    ) -> Explanation:
        """Verify, and keep the evidence."""
        result, judgements = self._judge(questioned, profile, page, zone, policy)
        level, match_map = self.model.calibration.level(result.references), self.model.method.match_map
        signatures = tuple(
            SignatureEvidence(
                each.template, match_map(each.template.ink, each.template.features, profile.enrolled), each.copied
            )
            for each in judgements
        )
        explanation = Explanation(result, None, profile, level, None, None, signatures)
        return (
            explanation.about(result.signatures.index(max(result.signatures, key=rank))) if signatures else explanation
        )

    @single_threaded()
    def extract_fields(self, document: ImageSource | FoundFields, form: Form) -> FoundFields:
        """For each field of `form`, its signatures or the reason why it has none."""
        if not isinstance(form, Form):
            raise TypeError("A form is made by `paraph.Form(fields)` or `paraph.Form.read(path)`.")
        return document if isinstance(document, FoundFields) else extract_fields(self.model, document, form)

    @single_threaded()
    def verify_form(
        self,
        document: ImageSource | FoundFields,
        form: Form,
        profiles: Mapping[str, Profile] | None = None,
        *,
        policy: Policy | None = None,
    ) -> Result:
        """Decide whether each field is signed, and by its signer. `profiles` are by the form's signer IDs."""
        found, profiles = self.extract_fields(document, form), profiles or {}
        for signer in form.signers:
            if signer in profiles:
                self._check_profile(profiles[signer])
        return judge_form(self.model, found, form, profiles, _policy_or(policy, self.policy))

    def explain_form(
        self,
        document: ImageSource | FoundFields,
        form: Form,
        profiles: Mapping[str, Profile] | None = None,
        *,
        policy: Policy | None = None,
    ) -> FormExplanation:
        """Verify a form, and keep the evidence."""
        found, profiles = self.extract_fields(document, form), profiles or {}
        result = self.verify_form(found, form, profiles, policy=policy)
        compared = {
            field.name: self.explain(content, profiles[field.signer], policy=policy)
            for field, content in zip(form.fields, found, strict=True)
            if field.signer and field.signer in profiles and not isinstance(content, Reason)
        }
        return FormExplanation(result, compared)

    def unusable(self, reason: Reason, *, references: int = 0, policy: Policy | None = None) -> Result:
        """The result for an item in which nothing could be compared."""
        policy = _policy_or(policy, self.policy)
        return Result(Decision.UNUSABLE, None, (reason,), references, self.model.name.value, self.model.id, policy)

    def _judge(
        self, questioned: Questioned, profile: Profile, page: int | None, zone: ZoneLike | None, policy: Policy | None
    ) -> tuple[Result, list[Judgement]]:
        self._check_profile(profile)
        policy = _policy_or(policy, self.policy)
        try:
            templates = self.extract_all(questioned, page=page, zone=zone)
        except UnusableImage as error:
            return self.unusable(error.reason, references=len(profile.references), policy=policy), []
        return judge_document(self.model, templates, profile, policy)

    def _as_templates(self, given: object) -> tuple[Template, ...]:
        """Empty unless `given` is a template, or a list of nothing else."""
        templates = tuple(given) if isinstance(given, list | tuple) else (given,)
        if not all(isinstance(each, Template) for each in templates):
            return ()
        for template in templates:
            self._check_key(template.key)
        return templates

    def _check_profile(self, profile: Profile) -> None:
        if not isinstance(profile, Profile):
            raise TypeError("A signer is given as a profile: pass the references to `enroll` first.")
        self._check_key(profile.model.template_key)

    def _check_key(self, key: str) -> None:
        if key != self.model.template_key:
            raise ParaphError(
                f"This template or profile was made for {key}, not {self.model.template_key}. "
                "Make it again from the original images."
            )


def verify(
    questioned: Questioned,
    references: References,
    *,
    method: str | None = None,
    model: str | os.PathLike[str] | None = None,
    policy: Policy | None = None,
    page: int | None = None,
    zone: ZoneLike | None = None,
) -> Result:
    """Verify one document against its references. To verify many, keep a `Verifier` and a profile."""
    verifier = Verifier(method, model=model, policy=policy)
    profile = verifier.enroll(references)
    return replace(verifier.verify(questioned, profile, page=page, zone=zone), warnings=profile.warnings)


def _policy_or(policy: Policy | None, default: Policy) -> Policy:
    if not isinstance(policy, Policy | None):
        raise TypeError(f"A policy is made by paraph.Policy(false_accept=0.01, false_reject=0.01), not {policy!r}.")
    return policy or default
