"""Of inks in several colours, keep the one that the signature is in."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.frames import is_framed
from paraph.ink.marks import NEIGHBOURS, Marks
from paraph.ink.paper import darkness_of, edge_levels, stretch
from paraph.ink.signature import Pixels

# An ink's colour is the share of red, green and blue in the light that it holds back, less a third of each.
DISTINCT = 0.14
NEUTRAL, SAME_HUE = 0.07, 0.9  # a distance from black, and a cosine
LEAST_SHARE = 0.04
MOST_INKS = 3
SAMPLE = 300
HANDWRITTEN_SHARE = 0.5
Shares = NDArray[np.float32]


def remove_other_inks(darkness: Pixels, colour: Pixels | None, unprinted: Callable[[Marks], Marks]) -> Pixels:
    """`colour` is RGB. `unprinted` takes lines and print away, which leaves an ink's handwriting to be weighed."""
    if colour is None:
        return darkness
    start, end = edge_levels(darkness)
    strokes = cv2.compare(darkness, (0.6 * start + 0.4 * end,), cv2.CMP_GT)
    if cv2.countNonZero(strokes) < 50 or not _varies(colour, strokes):
        return darkness
    places = np.flatnonzero(strokes)
    # Each channel against its own paper, lest a shadow or a tint pass for another ink; and blurred, since single
    # pixels carry a scanner's fringes and JPEG's noise.
    channels = cv2.blur(cv2.merge([darkness_of(channel) for channel in cv2.split(colour)]), (3, 3))
    held = channels.reshape(-1, 3)[places] + np.float32(2)
    inks = _inks(_shares(held[:: len(held) // SAMPLE + 1]))
    if len(inks) < 2:
        return darkness
    nearest = _distances(_shares(held), inks).argmin(1)
    if _interleaved(strokes, places, nearest):
        return darkness
    layers = [_layer(darkness, places, held, inks + 1 / 3, nearest, ink) for ink in range(len(inks))]
    marks = [Marks.of(stretch(layer)) for layer in layers]
    written = [_handwriting(each, unprinted) for each in marks]
    if all(length > HANDWRITTEN_SHARE * each.outline.sum() for length, each in zip(written, marks, strict=True)):
        return darkness
    return layers[int(np.argmax(written))]


def _varies(colour: Pixels, strokes: Pixels) -> bool:
    """A quick look at a sample of the ink: whether it could be of several colours."""
    x, y = cv2.findNonZero(strokes).reshape(-1, 2)[:: cv2.countNonZero(strokes) // SAMPLE + 1].T
    paper = np.sort(colour[:: len(colour) // 8 + 1, :: colour.shape[1] // 8 + 1].reshape(-1, 3), 0)
    shares = _shares(np.maximum(1 - colour[y, x] / (paper[len(paper) // 2] + np.float32(1)), 0.01))
    usual = np.sort(shares, 0)[None, len(shares) // 2]
    return bool((_distances(shares, usual) > DISTINCT / 2).mean() >= LEAST_SHARE)


def _shares(held: Shares) -> Shares:
    return held / held.sum(1, keepdims=True) - 1 / 3


def _distances(shares: Shares, others: Shares) -> Shares:
    return np.sqrt(np.maximum((shares**2).sum(1)[:, None] + (others**2).sum(1) - 2 * shares @ others.T, 0))


def _inks(shares: Shares) -> Shares:
    """The commonest colour, then the commonest of those that are distinct from it, and so on."""
    inks: list[Shares] = []
    least = LEAST_SHARE * len(shares)
    while len(shares) >= least and len(inks) < MOST_INKS:
        close = _distances(shares, shares) < DISTINCT / 3
        peak = close[close.sum(1).argmax()]
        if peak.sum() < least:
            break
        inks.append(ink := shares[peak].mean(0))
        # One ink is more saturated where it is thin, but keeps its hue.
        strength, strengths = np.linalg.norm(ink), np.linalg.norm(shares, axis=1)
        same_hue = (np.minimum(strength, strengths) > NEUTRAL) & (shares @ ink > SAME_HUE * strength * strengths)
        shares = shares[(_distances(shares, ink[None])[:, 0] > DISTINCT) & ~same_hue]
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
    """The length of an ink's large marks, once print is gone. Much print, or a frame round all else, counts against."""
    if not len(layer):
        return 0.0
    marks = unprinted(layer)
    # A stamp's frame is one long mark, but a form's box is gone by now, with a signature still inside.
    framed = marks.size.max(initial=0) > 0.8 * layer.size.max() and is_framed(layer)
    large = float(marks.outline @ np.minimum(marks.size / (0.1 * max(layer.mask.shape)), 1) ** 2)
    return large * float(marks.outline.sum() / layer.outline.sum()) * (0.05 if framed else 1)
