"""The evidence on each signature, in pictures and words."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Protocol

from PIL import Image

from paraph.decision import rules
from paraph.decision.calibration import Level
from paraph.decision.copies import overlay
from paraph.decision.policy import Policy
from paraph.decision.result import Decision
from paraph.errors import UnusableImage
from paraph.explanation import Explanation
from paraph.images import ImageSource
from paraph.ink.signature import Ink
from paraph.profile import Profile
from paraph.reasons import Reason
from paraph.reports.content import Exhibit, Picture, Score
from paraph.reports.pictures import colour_strokes, scanned_region
from paraph.reports.scale import score_scale
from paraph.reports.wording import in_hundred, score_meaning, shown_score, verbal_support

REFERENCE_SIZE = 520, 280
# Any other reason may name a circumstance that the calibration's trials did not have.
AS_CALIBRATED = {"matches", "inconclusive", "differs", "few_references", "turned", "review_requested", "duplicate_id"}


class Judged(Protocol):
    """A signature's own result, fresh or from the log."""

    @property
    def decision(self) -> Decision: ...

    @property
    def score(self) -> float | None: ...

    @property
    def reasons(self) -> tuple[Reason, ...]: ...


def exhibit(
    title: str,
    judged: Judged,
    explanation: Explanation,
    policy: Policy,
    source: ImageSource | None,
) -> Exhibit:
    """The best signature of `explanation`, under the result that it was given."""
    assert explanation.questioned is not None
    ink, level, profile = explanation.questioned.ink, explanation.level, explanation.profile
    references, coloured = _references(profile), explanation.match_map is not None
    caption = "" if coloured else "Without its paper"
    copy = None
    if explanation.copied is not None and _is_copy(judged):
        picture = Image.fromarray(overlay(ink, profile.references[explanation.copied].ink))
        copy = Picture(
            picture, f"Overlaid: this signature blue, {references[explanation.copied].caption} orange, both black"
        )
    return Exhibit(
        title,
        judged.decision,
        judged.reasons,
        score_of(judged, level, policy),
        Picture(colour_strokes(ink, explanation.match_map), caption),
        coloured,
        None if source is None else _scan(source, ink),
        copy,
        references,
        profile.warnings,
    )


def score_of(judged: Judged, level: Level, policy: Policy) -> Score | None:
    if (score := judged.score) is None:
        return None
    text, scale = shown_score(score, level.bound), score_scale(score, level, policy)
    lower, higher = bisect_left(level.genuine, score), len(level.forged) - bisect_left(level.forged, score)
    rank = (
        f"Each dot is 1 in 100 of the trials that calibrated the model. In them, {in_hundred(lower)} genuine "
        f"signatures scored lower than this one, and {in_hundred(higher)} skilled forgeries higher. The score is "
        f"the logarithm, to base 10, of a likelihood ratio; the trials support no figure beyond ±{level.bound:.1f}."
    )
    if _is_copy(judged):
        return Score(text, "The score of a copy says nothing of who made it.", "", scale, rank)
    support = "It is not put on the verbal scale, because of the doubts that the reasons name."
    if all(reason.code in AS_CALIBRATED for reason in judged.reasons):
        support = verbal_support(score, level.bound)
    return Score(text, score_meaning(score, level.bound), support, scale, rank)


def without_repeats(exhibits: Sequence[Exhibit]) -> list[Exhibit]:
    """Show a signer's references once, with the first signature that was compared with them."""
    return [
        replace(each, references=(), warnings=())
        if any(each.references == e.references for e in exhibits[:index])
        else each
        for index, each in enumerate(exhibits)
    ]


def _is_copy(judged: Judged) -> bool:
    return any(reason.code == rules.COPY_CODE for reason in judged.reasons)


def _scan(source: ImageSource, ink: Ink) -> Picture | None:
    try:
        return Picture(scanned_region(source, ink), "As scanned")
    except UnusableImage:  # a stream that the verification has read to its end
        return None


def _references(profile: Profile) -> tuple[Picture, ...]:
    """Each reference's picture and name, without its folders if that tells them apart."""
    short = [PurePath(name).name for name in profile.names]
    names = short if len(set(short)) == len(short) else profile.names
    pictures = (colour_strokes(each.ink, within=REFERENCE_SIZE).convert("L") for each in profile.references)
    return tuple(map(Picture, pictures, names))
