"""The marks that generated sheets are made of: print, everyday handwriting and signatures.

Each is a small picture of darkness, with 0 for paper.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TypeVar

import cv2
import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFont
from skimage.morphology import skeletonize

from paraph.ink.locate.view import darkness, resized
from paraph.ink.signature import Pixels

Item = TypeVar("Item")

UPRIGHT = ["DejaVuSans", "DejaVuSans-Bold", "DejaVuSansMono", "DejaVuSerif", "STIXGeneral", "STIXGeneralBol", "cmtt10"]
SLANTED = ["DejaVuSans-Oblique", "DejaVuSerif-Italic", "STIXGeneralItalic", "STIXGeneralBolIta", "cmti10"]
WORDS = (
    "the of and to in that for with this by any shall be is are not our your account agreement payment bank branch "
    "voter ballot county declare penalty address street road city order bearer only hundred thousand twenty fifty "
    "six eight four dollars pounds rupees received enclosed please regarding January August Company Limited Maria "
    "Kumar Johnson Peter Garcia Singh Office Insurance quality judge five zero 2024 1,250.00 No. 47 (b)"
)
LABELS = "Name,Pay,Pay to the order of,Amount,Address,Date,City,Memo,Print name,Phone,Rupees,Account No.,Place,Title"
CAPTIONS = "Signature,Authorised signature,Please sign above,Sign here,Signed:,X,By:,Voter's signature,SIGNATURE"
CLOSINGS = "Sincerely,Yours faithfully,Very truly yours,Kind regards"
PRINT_SIZE = 28
SIGNATURE_SIDE = 420


def pick(rng: np.random.Generator, items: Sequence[Item]) -> Item:
    return items[int(rng.integers(len(items)))]


class Marks:
    """A stock of marks, made once. `signatures` holds one list for each source, and each is drawn as often."""

    def __init__(
        self, signatures: Sequence[Sequence[Pixels]], cursive: Sequence[Pixels], rng: np.random.Generator
    ) -> None:
        self.signatures, self.cursive = signatures, cursive
        self.lines = [[_printed(_words(rng, 22), font) for _ in range(12)] for font in UPRIGHT + SLANTED]
        self.labels, self.captions, self.closings = (
            [_printed(text, font) for text in texts.split(",") for font in UPRIGHT]
            for texts in (LABELS, CAPTIONS, CLOSINGS)
        )
        self.codes = [_printed(_figures(rng) + " " + _figures(rng), pick(rng, UPRIGHT)) for _ in range(30)]
        self.written_words = [_written(_words(rng, int(rng.integers(2, 6))), rng) for _ in range(200)]
        self.written_figures = [_written(_figures(rng), rng) for _ in range(120)]


def cut_out(grey: Pixels) -> Pixels:
    """The strokes of a clean image, at full darkness and without margins."""
    dark = darkness(resized(grey, 2 * SIGNATURE_SIDE))
    dark = np.asarray(cv2.convertScaleAbs(dark, alpha=255 / max(int(dark.max()), 1)))
    left, top, width, height = cv2.boundingRect((cv2.blur(dark, (5, 5)) > 50).view(np.uint8))
    return resized(dark[top : top + height, left : left + width] if width else dark, SIGNATURE_SIDE)


def _words(rng: np.random.Generator, count: int) -> str:
    text = " ".join(rng.choice(WORDS.split(), count))
    return pick(rng, [text, text, text, text.title(), text.title(), text.upper()])


def _figures(rng: np.random.Generator) -> str:
    form = pick(rng, ["##/##/20##", "#-##-##", "##,##,###/-", "$#,###.##", "### ####", "######", "## May 20##"])
    return "".join(str(rng.integers(10)) if letter == "#" else letter for letter in form)


@cache
def _font(name: str, size: int) -> ImageFont.FreeTypeFont:
    # Matplotlib's fonts are the same on every machine.
    path = Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf")
    return ImageFont.truetype(path, size, layout_engine=ImageFont.Layout.BASIC)


def _printed(text: str, font_name: str, size: int = PRINT_SIZE) -> Pixels:
    font = _font(font_name, size)
    image = Image.new("L", (round(font.getlength(text)) + 8, round(1.3 * size)))
    ImageDraw.Draw(image).text((4, size), text, 255, font, anchor="ls")
    return np.asarray(image)


def _written(text: str, rng: np.random.Generator) -> Pixels:
    """Print that is thinned to a pen's line and warped until it looks written by hand."""
    letters = np.pad(_printed(text, pick(rng, [*SLANTED, "DejaVuSans"]), 48), 12)
    height, width = letters.shape
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    x += rng.uniform(-0.1, 0.3) * (y - height / 2)
    for wavelength, reach in (14, 2.2), (45, 4.5):
        noise = rng.normal(0, reach, (height // wavelength + 2, width // wavelength + 2, 2)).astype(np.float32)
        shift = np.asarray(cv2.resize(noise, (width, height), interpolation=cv2.INTER_CUBIC), np.float32)
        x, y = x + shift[..., 0], y + shift[..., 1]
    line = skeletonize(cv2.remap(letters, x, y, cv2.INTER_LINEAR) > 70).view(np.uint8) * np.uint8(255)
    return np.asarray(cv2.GaussianBlur(cv2.dilate(line, np.ones((rng.integers(2, 5),) * 2)), (3, 3), 0), np.uint8)[8:-8]
