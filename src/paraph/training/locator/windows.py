"""Cut training windows from sheets, as many scanners and cameras would show them."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.locate.cells import CELL
from paraph.ink.locate.view import network_input
from paraph.ink.signature import Pixels
from paraph.training.locator.layouts import generated_sheet, signed_anew, signed_by_many
from paraph.training.locator.marks import Marks, pick
from paraph.training.locator.sheet import OVERSAMPLING, Sheet

WIDTH, HEIGHT = 320, 224
GENERATED_SHARE, SIGNED_ANEW_SHARE, SIGNED_BY_MANY_SHARE = 0.4, 0.14, 0.12
MISTAKE_SHARE, TURNED_SHARE, MIRRORED_SHARE = 0.25, 0.05, 0.1
WINDOWS_PER_SHEET = 3
MIDDLE, RIM = 0.5, 0.85  # from a box's centre, at 0, to its edge, at 1
CELL_Y, CELL_X = (np.indices((HEIGHT // CELL, WIDTH // CELL), np.float32) + 0.5) * CELL


@dataclass(frozen=True, eq=False)
class Window:
    sheet: Sheet
    from_sheet: NDArray[np.float64]
    view: NDArray[np.float32]
    targets: NDArray[np.float32]


class Windows:
    """Draws windows, and returns to the places where the network went wrong."""

    def __init__(self, pages: Sequence[Sheet], marks: Marks, rng: np.random.Generator) -> None:
        self._pages, self._marks, self._rng = pages, marks, rng
        self._mistakes: deque[tuple[Sheet, NDArray[np.float64]]] = deque(maxlen=400)
        self._waiting: list[Sheet] = []
        self._grain = cv2.GaussianBlur(rng.normal(0, 1, (4 * HEIGHT, 4 * WIDTH)).astype(np.float32), (0, 0), 0.7)

    def draw(self) -> Window:
        rng = self._rng
        if len(self._mistakes) > 50 and rng.random() < MISTAKE_SHARE:
            return self._cut(*pick(rng, self._mistakes))
        if not self._waiting:
            # To draw a sheet costs more than to cut a window from it.
            self._waiting = [self._sheet() for _ in range(50)] * WINDOWS_PER_SHEET
        sheet = self._waiting.pop()
        if sheet.boxes and rng.random() < 0.6:
            return self._cut(sheet, np.reshape(pick(rng, sheet.boxes), (2, 2)).mean(0))
        places = rng.integers(sheet.dark.shape, size=(200, 2))
        return self._cut(sheet, places[np.argmax(sheet.dark[*places.T] > 60)][::-1])

    def remember(self, window: Window, logits: NDArray[np.float32]) -> None:
        wanted, counted = window.targets[:2]
        # Any one cell can raise a false alarm, but it takes many to miss a signature.
        errors = np.where(counted > 0, np.where(wanted > 0, -logits - 2, logits), -np.inf)
        if errors.max() > -0.7:
            cell = CELL_X.flat[errors.argmax()], CELL_Y.flat[errors.argmax()], 1
            self._mistakes.append((window.sheet, cv2.invertAffineTransform(window.from_sheet) @ cell))

    def _sheet(self) -> Sheet:
        page = pick(self._rng, self._pages)
        kind = np.cumsum([GENERATED_SHARE, SIGNED_ANEW_SHARE, SIGNED_BY_MANY_SHARE]).searchsorted(self._rng.random())
        if kind == 0:
            return generated_sheet(self._marks, self._rng)
        return page if kind == 3 else (signed_anew if kind == 1 else signed_by_many)(page, self._marks, self._rng)

    def _cut(self, sheet: Sheet, centre: NDArray) -> Window:
        rng = self._rng
        zoom = np.clip(rng.lognormal(0.08, pick(rng, [0.15, 0.35])), 0.55, 2) / OVERSAMPLING
        degrees = rng.normal(0, pick(rng, [1, 1, 6])) + (90 * rng.integers(1, 4) if rng.random() < TURNED_SHARE else 0)
        affine = np.array(cv2.getRotationMatrix2D((0, 0), degrees, zoom)) * rng.lognormal(0, 0.07, (2, 1))
        affine[0] += rng.normal(0, 0.08) * affine[1]
        affine[0] *= -1 if rng.random() < MIRRORED_SHARE else 1
        affine[:, 2] = rng.uniform(0.25, 0.75, 2) * (WIDTH, HEIGHT) - affine[:, :2] @ centre
        large = cv2.warpAffine(sheet.dark, 2 * affine, (2 * WIDTH, 2 * HEIGHT))
        boxes = [_moved(box, affine) for box in sheet.boxes]
        return Window(sheet, affine, network_input(self._worn(np.asarray(large))), targets_for(boxes))

    def _worn(self, large: Pixels) -> Pixels:
        rng = self._rng
        if (wear := rng.random()) < 0.15:
            large = (large > rng.uniform(50, 130)).view(np.uint8) * np.uint8(255)
        elif wear < 0.25:
            large = np.asarray(cv2.dilate(large, np.ones((2, 2), np.uint8)))
        elif wear < 0.4:
            large = np.asarray(cv2.blur(large, (3, 3)))
        dark = cv2.resize(large, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) * np.float32(rng.uniform(0.3, 1.1))
        if rng.random() < 0.4:
            top, left, coarseness = rng.integers(3 * HEIGHT), rng.integers(3 * WIDTH), pick(rng, [1, 1, 2, 4])
            grain = self._grain[top : top + HEIGHT // coarseness, left : left + WIDTH // coarseness]
            dark += np.maximum(cv2.resize(grain, (WIDTH, HEIGHT)) + 0.6, 0) * np.float32(rng.uniform(2, 18))
        return np.asarray(cv2.convertScaleAbs(dark))


def _moved(box: Sequence[float], affine: NDArray[np.float64]) -> NDArray[np.float64]:
    """The box of the ellipse inside `box`, since ink seldom reaches the corners that a turn swings out."""
    corners = np.reshape(box, (2, 2))
    centre = affine @ (*corners.mean(0), 1)
    half = np.linalg.norm(affine[:, :2] * (corners[1] - corners[0]) / 2, axis=1)
    return np.concatenate([centre - half, centre + half])


def targets_for(boxes: Sequence[NDArray[np.float64]]) -> NDArray[np.float32]:
    """Per cell: whether it is amid a signature, the weights of that and of its box, and the box's four distances.

    The outer rim of a signature counts against it, which parts close neighbours. The ring within that, and all of a
    signature that is mostly outside the window, count neither way.
    """
    targets = np.ones((7, *CELL_X.shape), np.float32)
    targets[0], targets[1], targets[2] = 0, 0.06, 0
    for box in boxes:
        left, top, right, bottom = np.clip(box, 0, (WIDTH, HEIGHT) * 2)
        sides = np.stack([CELL_X - left, CELL_Y - top, right - CELL_X, bottom - CELL_Y])
        inside = sides.min(0) > 0
        if (right - left) * (bottom - top) < 0.6 * (box[2] - box[0]) * (box[3] - box[1]) or not inside.any():
            targets[1, inside & (targets[0] == 0)] = 0
            continue
        off_centre = np.hypot((sides[0] - sides[2]) / (right - left), (sides[1] - sides[3]) / (bottom - top))
        targets[1, (off_centre < RIM) & (targets[0] == 0)] = 0
        amid = inside & (off_centre <= max(MIDDLE, off_centre.min()))
        weight = np.exp(-2.5 * off_centre**2) * inside
        nearest = weight / weight.sum() > targets[2]
        targets[0, amid], targets[1, amid] = 1, 2 / max(amid.sum(), 1)
        targets[2, nearest], targets[3:, nearest] = weight[nearest] / weight.sum(), sides[:, nearest]
    return targets
