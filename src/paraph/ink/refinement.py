"""Settle the pixels that the segmenter wavers over, by what it is sure of elsewhere in the same picture."""

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.images.page import Pixels
from paraph.ink.components import NEIGHBOURS

Shares = NDArray[np.float32]

FOREIGN_BELOW, OWN_FROM = 0.12, 0.8  # shares
DROPPED_BELOW = 0.15  # from this share to `OWN_FROM`, a pixel fades in
TONES, HUES, HUES_PER_UNIT, TONES_IN_COLOUR = 11, 11, 8, 4  # histogram bins
UNSEEN = 0.015  # the frequency granted to every bin, which bounds what colour alone can prove
SURE_PIECE, MAX_SCRAP = 0.78, 0.15  # the mean share that a separate piece needs, unless it has this much of the ink


def by_appearance(darkness: Pixels, chroma: np.ndarray | None, shares: Shares) -> Shares:
    """Learn the pen's and the clutter's tone and colour, and add that evidence, as GrabCut does."""
    full = int(darkness.max())
    inked = darkness > full // 8
    if not inked.any():
        return shares
    tones = cv2.dilate(darkness, NEIGHBOURS)[inked] / (full + 1)
    bins = (tones * (TONES if chroma is None else TONES_IN_COLOUR)).astype(int)
    if chroma is not None:
        colour = cv2.blur(chroma ^ 128, (3, 3))[inked] - 128.0
        hues = (HUES_PER_UNIT * colour / (cv2.blur(darkness, (3, 3))[inked, None] + 10.0) + HUES / 2).clip(0, HUES - 1)
        bins += TONES_IN_COLOUR * (hues.astype(int) @ [HUES, 1])
    weights, prior = darkness[inked], shares[inked].clip(0.002, 0.998)
    posterior = prior
    for _ in range(2):
        own, foreign = (np.bincount(bins, weights * each**2) for each in (posterior, 1 - posterior))
        ratio = (own / own.sum() + UNSEEN) / (foreign / foreign.sum() + UNSEEN)
        posterior = 1 / (1 + (1 - prior) / (prior * ratio[bins]))
    refined = shares.copy()
    refined[inked] = posterior
    return refined


def by_continuity(darkness: Pixels, shares: Shares) -> Shares:
    """A doubtful stretch that continues the signature and touches no clutter is its own. One apart from it is not."""
    inked = darkness > darkness.max() // 5
    own, foreign = inked & (shares >= OWN_FROM), inked & (shares <= FOREIGN_BELOW)
    count, stretches = cv2.connectedComponents((inked & ~own & ~foreign).view(np.uint8))
    joins, meets = (np.bincount(stretches[_grown(each)], minlength=count) > 0 for each in (own, foreign))
    joins[0] = meets[0] = True  # the background stays as it is
    return np.where(joins[stretches], np.maximum(shares, _grown((joins & ~meets)[stretches])), np.float32(0))


def own_darkness(darkness: Pixels, shares: Shares) -> Pixels:
    """The signature's part. A scrap of clutter harms more than a lost scrap of ink, since it moves the pose."""
    kept = ((shares - DROPPED_BELOW) / (OWN_FROM - DROPPED_BELOW)).clip(0, 1)
    own = cv2.multiply(darkness, kept, dtype=cv2.CV_8U)
    inked = own > own.max() // 6
    count, pieces = cv2.connectedComponents(_grown(inked).view(np.uint8))
    labels, weights = pieces[inked], own[inked]
    mass, shared = (np.bincount(labels, each, count) for each in (weights, weights * shares[inked]))
    scraps = (shared < SURE_PIECE * mass) & (mass < MAX_SCRAP * mass.sum())
    return np.where(scraps[pieces], 0, own) if scraps.any() else own


def _grown(mask: NDArray[np.bool_]) -> NDArray[np.bool_]:
    return cv2.dilate(mask.view(np.uint8), NEIGHBOURS).view(bool)
