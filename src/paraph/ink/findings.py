"""What lies in each of the locator's boxes, and which of those findings a zone chooses."""

from dataclasses import dataclass, replace

import cv2

from paraph.images.page import Page, Pixels
from paraph.inference import Network
from paraph.ink import quality
from paraph.ink.refinement import own_darkness
from paraph.ink.segmenter import Segmentation, cut, segment
from paraph.ink.sides import Sides, area, clipped, moved, overlap
from paraph.ink.signature import Ink
from paraph.ink.strokes import ink_of

UNWRITTEN = "print", "paper"
LIKELY_FROM = 0.45  # a less confident finding is never decided without a person
SETTLED_OVERLAP, SETTLED_INSIDE, MAX_SECOND_LOOKS = 0.72, 0.88, 2  # else the segmenter looks again, around the ink
SHARED_INK = 0.4  # a finding with this much of its ink in a larger one is a part of that
IN_ZONE, COVERS_ZONE = 0.5, 0.7  # a zone chooses the signatures that lie so much in it, or that cover so much of it


@dataclass(frozen=True, eq=False)
class Finding:
    """What the segmenter found in one box of the upright page. `ink` is None if that is no handwriting.

    `confidence` is the locator's times the segmenter's.
    """

    ink: Ink | None
    content: str
    confidence: float
    segmentation: Segmentation


def find_in_box(segmenter: Network, page: Page, box: Sides, confidence: float) -> Finding:
    """Segment `box`, of which the locator has `confidence`, and follow strokes that run out of it."""
    finding = _segmented(segmenter, page, box, confidence)
    for _ in range(MAX_SECOND_LOOKS):
        if not finding.ink or _fits(finding.ink.box, box):
            break
        second = _segmented(segmenter, page, finding.ink.box, confidence)
        # A smaller box that leaves more in doubt has cut the signature, not the clutter.
        if area(finding.ink.box) < area(box) and second.segmentation.doubt > finding.segmentation.doubt:
            break
        box, finding = finding.ink.box, second
    return finding


def _segmented(segmenter: Network, page: Page, box: Sides, confidence: float) -> Finding:
    found = segment(segmenter, page, box)
    content = max(found.contents, key=found.contents.__getitem__)
    confidence *= found.contents[content]
    if content in UNWRITTEN:
        return Finding(None, content, confidence, found)
    if not (ink := ink_of(own_darkness(found.darkness, found.shares), found.window, found.step, page.sides)):
        return Finding(None, "paper", confidence, found)
    doubts = quality.doubts(found.doubt, confidence < LIKELY_FROM)
    return Finding(replace(ink, flaws=(*doubts, *ink.flaws), confidence=confidence), content, confidence, found)


def _fits(ink: Sides, box: Sides) -> bool:
    """Whether the ink fills the box that it was found in, and no stroke runs far out of it."""
    return overlap(ink, box) >= SETTLED_OVERLAP and area(clipped(ink, box)) >= SETTLED_INSIDE * area(ink)


def may_lie_in(box: Sides, bounds: Sides) -> bool:
    return area(clipped(box, bounds)) >= 0.6 * min(IN_ZONE * area(box), COVERS_ZONE * area(bounds))


def is_chosen(ink: Ink, bounds: Sides) -> bool:
    if area(shared := clipped(ink.box, bounds)) >= min(area(ink.box), COVERS_ZONE * area(bounds)):
        return True
    return bool(area(shared)) and int(_drawn(ink, shared).sum()) >= IN_ZONE * int(_drawn(ink, ink.box).sum())


def distinct(findings: list[Finding]) -> list[Finding]:
    """Without those that repeat a part of another, such as one word of a name. The larger of the two stands."""
    kept: list[Finding] = []
    for finding in sorted(findings, key=lambda each: -area(each.ink.box) if each.ink else 0):
        if finding.ink and not any(each.ink and _is_part_of(finding.ink, each.ink) for each in kept):
            kept.append(finding)
    return sorted(kept, key=lambda each: -each.confidence)


def _is_part_of(part: Ink, whole: Ink) -> bool:
    if not area(clipped(part.box, whole.box)):
        return False
    own = _drawn(part, part.box)
    return int(cv2.min(own, _drawn(whole, part.box)).sum()) >= SHARED_INK * int(own.sum())


def _drawn(ink: Ink, window: Sides) -> Pixels:
    """The ink as it lies in a window of the page that meets its box."""
    left, top, right, bottom = ink.box
    return cut(cv2.resize(ink.pixels, (right - left, bottom - top)), moved(window, -left, -top))
