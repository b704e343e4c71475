"""Strips of print and of handwriting, cut out by the same row finder that the product uses."""

import string
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from paraph.evaluation.corpus import read_corpus
from paraph.ink.marks import Marks
from paraph.ink.paper import flatten_paper
from paraph.ink.rows import Row, find_rows
from paraph.progress import track
from paraph.synthesis import Hand
from paraph.training.degrade import as_bitonal_scan, with_other_pen
from paraph.training.locator.labels import read_labels

Strips = list[np.ndarray]

SIGNATURES = {"bengali": 350, "hindi": 700, "utsig": 250, "sigcomp2009": 1000, "crossmedia": 500}
LETTER_REPEATS = 4
GENERATED_SIGNERS = 120
PRINTED_LINES = 6000
PAGES = 250
NO_ORDINARY_FONTS = "D050000L", "StandardSymbols", "Z003", "OCRBE", "OCRBL", "OCRBX", "Math"
PHRASES = (
    "Signature;Sign here;Date;By:;Name;Sincerely,;Yours faithfully,;Very truly yours,;Regards,;Director;Witness;"
    "For and on behalf of;Voter's signature;Signed;Title:;Account holder;Unterschrift;Firma;VOID;Vice President;Ph.D."
)
LETTERS = "eeeeeeettttaaaaooooiiiinnnnsssrrrhhlllddccuummfpgwybvkxjqz"


def handwriting(corpora: Path, rng: np.random.Generator) -> tuple[Strips, Strips]:
    """Return the strips that the row finder mistakes for print, and strips cut anywhere from signatures."""
    mistaken, anywhere = [], []
    for grey in track(_signatures(corpora, rng), "Handwriting"):
        left, top, width, height = cv2.boundingRect(cv2.compare(flat := flatten_paper(grey), 127, cv2.CMP_GT))
        if min(width, height) < 20:
            continue
        flat = flat[top : top + height, left : left + width]
        scale = min(1, 600 / np.hypot(width, height))
        flat = cv2.resize(flat, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for pixels in flat, _worn(flat, rng), as_bitonal_scan(with_other_pen(flat, rng.uniform(0, 2)), rng):
            pixels = _cut(pixels, rng) if rng.random() < 0.25 else np.pad(pixels, rng.choice([0, 3, 60]))
            mistaken += [_strip(row, pixels) for row in find_rows(Marks.of(pixels), fewest=2)[:3]]
            size = rng.uniform(0.02, 0.085) * np.hypot(*pixels.shape)
            row = Row(np.zeros(0, int), 0, pixels.shape[1], rng.uniform(0.1, 1) * len(pixels), 0, size)
            anywhere.append(_strip(row, pixels))
    return mistaken, [strip for strip in anywhere if (strip > 0.5).sum() > 20]


def typeset(fonts: Path, rng: np.random.Generator) -> Strips:
    files = sorted(fonts.rglob("*.[ot]tf"), key=lambda path: path.name)
    files = [path for path in files if path.is_file() and not any(name in path.name for name in NO_ORDINARY_FONTS)]
    strips = []
    for _ in track(range(PRINTED_LINES), "Print"):
        size = int(np.exp(rng.uniform(np.log(11), np.log(44))))
        font = ImageFont.truetype(files[rng.integers(len(files))], size, layout_engine=ImageFont.Layout.BASIC)
        text = _words(rng)
        page = Image.new("L", (int(font.getlength(text)) + 2 * size, 4 * size), 255)
        ImageDraw.Draw(page).text((size, 1.4 * size), text, 0, font)
        page = page.rotate(rng.normal(0, rng.choice([0.01, 0.7, 4])), Image.Resampling.BILINEAR, fillcolor=255)
        pixels = _rescanned(255 - np.asarray(page), size, rng)
        if rng.random() < 0.2:
            edge = int(size * rng.uniform(1.75, 2.2))
            pixels = pixels[edge:] if rng.random() < 0.5 else pixels[:edge]
        elif rng.random() < 0.15:
            pixels = pixels[int(size * rng.uniform(1.1, 1.6)) : int(size * rng.uniform(2.35, 2.9))]
        strips += [_strip(row, pixels) for row in find_rows(Marks.of(pixels), fewest=2)[:1]]
    return strips


def typed(corpora: Path, rng: np.random.Generator) -> Strips:
    """Long rows of real letters, away from their signatures."""
    signed = read_labels(corpora / "pages-train.csv")
    strips = []
    for path in track(rng.permutation(np.array(sorted(signed)))[:PAGES], "Letters"):
        page = 255 - np.asarray(Image.open(path).convert("L"))
        for _, top, _, bottom in signed[path]:
            page[int(top) : int(bottom)] = 0
        height, width = page.shape
        for top in rng.uniform(0.2, 0.75, 3) * height:
            pixels = page[int(top) : int(top + height / 8), width // 8 : width * 5 // 8].copy()
            rows = [row for row in find_rows(Marks.of(pixels)) if len(row.members) >= 10]
            for row in rows[:8]:
                strips.append(_strip(row, pixels))
                edge = int(row.level + row.slope * row.left - rng.uniform(0.1, 0.7) * row.height)
                reach = int(1.3 * row.height)
                part = (
                    pixels[max(edge, 0) : edge + reach] if rng.random() < 0.5 else pixels[max(edge - reach, 0) : edge]
                )
                if rng.random() < 0.4 and len(part):
                    strips += [_strip(cut, part) for cut in find_rows(Marks.of(part), fewest=6)[:1]]
    return strips


def _signatures(corpora: Path, rng: np.random.Generator) -> Iterator[np.ndarray]:
    for name, count in SIGNATURES.items():
        samples = read_corpus(corpora / f"{name}-train.csv")
        for index in rng.choice(len(samples), count, replace=False):
            yield np.asarray(Image.open(samples[index].path).convert("L"))
    for sample in read_corpus(corpora / "letters-train.csv"):
        grey = np.asarray(Image.open(sample.path).convert("L"))
        if not find_rows(Marks.of(255 - grey), fewest=4):  # the others may have print in them
            yield from [grey] * LETTER_REPEATS
    for seed in range(GENERATED_SIGNERS):
        yield np.asarray(Hand(10_000 + seed).genuine(0).convert("L"))


def _strip(row: Row, pixels: np.ndarray) -> np.ndarray:
    margin = 2 * row.height
    strip = row.strip(pixels, row.left - margin, row.right + margin)[0]
    return strip.astype(np.float16)


def _words(rng: np.random.Generator) -> str:
    words = []
    for _ in range(rng.integers(1, 4)):
        kind = rng.random()
        if kind < 0.25:
            words.append(rng.choice(PHRASES.split(";")))
        elif kind < 0.35:
            words.append("".join(rng.choice(list(string.digits * 2 + "/-.,()"), rng.integers(2, 9))))
        elif kind < 0.45:
            words.append(rng.choice(list(string.ascii_uppercase)) + ".")
        else:
            word = rng.choice(list(string.ascii_letters)) + "".join(rng.choice(list(LETTERS), rng.integers(1, 9)))
            words.append(word + rng.choice(["", "", "", ",", ":"]))
    text = " ".join(words)
    return text.upper() if rng.random() < 0.25 else text


def _rescanned(darkness: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    darkness = cv2.GaussianBlur(darkness, (0, 0), rng.uniform(0.2, 0.3 + size / 50))
    if rng.random() < 0.55:
        return flatten_paper(255 - darkness)
    noisy = darkness * (1 + rng.uniform(0, 0.25) * rng.standard_normal(darkness.shape, np.float32))
    return (noisy > rng.uniform(0.2, 0.6) * darkness.max()).astype(np.uint8) * 255


def _worn(flat: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """As a copier leaves a faint pen: in fragments."""
    grain = cv2.resize(rng.random((len(flat) // 4 + 1, flat.shape[1] // 4 + 1), np.float32), flat.shape[::-1])
    faded = (flat * np.clip(3 * (grain - rng.uniform(0, 0.35)), 0, 1)).astype(np.uint8)
    return as_bitonal_scan(faded, rng, skew=rng.uniform(-8, 8))


def _cut(pixels: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    edge = int(len(pixels) * rng.uniform(0.1, 0.5))
    return pixels[edge:] if rng.random() < 0.5 else pixels[: len(pixels) - edge]
