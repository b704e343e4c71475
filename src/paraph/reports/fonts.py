"""Fonts to embed in a PDF file, so that names in any script can be read wherever it is opened."""

import unicodedata
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.ft2font import FT2Font

# Matplotlib brings DejaVu, which has the Latin, Greek, Cyrillic, Armenian, Georgian, Hebrew and Arabic letters.
_BUNDLED = Path(matplotlib.get_data_path()) / "fonts" / "ttf"
REGULAR, BOLD = _BUNDLED / "DejaVuSans.ttf", _BUNDLED / "DejaVuSans-Bold.ttf"
DIRECTION_OVERRIDES = "\u202d\u202e"  # in a name, one would show the rest of the line backwards


@lru_cache(maxsize=4096)
def font_for(character: str) -> Path | None:
    """The bundled font, or else one on this computer that has `character`."""
    if character in DIRECTION_OVERRIDES:
        return None
    if _has(REGULAR, character):
        return REGULAR
    if unicodedata.category(character).startswith("C"):
        return None
    return next((path for path in _installed() if _has(path, character)), None)


def legible(text: str) -> str:
    """`text`, with the number of each character that no font has in its place: a record must drop nothing."""
    return "".join(each if each == "\n" or font_for(each) else f"[U+{ord(each):04X}]" for each in text)


@cache
def _installed() -> list[Path]:
    """Noto Sans first, which has a plain face for every script."""
    from matplotlib.font_manager import findSystemFonts

    paths = [Path(each) for each in findSystemFonts()]
    return sorted(paths, key=lambda path: (not path.name.startswith("NotoSans"), "Regular" not in path.name, path.name))


def _has(font: Path, character: str) -> bool:
    codes = _codes(font)
    return bool(ord(character) in codes[codes.searchsorted(ord(character)) :][:1])


@cache
def _codes(font: Path) -> np.ndarray:
    """The characters that a font has outlines for, sorted."""
    with suppress(RuntimeError, OSError):  # a damaged file, or a font of bitmaps
        return np.array(sorted(FT2Font(str(font)).get_charmap()), np.uint32)
    return np.zeros(0, np.uint32)
