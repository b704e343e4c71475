"""What the networks learn from: generated documents and real pages, signed with real and generated signatures."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from paraph.evaluation.corpus import read_corpus
from paraph.images import open_document
from paraph.images.page import Pixels
from paraph.ink.sides import Sides, area, clipped, scaled, whole, widened
from paraph.progress import track
from paraph.synthesis import Hand
from paraph.synthesis.documents import fields
from paraph.synthesis.documents.capture import Device, Scan, capture
from paraph.synthesis.documents.close_ups import obstruct
from paraph.synthesis.documents.coverage import rescaled, trimmed
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.handwriting import Handwriting, Specimen, drawn
from paraph.synthesis.documents.layouts import random_scan
from paraph.synthesis.documents.pages import office_marks
from paraph.synthesis.documents.samples import coverage_of
from paraph.synthesis.documents.sheet import Content, Entry, Sheet, Supplies
from paraph.synthesis.documents.typefaces import Typefaces
from paraph.training.ink.labels import read_labels

SPECIMENS_PER_CORPUS, GENERATED_HANDS, SPECIMEN_DIAGONAL = 1500, 1200, 620
PAGE_DPI, PAGE_HEIGHT = 150, 285  # a labelled page is taken to be this many millimetres long
REAL_PAGE_SHARE, REAL_CLOSE_UP_SHARE, CROP_SHARE, OBSTRUCTED_SHARE = 0.055, 0.06, 0.13, 0.45
EMPTY_SHARE = 0.3  # of the obstructed crops, which then show the obstacle alone


@dataclass(frozen=True, eq=False)
class LabelledPage:
    grey: Pixels
    boxes: list[Sides]


class Material:
    """Every `hold_out`-th signer and page is left out, or with `held_out` is all that is used; 0 leaves none out."""

    def __init__(
        self,
        corpora: Sequence[Path],
        pages: Sequence[Path],
        fonts: Path | None,
        *,
        seed: int,
        hold_out: int = 0,
        held_out: bool = False,
        specimens: int = SPECIMENS_PER_CORPUS,
    ) -> None:
        def share(items: list) -> list:
            return [item for n, item in enumerate(items, 1) if held_out == bool(hold_out and n % hold_out == 0)]

        dice, sources = Dice(seed), []
        labelled = share([each for manifest in pages for each in read_labels(manifest).items()])
        for corpus in corpora:
            samples = read_corpus(corpus)
            signers = set(share(sorted({sample.signer for sample in samples})))
            paths = [sample.path for sample in samples if sample.signer in signers]
            chosen = dice.sample(paths, min(len(paths), specimens))
            sources.append([_specimen(path, dice) for path in track(chosen, corpus.name)])
        hands = track(range(min(GENERATED_HANDS, specimens)), "Generating signers")
        sources.append([Specimen(coverage_of(np.asarray(Hand(dice.getrandbits(40)).genuine(0)))) for _ in hands])
        self.pages = [_labelled_page(*each) for each in track(labelled, "Reading pages")]
        sources.append([_cut_out(page, box) for page in self.pages for box in page.boxes])
        typefaces = Typefaces(fonts)
        self.supplies = Supplies(typefaces, Handwriting([source for source in sources if source], typefaces))

    def scan(self, dice: Dice) -> Scan:
        if self.pages and dice.chance(REAL_PAGE_SHARE):
            return self._real_page(dice)
        if self.pages and dice.chance(REAL_CLOSE_UP_SHARE):
            return self._real_close_up(dice)
        return self.crop(dice) if dice.chance(CROP_SHARE) else random_scan(dice, self.supplies)

    def crop(self, dice: Dice) -> Scan:
        """A signature alone, as corpora and signature pads give it, or with just one thing too many."""
        while not (specimen := self.supplies.handwriting.signature(dice)).exact:
            pass
        coverage = rescaled(specimen.coverage, dice.around(0.9, 0.3))
        coverage = coverage[:, : round(coverage.shape[1] * dice.pick(1, 1, 1, 1, 1, 1, 0.85))]
        obstructed = dice.chance(OBSTRUCTED_SHARE)
        margin = dice.pick(10, 30, 70) if obstructed else dice.pick(0, 2, 10, 30)
        coverage = np.pad(coverage, margin)
        grey = cv2.convertScaleAbs(coverage, alpha=-dice.uniform(0.5, 1), beta=255)
        sheet = self._sheet(
            dice, grey, np.hypot(*grey.shape) * 25.4 / PAGE_DPI / dice.around(62, 0.2), obstructed and dice.chance(0.5)
        )
        sheet.text[:] = 0
        if obstructed:
            inset = margin / sheet.density
            obstruct(sheet, (inset, inset, sheet.width - inset, sheet.height - inset))
        elif dice.chance(0.15):  # the tips of a line of print beyond the edge
            em = dice.around(4, 0.25)
            y = dice.pick(-dice.uniform(0.3, 0.7) * em, sheet.height - dice.uniform(0.3, 0.7) * em)
            sheet.type(dice.choice(fields.NAMES + fields.CLOSINGS), sheet.width * dice.uniform(-0.1, 0.4), y, em)
        if obstructed and dice.chance(EMPTY_SHARE):
            sheet.pixels[:] = 255
        else:
            sheet.entries.append(Entry(Content.SIGNATURE, whole(grey), ~grey))
        return capture(sheet, dice.weighted({Device.SCREEN: 5, Device.SCANNER: 3, Device.SORTER: 2}), tidy=True)

    def _real_page(self, dice: Dice) -> Scan:
        """As it is, or signed anew."""
        page = dice.choice(self.pages)
        if dice.chance(0.6):
            sheet = self._sheet(dice, page.grey)
            sheet.entries += [Entry(Content.SIGNATURE, box) for box in page.boxes]
        else:
            sheet = self._sheet(dice, _unsigned(page))
            for box in page.boxes:
                left, top, right, bottom = (side / sheet.density for side in box)
                fields.sign(sheet, (left - 3, top - 3, right + dice.uniform(0, 15), bottom + 3))
        office_marks(sheet)
        return capture(sheet, dice.weighted({Device.SCREEN: 6, Device.SCANNER: 2, Device.COPIER: 1}))

    def _real_close_up(self, dice: Dice) -> Scan:
        """A signature across real print: a page's closing, or any part of it."""
        page = dice.choice(self.pages)
        height, width = page.grey.shape
        x, y = dice.randrange(width), dice.randrange(height)
        box = dice.choice(page.boxes) if page.boxes and dice.chance(0.6) else (x - 150, y - 45, x + 150, y + 45)
        left, top, right, bottom = clipped(
            widened(box, dice.uniform(30, 130), dice.uniform(20, 90)), (0, 0, width, height)
        )
        sheet = self._sheet(dice, rescaled(_unsigned(page)[top:bottom, left:right], zoom := dice.uniform(1, 1.6)), zoom)
        foot = sheet.height * dice.uniform(0.7, 0.95)
        fields.sign(sheet, (0.1 * sheet.width, foot - 0.65 * sheet.height, 0.9 * sheet.width, foot))
        return capture(sheet, dice.weighted({Device.SORTER: 3, Device.SCANNER: 1, Device.COPIER: 1}))

    def _sheet(self, dice: Dice, grey: Pixels, zoom: float = 1, in_colour: bool = False) -> Sheet:
        height, width = (side * 25.4 / (zoom * PAGE_DPI) for side in grey.shape)
        sheet = Sheet(dice, self.supplies, (width, height), dpi=zoom * PAGE_DPI, in_colour=in_colour)
        sheet.pixels.T[:] = grey.T
        # Lines of print are where ink alternates with paper along a row.
        busy = cv2.blur(cv2.absdiff(grey, np.roll(grey, 1, 1)), (31, 9))
        sheet.text[:] = busy > 18
        return sheet


def _specimen(path: Path, dice: Dice) -> Specimen:
    if path.suffix == ".npy":
        return Specimen(_traced(np.load(path), dice))
    with open_document(path) as document:
        coverage = coverage_of(document.page(1).grey)
    return Specimen(rescaled(coverage, min(1, SPECIMEN_DIAGONAL / np.hypot(*coverage.shape))))


def _traced(samples: np.ndarray, dice: Dice) -> Pixels:
    """Draw a pen's movement, given as rows of x, y, time, pressure and the stroke's number."""
    points = samples[:, 0].astype(float) + 1j * samples[:, 1].astype(float)
    points *= SPECIMEN_DIAGONAL / max(np.hypot(np.ptp(points.real), np.ptp(points.imag)), 1)
    strokes = np.split(points, np.flatnonzero(np.diff(samples[:, 4])) + 1)
    for _ in range(2):  # Chaikin's corner cutting, since a tablet samples fast strokes sparsely
        strokes = [np.convolve(np.pad(each.repeat(2), 1, "edge"), [0.25, 0.5, 0.25], "valid") for each in strokes]
    return drawn(strokes, dice.randint(1, 3))


def _labelled_page(path: Path, boxes: list[list[float]]) -> LabelledPage:
    with open_document(path) as document:
        page = document.page(1)
    scale = PAGE_HEIGHT / 25.4 * PAGE_DPI / max(page.grey.shape)
    grey = rescaled(page.grey, scale)
    sides = [clipped(scaled((a, b, c, d), scale / page.scale), whole(grey)) for a, b, c, d in boxes]
    return LabelledPage(grey, [box for box in sides if area(box)])


def _cut_out(page: LabelledPage, box: Sides) -> Specimen:
    return Specimen(rescaled(trimmed(~page.grey[box[1] : box[3], box[0] : box[2]]), 1.5), exact=False)


def _unsigned(page: LabelledPage) -> Pixels:
    grey = page.grey.copy()
    for left, top, right, bottom in (widened(box, 6, 2) for box in page.boxes):
        grey[max(top, 0) : bottom, max(left, 0) : right] = 255
    return grey
