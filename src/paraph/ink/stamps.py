"""Of inks in several colours, keep the one that the signature is in."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.marks import NEIGHBOURS, Marks
from paraph.ink.paper import stretch
from paraph.ink.signature import Pixels

# An ink's colour is the share of red, green and blue in the light that it holds back.
DISTINCT = 0.17
LEAST_SHARE = 0.04
MOST_INKS = 3
SAMPLE = 400
Shares = NDArray[np.float32]


def remove_other_inks(darkness: Pixels, colour: Pixels | None, unprinted: Callable[[Marks], Marks]) -> Pixels:
    """`colour` is RGB. `unprinted` takes lines and print away, which leaves an ink's handwriting to be weighed."""
    if colour is None:
        return darkness
    strokes = cv2.compare(stretch(darkness), (100,), cv2.CMP_GT)
    places = np.flatnonzero(strokes)
    if len(places) < 50:
        return darkness
    paper = np.median(colour[:: len(colour) // 16 + 1, :: colour.shape[1] // 16 + 1].reshape(-1, 3), 0) + 1
    sample = _around(colour, places[:: len(places) // SAMPLE + 1])
    inks = _inks(_shares(_held_back(sample, paper)))
    if len(inks) < 2:
        return darkness
    held = _held_back(cv2.blur(colour, (3, 3)).reshape(-1, 3)[places], paper)
    nearest = _distances(_shares(held), inks).argmin(1)
    if _interleaved(strokes, places, nearest):
        return darkness
    layers = [_layer(darkness, places, held, inks, nearest, ink) for ink in range(len(inks))]
    return max(layers, key=lambda layer: _handwriting(Marks.of(stretch(layer)), unprinted))


def _around(colour: Pixels, places: np.ndarray) -> np.ndarray:
    """The mean colour around each place: single pixels carry a scanner's fringes and JPEG's noise."""
    height, width, _ = colour.shape
    y, x = np.divmod(places, width)
    steps = np.arange(-1, 2)[:, None]
    return colour[(y + steps).clip(0, height - 1)[:, None], (x + steps).clip(0, width - 1)].mean((0, 1))


def _held_back(colours: np.ndarray, paper: np.ndarray) -> Shares:
    return np.maximum(1 - colours / paper, 0.01).astype(np.float32)


def _shares(held: Shares) -> Shares:
    return held / held.sum(1, keepdims=True)


def _distances(shares: Shares, others: Shares) -> Shares:
    return np.sqrt(np.maximum((shares**2).sum(1)[:, None] + (others**2).sum(1) - 2 * shares @ others.T, 0))


def _inks(shares: Shares) -> Shares:
    """The commonest colour, then the commonest of those that are distinct from it, and so on."""
    inks, least = [], LEAST_SHARE * len(shares)
    if np.count_nonzero(_distances(shares, np.median(shares, 0)[None]) > DISTINCT / 2) < least:
        return shares[:1]
    while len(shares) >= least and len(inks) < MOST_INKS:
        close = _distances(shares, shares) < DISTINCT / 3
        peak = close[close.sum(1).argmax()]
        if peak.sum() < least:
            break
        inks.append(shares[peak].mean(0))
        shares = shares[_distances(shares, inks[-1][None])[:, 0] > DISTINCT]
    return np.array(inks)


def _interleaved(strokes: Pixels, places: np.ndarray, nearest: np.ndarray) -> bool:
    """Whether the colours are only the dense and the thin parts of the same strokes."""
    first = np.zeros_like(strokes)
    first.flat[places[nearest == 0]] = 255
    others = cv2.subtract(strokes, first)
    pairs = (first, others), (others, first)
    mixed = [cv2.mean(cv2.dilate(one, NEIGHBOURS, iterations=3), other)[0] / 255 for one, other in pairs]
    return min(mixed) > 0.5 or max(mixed) > 0.8


def _layer(darkness: Pixels, places: np.ndarray, held: Shares, inks: Shares, nearest: np.ndarray, ink: int) -> Pixels:
    """The darkness without the other inks, but for where this one lies under them."""
    own = nearest == ink
    if not own.any():
        return np.zeros_like(darkness)
    kept, usual = own.copy(), np.median(held[own].sum(1))
    for other in set(range(len(inks))) - {ink}:
        amounts = held @ np.linalg.pinv(inks[[ink, other]])[:, 0]
        kept |= (nearest == other) & (amounts > 0.6 * usual)
    wanted, unwanted = np.zeros_like(darkness), np.zeros_like(darkness)
    wanted.flat[places[kept]], unwanted.flat[places[~kept]] = 255, 255
    halo = cv2.subtract(cv2.dilate(unwanted, NEIGHBOURS, iterations=3), cv2.dilate(wanted, NEIGHBOURS))
    return cv2.subtract(darkness, halo)


def _handwriting(layer: Marks, unprinted: Callable[[Marks], Marks]) -> float:
    """The length of an ink's large marks, once print is gone. A stamp's frame, drawn round all else, counts against it."""
    if not len(layer):
        return 0.0
    rim = cv2.polylines(np.zeros_like(layer.mask), [cv2.convexHull(np.concatenate(layer.contours))], True, (255,))
    framed = cv2.mean(cv2.dilate(layer.mask, NEIGHBOURS), rim)[0] > 0.7 * 255
    marks = unprinted(layer)
    weight = float(marks.outline @ np.minimum(marks.size / (0.1 * max(layer.mask.shape)), 1) ** 2)
    return weight * (0.1 if framed else 1)
