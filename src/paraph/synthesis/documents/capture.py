"""A sheet as scanners, cheque sorters, faxes, photocopiers and phones see it."""

from dataclasses import dataclass
from enum import StrEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images.page import Pixels
from paraph.ink.sides import Sides, area, clipped, moved, whole, widened
from paraph.synthesis.documents.dice import Dice
from paraph.synthesis.documents.sheet import Entry, Sheet

Floats = NDArray[np.float32]
GRID = 8  # pixels between the points at which a distortion is worked out


class Device(StrEnum):
    SCREEN = "screen"  # the sheet's own pixels, as a pad or a PDF gives them
    SCANNER = "scanner"
    SORTER = "sorter"
    FAX = "fax"
    COPIER = "copier"
    PHONE = "phone"


@dataclass(frozen=True, eq=False)
class Scan:
    """A captured document and the truth about it.

    `text` is 1 on lines of print, with a value for every `GRID` pixels. `density` is in pixels a millimetre.
    """

    pixels: Pixels
    entries: list[Entry]
    text: Pixels
    density: float

    @property
    def grey(self) -> Pixels:
        return self.pixels if self.pixels.ndim == 2 else cv2.cvtColor(self.pixels, cv2.COLOR_RGB2GRAY)


def capture(sheet: Sheet, device: Device, *, tidy: bool = False) -> Scan:
    """A `tidy` scan has no specks, folds or dim light."""
    dice, shape = sheet.dice, sheet.text.shape
    if device is Device.SCREEN:
        entries = [kept for entry in sheet.entries if (kept := _tight(entry, entry.box, entry.darkness))]
        return Scan(sheet.pixels, entries, sheet.text[GRID // 2 :: GRID, GRID // 2 :: GRID], sheet.density)
    bitonal = device in (Device.SORTER, Device.FAX, Device.COPIER)
    pixels = cv2.cvtColor(sheet.pixels, cv2.COLOR_RGB2GRAY) if bitonal and sheet.pixels.ndim == 3 else sheet.pixels
    grid = _distortion(dice, shape, sheet.density, by_hand=device is Device.PHONE)
    sources = cv2.resize(grid, None, fx=GRID, fy=GRID)[: shape[0], : shape[1]]
    surround = sheet.any_colour(10, 170) if dice.chance(0.7 if device is Device.PHONE else 0.15) else (255, 255, 255)
    pixels = cv2.remap(pixels, sources, None, cv2.INTER_LINEAR, borderValue=surround)
    if device is Device.COPIER or (dice.chance(0.08) and not tidy):
        pixels = _speckled(pixels, dice)
    if device is Device.PHONE or (dice.chance(0.15) and not tidy):
        pixels = _lit(pixels, dice, sheet.density, unevenly=device is Device.PHONE)

    blur = dice.uniform(0.5, 1.3) if device is Device.PHONE else dice.pick(0, 0, 0.5, 0.8)
    pixels = _blurred(pixels, blur, device)
    noise = dice.noise(shape, dice.pick(1, 1, 1.6)) * dice.uniform(0.5, 6)
    pixels = cv2.add(pixels, cv2.merge([noise] * 3) if pixels.ndim == 3 else noise, dtype=cv2.CV_8U)
    paper = float(np.percentile(pixels[::GRID, ::GRID], 70))
    threshold = _threshold(pixels, dice, paper, locally=device is Device.SORTER) if bitonal else None

    entries = []
    for entry in sheet.entries:
        box, darkness = _followed(entry, grid, sources)
        if darkness is not None and entry.darkness is not None:
            window, darkness = np.s_[box[1] : box[3], box[0] : box[2]], _blurred(darkness, blur, device)
            if threshold is not None:
                alone = paper * (1 - darkness / np.float32(255)) + noise[window]
                darkness = ((alone < threshold[window]) & (darkness > 8)) * np.uint8(255)
        if darkness is not None and (kept := _tight(entry, box, darkness)):
            entries.append(kept)
    if threshold is not None:
        pixels = (pixels >= threshold) * np.uint8(255)
    elif dice.chance(0.6):
        pixels = cv2.imdecode(cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, dice.randint(45, 95)])[1], -1)
    return Scan(pixels, entries, cv2.remap(sheet.text, grid, None, cv2.INTER_NEAREST), sheet.density)


def _distortion(dice: Dice, shape: tuple[int, ...], density: float, *, by_hand: bool) -> Floats:
    """For every `GRID` pixels of the picture, the (x, y) of the sheet that it shows."""
    rows, columns = np.indices([-(-side // GRID) for side in shape], np.float32) * GRID + (GRID - 1) / 2
    middle, size = complex(shape[1], shape[0]) / 2, max(shape)
    points = columns + 1j * rows - middle
    points *= np.exp(1j * np.radians(dice.gauss(0, 2.5 if by_hand else dice.pick(0.3, 0.6, 1.5))))
    if by_hand:
        points *= dice.uniform(0.97, 1.15) + (points * complex(dice.gauss(0, 0.08), dice.gauss(0, 0.08))).real / size
        bow = np.sin(columns / size * dice.uniform(2, 6) + dice.uniform(0, 6) + rows / size * dice.gauss(0, 2))
        points += 1j * density * dice.uniform(0, 1.4) * bow
    points += middle
    return np.dstack([points.real, points.imag]).astype(np.float32)


def _followed(entry: Entry, grid: Floats, sources: Floats) -> tuple[Sides, Pixels | None]:
    """Where an entry lies after the distortion, and its darkness there."""
    left, top, right, bottom = widened(entry.box, GRID, GRID)
    x, y, width, height = cv2.boundingRect(cv2.inRange(grid, (left, top), (right, bottom)))
    box = clipped((GRID * x, GRID * y, GRID * (x + width), GRID * (y + height)), whole(sources))
    if not area(box):
        return box, None
    left, top, right, bottom = entry.box
    darkness = np.full((bottom - top, right - left), 255, np.uint8) if entry.darkness is None else entry.darkness
    local = sources[box[1] : box[3], box[0] : box[2]] - np.array([left, top], np.float32)
    return box, cv2.remap(darkness, local, None, cv2.INTER_LINEAR)


def _tight(entry: Entry, box: Sides, darkness: Pixels | None) -> Entry | None:
    """The entry with the box of what can be seen of it, or None if that is nothing."""
    if darkness is None:
        return entry
    x, y, width, height = cv2.boundingRect(cv2.compare(darkness, (max(12, int(darkness.max()) // 8),), cv2.CMP_GT))
    seen = None if entry.darkness is None else darkness[y : y + height, x : x + width]
    return (
        Entry(entry.content, moved((x, y, x + width, y + height), *box[:2]), seen) if min(width, height) > 3 else None
    )


def _blurred(pixels: Pixels, sigma: float, device: Device) -> Pixels:
    if device is Device.FAX:  # half as many rows to the inch
        return cv2.blur(pixels, (1, 2))[1::2].repeat(2, 0)[np.minimum(np.arange(len(pixels)), len(pixels) // 2 * 2 - 1)]
    return cv2.GaussianBlur(pixels, (0, 0), sigma) if sigma else pixels


def _speckled(pixels: Pixels, dice: Dice) -> Pixels:
    grain = dice.noise(pixels.shape, dice.pick(1.5, 2, 2.6, 3.5))
    if dice.chance(0.4):
        grain += 0.3 * dice.noise(pixels.shape, 80)
    specks = cv2.compare(grain, (dice.uniform(1.35, 2.6),), cv2.CMP_GT)
    if dice.chance(0.15):
        x = dice.randrange(specks.shape[1])
        specks[:, x : x + dice.randint(1, 3)] = 255
    return cv2.subtract(pixels, (dice.uniform(170, 255),) * 3, dst=pixels, mask=specks)


def _lit(pixels: Pixels, dice: Dice, density: float, *, unevenly: bool) -> Pixels:
    """Dimmer and tinted, perhaps with a shadow's edge and a fold."""
    height, width = pixels.shape[:2]
    rows, columns = np.indices((height // 3 + 1, width // 3 + 1), np.float32) * 3

    def distance_from(angle: float) -> Floats:
        x, y = width * dice.random(), height * dice.random()
        return ((columns - x) * float(np.cos(angle)) + (rows - y) * float(np.sin(angle))) / density

    light = np.full(rows.shape, dice.uniform(0.6, 1) if unevenly else dice.uniform(0.85, 1), np.float32)
    if unevenly:
        light *= 1 - dice.uniform(0, 0.22) * (1 + np.tanh(distance_from(dice.uniform(0, 6.3)) / dice.around(8, 1)))
    if dice.chance(0.4):
        fold = distance_from(dice.pick(0, np.pi / 2) + dice.gauss(0, 0.04)) / dice.uniform(0.2, 0.8)
        light *= 1 - dice.uniform(0.08, 0.35) * np.exp(-(fold**2).clip(max=30))
    tints = [1, dice.uniform(0.92, 1), dice.uniform(0.8, 1.03)] if pixels.ndim == 3 else [1]
    shade = cv2.merge([cv2.convertScaleAbs(light, alpha=255 * tint) for tint in tints])
    return cv2.multiply(pixels, cv2.resize(shade, (width, height)), scale=1 / 255)


def _threshold(grey: Pixels, dice: Dice, paper: float, *, locally: bool) -> Floats:
    """One level for the page, or Sauvola's for each pixel, which keeps some of a security pattern."""
    if not locally or dice.chance(0.25):
        return np.full(grey.shape, paper * dice.uniform(0.6, 0.85), np.float32)
    window, k = (dice.randint(15, 51),) * 2, dice.uniform(0.1, 0.3)
    mean = cv2.boxFilter(grey, cv2.CV_32F, window)
    deviation = cv2.sqrt(cv2.max(cv2.sqrBoxFilter(grey, cv2.CV_32F, window) - mean * mean, 0))
    return mean * (1 - k + k / 128 * deviation)
