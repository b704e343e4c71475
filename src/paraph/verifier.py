"""The pipeline: image to template, references to profile, and the two to a result."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from paraph.decision import rules
from paraph.decision.calibration import Level
from paraph.decision.policy import Policy
from paraph.decision.result import Decision, Result
from paraph.errors import ParaphError, UnusableImage
from paraph.images import ImageSource
from paraph.images.folders import images_at
from paraph.ink.find import find_ink
from paraph.ink.signature import Ink
from paraph.ink.zone import Zone
from paraph.methods import Comparison
from paraph.model import load_model
from paraph.profile import Profile, build_profile, original_of
from paraph.reasons import Reason
from paraph.template import Template

Signature = ImageSource | Template

TURNED_GAIN = 0.5  # what a quarter turn must add to the score, before the scan is called turned


@dataclass(frozen=True, eq=False)
class Explanation:
    """A result with all that a report shows.

    `questioned` is None if it was unusable. `match_map` has the shape of its ink and runs from
    0 (unlike the references) to 1; it is None for a method that cannot tell.
    """

    result: Result
    questioned: Template | None
    profile: Profile
    level: Level
    match_map: NDArray[np.float32] | None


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

    def extract(self, image: Signature, *, page: int | None = None, zone: Zone | None = None) -> Template:
        """Find, clean and measure the signature in `image`, or raise `UnusableImage`."""
        if isinstance(image, Template):
            self._check_key(image.key)
            return image
        return self._describe(find_ink(image, page=page, zone=zone))

    def enroll(
        self,
        references: Iterable[Signature] | Signature,
        *,
        names: Sequence[str] | None = None,
        page: int | None = None,
        zone: Zone | None = None,
    ) -> Profile:
        """Build one signer's profile from images, folders or templates. Messages call them by `names`, or by path."""
        images = one_or_many(references)
        names = names or [_name(image, number) for number, image in enumerate(images, 1)]
        return build_profile(self.model, images, names, lambda image: self.extract(image, page=page, zone=zone))

    def verify(
        self,
        questioned: Signature,
        profile: Profile,
        *,
        page: int | None = None,
        zone: Zone | None = None,
        policy: Policy | None = None,
    ) -> Result:
        """Decide whether `questioned` was signed by the signer of `profile`."""
        return self._judge(questioned, profile, page, zone, _policy_or(policy, self.policy))[0]

    def explain(
        self,
        questioned: Signature,
        profile: Profile,
        *,
        page: int | None = None,
        zone: Zone | None = None,
        policy: Policy | None = None,
    ) -> Explanation:
        """Verify, and keep the evidence."""
        result, template = self._judge(questioned, profile, page, zone, _policy_or(policy, self.policy))
        match_map = self.model.method.match_map(template.ink, template.features, profile.enrolled) if template else None
        return Explanation(result, template, profile, self.model.calibration.level(result.references), match_map)

    def _judge(
        self, questioned: Signature, profile: Profile, page: int | None, zone: Zone | None, policy: Policy
    ) -> tuple[Result, Template | None]:
        if not isinstance(profile, Profile):
            raise TypeError("The second argument must be a profile: pass the references to `enroll` first.")
        self._check_key(profile.model.template_key)
        count = len(profile.references)
        unusable = Result(Decision.UNUSABLE, None, (), count, self.model.name.value, self.model.id, policy)
        try:
            template = self.extract(questioned, page=page, zone=zone)
        except UnusableImage as error:
            return replace(unusable, reasons=(error.reason,)), None

        level = self.model.calibration.level(count)
        template, comparison, doubts = self._compare(template, profile, level)
        score = level.score(comparison.net)
        if score < level.thresholds(policy)[0] <= level.score(comparison.similarity):
            doubts.append(rules.OTHER_WRITING)
        if (copied := original_of(template, profile.references)) is not None:
            doubts.insert(0, rules.copy_of(profile.names[copied]))
        ink = template.ink
        decision, reasons = rules.decide(score, level, policy, ink, doubts)
        return replace(unusable, decision=decision, score=score, reasons=reasons, page=ink.page, box=ink.box), template

    def _compare(self, template: Template, profile: Profile, level: Level) -> tuple[Template, Comparison, list[Reason]]:
        """Return the template that counts, which is turned upright or straightened if it matches better so."""

        def second_look(degrees: float) -> tuple[Template, Comparison]:
            turned = self._describe(template.ink.turned(degrees))
            return turned, self.model.method.compare(turned.features, profile.enrolled)

        first = self.model.method.compare(template.features, profile.enrolled)
        if first.turns:
            upright, second = second_look(90 * first.turns)
            needed = max(level.thresholds(Policy())[0], level.score(first.net) + TURNED_GAIN)
            if level.score(second.net) >= needed:
                return upright, second, [rules.turned(90 * first.turns)]
        if first.tilt:
            straight, second = second_look(first.tilt)
            if second.net > first.net:
                # Copies are recognised as they were scanned.
                return replace(straight, fingerprint=template.fingerprint), second, []
        return template, first, [rules.ABSTAINED] if first.abstains else []

    def _describe(self, ink: Ink) -> Template:
        return Template.of(self.model.template_key, ink, self.model.method.describe(ink))

    def _check_key(self, key: str) -> None:
        if key != self.model.template_key:
            raise ParaphError(
                f"This template or profile was made for {key}, not {self.model.template_key}. "
                "Make it again from the original images."
            )


def verify(
    questioned: Signature,
    references: Iterable[Signature] | Signature,
    *,
    method: str | None = None,
    model: str | os.PathLike[str] | None = None,
    policy: Policy | None = None,
    page: int | None = None,
    zone: Zone | None = None,
) -> Result:
    """Verify one signature against its references. To verify many, keep a `Verifier` and a profile."""
    verifier = Verifier(method, model=model, policy=policy)
    return verifier.verify(questioned, verifier.enroll(references), page=page, zone=zone)


def one_or_many(images: object) -> list:
    """A list, of a lone image too, in which each folder has given way to the images directly in it."""
    # Paths, bytes, arrays and files can be iterated, but are not lists of images.
    single = isinstance(images, str | bytes | bytearray | memoryview | np.ndarray) or hasattr(images, "read")
    given = images if isinstance(images, Iterable) and not single else [images]
    return [image for each in given for image in _unfolded(each)]


def _unfolded(image: object) -> list:
    if isinstance(image, str | os.PathLike) and image != "":  # an empty name would pass for the current folder
        return images_at([Path(image)]) if Path(image).is_dir() else [image]
    return [image]


def _policy_or(policy: Policy | None, default: Policy) -> Policy:
    if not isinstance(policy, Policy | None):
        raise TypeError(f"A policy is made by paraph.Policy(false_accept=0.01, false_reject=0.01), not {policy!r}.")
    return policy or default


def _name(image: Signature, number: int) -> str:
    return os.fspath(image) if isinstance(image, str | os.PathLike) else f"reference {number}"
