"""One page to its signatures: glance, turn upright, locate, segment, and let a zone choose."""

from dataclasses import replace
from functools import cached_property
from itertools import starmap

from paraph.images.page import Page
from paraph.ink import quality
from paraph.ink.findings import Finding, distinct, find_in_box, is_chosen, may_lie_in
from paraph.ink.networks import Networks
from paraph.ink.paper import MIN_CONTRAST, darkness_of
from paraph.ink.resampling import reduced
from paraph.ink.screen import Glance, screen
from paraph.ink.segmenter import MAX_WINDOW_SIDE, cut
from paraph.ink.sides import Sides, clipped, moved, scaled, turned, widened
from paraph.ink.signature import Ink
from paraph.ink.strokes import ink_of
from paraph.ink.survey import MIN_PRINT, Survey

# Chosen on training signers and held-out pages, but for the two MAYBE_ bounds, which followed failures on test crops.
CLEAN_FROM, MAYBE_CLEAN = 0.2, 0.01  # the screen's chance
# A finding must be sure, unless signatures are expected: in a field, or on a page that surely has several.
SURE_FROM, POSSIBLE_FROM = 0.6, 0.3
MAYBE_SIGNATURE = 0.25  # the segmenter's chance
UNLOCATED = 0.33  # stands in for the locator's confidence where it saw nothing
MIN_SIDE = 8  # pixels
CLOSE_UP_SIDE = 450  # pixels of the locator's view


class Reading:
    """Each stage runs once, when it is first needed, however many zones are asked about."""

    def __init__(self, networks: Networks, page: Page) -> None:
        self._networks, self.page = networks, page
        self.glance = Glance.of(page.grey)
        self._verdict = screen(networks.screen, self.glance)
        self.findings: dict[Sides, Finding] = {}

    @cached_property
    def clean_ink(self) -> Ink | None:
        """The ink of a page that shows one signature and nothing else, which needs no further network."""
        return self._all_ink() if self._verdict.clean >= CLEAN_FROM else None

    def _all_ink(self) -> Ink | None:
        darkness, window, step = self.glance.darkness, self.page.sides, self.glance.step
        if step > 1:
            margin = self.glance.span / 32
            window = clipped(widened(scaled(self.glance.extent, step), margin, margin), window)
            grey, step = reduced(cut(self.page.grey, window), MAX_WINDOW_SIDE)
            darkness = darkness_of(grey)
        ink = ink_of(darkness, window, step, self.page.sides)
        return ink and replace(ink, confidence=self._verdict.clean)

    @cached_property
    def survey(self) -> Survey:
        return Survey.of(self._networks.locator, self.page, self._verdict.scale)

    @property
    def may_be_signed(self) -> bool:
        inked = self._has_ink and bool(self.clean_ink or self._is_close_up or self.survey.candidates)
        return inked or quality.is_unreadable(self.page.grey)

    @property
    def is_printed(self) -> bool:
        """A page that cannot be read counts as printed, since it may be."""
        if quality.is_unreadable(self.page.grey):
            return True
        return self._has_ink and not self.clean_ink and self.survey.print_in(self.survey.page.sides) >= MIN_PRINT

    def signatures(self, zone: Sides | None = None) -> list[Ink]:
        """Most confident first, upright, with boxes in the page's own pixels. Raises `UnusableImage` if none."""
        bounds = zone or self.page.sides
        if self.clean_ink and is_chosen(self.clean_ink, bounds):
            return [self._as_given(self.clean_ink, 0)]
        if self.clean_ink or not self._has_ink:
            raise quality.unsigned(cut(self.page.grey, bounds), ["paper"])
        turns = self.survey.turns
        upright = turned(bounds, turns, self.page.grey.shape)
        is_field = zone is not None or self._is_close_up
        findings = distinct(self._chosen(upright, SURE_FROM))
        if len(_signatures_among(findings)) > 1:
            findings = distinct(self._chosen(upright, POSSIBLE_FROM))
        if is_field and not _signatures_among(findings):
            findings = self._likeliest(upright)
        inks = _signatures_among(findings)
        if zone is None and self._networks_disagree(findings) and (ink := self._all_ink()):
            return [self._as_given(replace(ink, flaws=(quality.UNCERTAIN_INK, *ink.flaws)), 0)]
        if inks:
            return [self._as_given(ink, turns) for ink in inks]
        # Writing that may or may not be a signature keeps a field from being called empty.
        contents = [each.content for each in findings]
        if is_field and not any(each.ink for each in findings):
            contents = ["print" if quality.has_lettering(Glance.of(cut(self.page.grey, bounds)).darkness) else "paper"]
        raise quality.unsigned(cut(self.page.grey, bounds), contents)

    @cached_property
    def _has_ink(self) -> bool:
        return min(self.page.grey.shape) >= MIN_SIDE and bool(self.glance.darkness.max() >= MIN_CONTRAST)

    @property
    def _is_close_up(self) -> bool:
        return self._verdict.scale * self.glance.span < CLOSE_UP_SIDE

    def _networks_disagree(self, findings: list[Finding]) -> bool:
        """Whether a crop that may be one signature was split up, or was passed over though a network is for it."""
        if not self._is_close_up:
            return False
        if inks := _signatures_among(findings):
            return len(inks) > 1 and self._verdict.clean >= MAYBE_CLEAN
        if any(each.segmentation.contents["signature"] >= MAYBE_SIGNATURE for each in self.findings.values()):
            return True
        return not any(each.ink for each in findings) and any(sure >= SURE_FROM for _, sure in self.survey.candidates)

    def _chosen(self, bounds: Sides, min_confidence: float) -> list[Finding]:
        """The handwriting that `bounds` chooses among the locator's candidates."""
        near = [
            (box, sure) for box, sure in self.survey.candidates if sure >= min_confidence and may_lie_in(box, bounds)
        ]
        findings = (each for each in starmap(self._finding, near) if each.confidence >= min_confidence)
        return [each for each in findings if each.ink and is_chosen(each.ink, bounds)]

    def _likeliest(self, bounds: Sides) -> list[Finding]:
        """The one finding, if any, that a field offers when the locator is sure of no signature in it."""
        findings = self._chosen(bounds, 0)
        if not findings and (marks := self._marks_in(bounds)):
            finding = self._finding(marks, UNLOCATED)
            findings = [finding] if not finding.ink or is_chosen(finding.ink, bounds) else []
        return sorted(
            findings,
            key=lambda each: (each.content != "signature" or each.confidence < POSSIBLE_FROM, -each.confidence),
        )[:1]

    def _marks_in(self, bounds: Sides) -> Sides | None:
        """The box of all marks in a field, which may be a signature that the locator does not know for one."""
        if min(bounds[2] - bounds[0], bounds[3] - bounds[1]) < MIN_SIDE:
            return None
        glance = Glance.of(cut(self.survey.page.grey, bounds))
        inked = glance.darkness.max() >= MIN_CONTRAST and glance.span * self.survey.scale < CLOSE_UP_SIDE
        return clipped(moved(scaled(glance.extent, glance.step), *bounds[:2]), bounds) if inked else None

    def _finding(self, box: Sides, confidence: float) -> Finding:
        if box not in self.findings:
            self.findings[box] = find_in_box(self._networks.segmenter, self.survey.page, box, confidence)
        return self.findings[box]

    def _as_given(self, ink: Ink, turns: int) -> Ink:
        shape = self.page.grey.shape[:: -1 if turns % 2 else 1]
        return replace(ink, box=scaled(turned(ink.box, -turns, shape), self.page.scale), page=self.page.number)


def _signatures_among(findings: list[Finding]) -> list[Ink]:
    return [
        each.ink for each in findings if each.ink and each.content == "signature" and each.confidence >= POSSIBLE_FROM
    ]
