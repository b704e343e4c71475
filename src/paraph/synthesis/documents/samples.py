"""Documents that bear given signatures, for examples and tests."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
from PIL import Image

from paraph.images.page import Pixels
from paraph.ink.paper import darkness_of
from paraph.synthesis.documents.capture import Device, Scan, capture
from paraph.synthesis.documents.cheques import cheque_form, halves
from paraph.synthesis.documents.coverage import FAINT, trimmed
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.handwriting import Handwriting, Specimen
from paraph.synthesis.documents.layouts import LAYOUTS, random_scan
from paraph.synthesis.documents.sheet import Content, Sheet, Supplies
from paraph.synthesis.documents.typefaces import Typefaces

BLUE_BLACK = 25, 30, 80


def cheque(signatures: Sequence[Image.Image], *, seed: int, bitonal: bool = False, amount: str = "") -> Image.Image:
    """A filled-in cheque at 200 dpi, with up to two signatures. `amount` holds figures, points and commas."""
    sheet = Sheet(Dice(seed), _supplies([]), (203, 92), dpi=200, in_colour=not bitonal)
    _, _, right, bottom = cheque_form(sheet, amount=amount, tidy=True)
    place = right - (106 if signatures[1:] else 72), bottom - 22, right - 3, bottom - 3
    for signature, part in zip(signatures, halves(place, stacked=False) if signatures[1:] else [place], strict=False):
        sheet.fit(coverage_of(np.asarray(signature.convert("L"))), part, BLUE_BLACK, Content.SIGNATURE)
    image = Image.fromarray(capture(sheet, Device.SORTER if bitonal else Device.SCANNER, tidy=True).pixels)
    return image.convert("1") if bitonal else image


def document(layout: str, signatures: Sequence[Image.Image], *, seed: int) -> Scan:
    """One of `LAYOUTS`, filled in at random with `signatures`, on any device."""
    if layout not in LAYOUTS:
        raise ValueError(f"There is no layout {layout!r}. Choose from: {', '.join(LAYOUTS)}.")
    specimens = [Specimen(coverage_of(np.asarray(each.convert("L")))) for each in signatures]
    return random_scan(Dice(seed), _supplies([specimens]), layout)


def coverage_of(grey: Pixels) -> Pixels:
    """The ink of a signature on plain paper."""
    darkness = cv2.subtract(darkness_of(grey), (FAINT / 3,))
    full = np.percentile(darkness[darkness >= darkness.max() / 3], 75)
    return trimmed(cv2.convertScaleAbs(darkness, alpha=255 / max(full, 1)))


def _supplies(sources: list[list[Specimen]]) -> Supplies:
    return Supplies(_typefaces(), Handwriting(sources, _typefaces()))


@cache
def _typefaces() -> Typefaces:
    return Typefaces()
