"""Print: fonts, sorted by the scripts that they can set, and invented text in each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font
from PIL import Image, ImageDraw, ImageFont

from paraph.images.page import Pixels
from paraph.synthesis.documents.coverage import trimmed
from paraph.synthesis.documents.dice import Dice

EM = 40  # pixels; text is set at this size once, and rescaled
LINES_PER_FACE, WORDS_PER_LINE = 10, 22
PROSE = """the of and to in that is for it as with be on by at this have from or which we our you your will shall any
all account payment agreement party hereby signed date under following period notice office county state law bank
company request information copy enclosed please regarding thank further declare true correct penalty voter ballot
address registered amount total services provide subject terms Board Director Street January 2019 15 No. (a) 4.2"""
# For each script, the letters that words are made of, and the vowel signs that may follow one.
LETTERS = {
    "devanagari": ("कखगचजटडतथदधनपबभमयरलवशसह", "ािीुूेैों"),
    "bengali": ("কখগচজটডতথদধনপবভমযরলশসহ", "ািীুূেো"),
    "arabic": ("ابتثجحخدذرزسشصضطعغفقكلمنهوي", ""),
    "chinese": (
        "的是在有人中大为上个国我以要他时来用们生到作地于出就分对成会可主发年动同工签名日期银行支票金额公司章",
        "",
    ),
}
SCRIPT_SHARES = {"latin": 0.76, "devanagari": 0.09, "bengali": 0.02, "arabic": 0.07, "chinese": 0.06}
SYMBOLS = (*range(0x2600, 0x27C0), *range(0xF000, 0xF2E0))
BUNDLED = "DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral", "STIXGeneralItalic"


@dataclass(frozen=True)
class Face:
    path: Path
    script: str = "latin"

    def set(self, text: str, em: int = EM) -> Pixels:
        """A coverage that is 1.5 `em` high. In another script, as many invented words stand in for Latin ones."""
        if self.script != "latin" and any(map(str.isalpha, text)):
            text = invented_words(self.script, Dice(text), len(text.split()))
        return _set(self.path, text, em)

    def prose(self, dice: Dice, ems: float) -> Pixels:
        """Running text, up to `ems` long."""
        words = Dice(dice.randrange(LINES_PER_FACE))
        text = invented_words(self.script, words, WORDS_PER_LINE)
        line = _set(self.path, text.upper() if words.chance(0.12) else text)
        spaces = np.flatnonzero(~line.any(0))
        start = dice.choice([0, *spaces[spaces < line.shape[1] - ems * EM].tolist()])
        return line[:, start : start + max(1, int(ems * EM))]


class Typefaces:
    """The fonts under `folder`, or else a few that come with Matplotlib.

    Those in a subfolder `handwriting` stand for people's writing, and those in `script` for typed signatures.
    """

    def __init__(self, folder: Path | None = None) -> None:
        bundled = [Path(matplotlib.get_data_path(), "fonts", "ttf", f"{name}.ttf") for name in BUNDLED]
        paths = sorted(path for path in folder.rglob("*") if path.suffix in (".ttf", ".otf", ".ttc")) if folder else []
        printed = [path for path in paths if path.parent.name not in ("handwriting", "script")] + bundled
        self.handwriting = [Face(path) for path in paths if path.parent.name == "handwriting"]
        self.script = [Face(path) for path in paths if path.parent.name == "script"] or [Face(bundled[-1])]
        glyphs = {path: FT2Font(str(path)).get_charmap() for path in printed}
        samples = {"latin": "aZ"} | {script: letters for script, (letters, _) in LETTERS.items()}
        self._faces = {
            script: [Face(path, script) for path in printed if all(ord(letter) in glyphs[path] for letter in sample)]
            for script, sample in samples.items()
        }
        symbols = [(path, [chr(code) for code in SYMBOLS if code in glyphs[path]]) for path in printed]
        self._symbols = [each for each in symbols if len(each[1]) > 100]

    def face(self, dice: Dice, script: str | None = None) -> Face:
        return dice.choice(self._faces[script or dice.weighted(SCRIPT_SHARES)] or self._faces["latin"])

    def symbol(self, dice: Dice) -> Pixels:
        path, symbols = dice.choice(self._symbols)
        return trimmed(_set(path, dice.choice(symbols), 3 * EM))


def invented_words(script: str, dice: Dice, count: int) -> str:
    if script == "latin":
        return " ".join(dice.choices(PROSE.split(), k=count))
    letters, signs = LETTERS[script]

    def word(vowels: Sequence[str]) -> str:
        return "".join(dice.choice(letters) + dice.choice(vowels) for _ in range(dice.randint(2, 4)))

    return " ".join(word([*signs, "", "", "", ""]) for _ in range(count))


@cache
def _font(path: Path, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(path, size)


@lru_cache(maxsize=8000)
def _set(path: Path, text: str, size: int = EM) -> Pixels:
    font = _font(path, size)
    image = Image.new("L", (int(font.getlength(text)) + size // 4, size * 3 // 2))
    ImageDraw.Draw(image).text((size // 8, size * 1.1), text, 255, font, anchor="ls")
    return np.asarray(image)
