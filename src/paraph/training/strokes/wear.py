"""What office letters do to signatures: other forms of the name, scraps of print, and worn photocopies."""

from functools import cache

import cv2
import numpy as np

from paraph.ink.signature import Pixels

REWORDED_SHARE, TRIMMED_SHARE, LITTERED_SHARE = 0.3, 0.3, 0.15
BROKEN_SHARE, BLOTTED_SHARE, SPECKLED_SHARE = 0.3, 0.25, 0.08
MARGIN, NOISE_SIDE = 4, 900


def worn(pixels: Pixels, stranger: Pixels, rng: np.random.Generator) -> Pixels:
    """Both are small, with strokes a few pixels wide. The `stranger` lends letters."""
    before = pixels
    if rng.random() < REWORDED_SHARE:
        pixels = _reworded(pixels, stranger, rng)
    if rng.random() < TRIMMED_SHARE:
        top, bottom = (len(pixels) * rng.uniform(0, [0.15, 0.25])).astype(int)
        pixels = pixels[top : len(pixels) - bottom]
    pixels = np.pad(pixels, MARGIN)[:NOISE_SIDE, :NOISE_SIDE]
    if rng.random() < LITTERED_SHARE:
        _litter(pixels, rng)
    if (copy := rng.random()) < BROKEN_SHARE:
        pixels = _broken(pixels, rng)
    elif copy < BROKEN_SHARE + BLOTTED_SHARE:
        pixels = cv2.convertScaleAbs(cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.5, 1.3)), alpha=rng.uniform(2, 6))
    if rng.random() < SPECKLED_SHARE:
        grain, specks = (_patch(noise, pixels, rng) for noise in _noises())
        pixels = pixels | specks * (grain > rng.uniform(60, 150))
    return pixels if cv2.countNonZero(pixels) > 100 else before


def _reworded(pixels: Pixels, stranger: Pixels, rng: np.random.Generator) -> Pixels:
    """Drop, replace or insert a stretch, as when a name is cut to its initial or written out."""
    height, width = pixels.shape
    length = int(width * rng.uniform(0.15, 0.5))
    start = int((width - length) * rng.choice([0, 1, rng.uniform(0.1, 0.9)], p=[0.35, 0.25, 0.4]))
    if rng.random() < 0.6:
        return np.hstack([pixels[:, :start], pixels[:, start + length :]])
    lent = int(stranger.shape[1] * rng.uniform(0.1, 0.4)) + 1
    letters = cv2.resize(stranger[:, rng.integers(stranger.shape[1] - lent + 1) :][:, :lent], (lent, height))
    return np.hstack([pixels[:, :start], letters, pixels[:, start + length * (rng.random() < 0.6) :]])


def _litter(pixels: Pixels, rng: np.random.Generator) -> None:
    """Add what cleaning may leave: a few typed letters, or a piece of a line."""
    height, width = pixels.shape
    if rng.random() < 0.7:
        letters = "".join(map(chr, rng.integers(ord("a"), ord("z") + 1, rng.integers(1, 7))))
        place = int(rng.integers(width)), int(height * rng.choice(rng.uniform([0.1, 0.7], [0.25, 1])))
        cv2.putText(pixels, letters, place, cv2.FONT_HERSHEY_COMPLEX, rng.uniform(0.3, 0.55), (255,))
    else:
        y, (left, right) = int(height * rng.uniform(0.5, 0.95)), width * rng.uniform([-0.2, 0.4], [0.6, 1.2])
        cv2.line(pixels, (int(left), y), (int(right), y), (255,))


def _broken(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """A black-and-white copy whose threshold wanders, so that thin strokes fall apart."""
    blurred = cv2.GaussianBlur(pixels, (3, 3), 0.6)
    gain = cv2.mean(blurred, (blurred > 40).view(np.uint8))[0] / 128 * rng.uniform(0.6, 1.3)
    levels = cv2.convertScaleAbs(_patch(_noises()[0], pixels, rng), alpha=gain, beta=10)
    return np.asarray(cv2.compare(blurred, levels, cv2.CMP_GT), np.uint8)


def _patch(noise: Pixels, like: Pixels, rng: np.random.Generator) -> Pixels:
    top, left = rng.integers(NOISE_SIDE + 1 - np.array(like.shape))
    return noise[top : top + like.shape[0], left : left + like.shape[1]]


@cache
def _noises() -> tuple[Pixels, Pixels]:
    """Cloudy grain around mid-grey, and specks. To cut a patch costs far less than to draw one."""
    rng, shape = np.random.default_rng(0), (NOISE_SIDE, NOISE_SIDE)
    fine, cloudy = (cv2.GaussianBlur(rng.standard_normal(shape), (0, 0), blur) for blur in (0.8, 5))
    grain = np.clip(128 + 28 * fine / fine.std() + 24 * cloudy / cloudy.std(), 0, 255).astype(np.uint8)
    specks = cv2.dilate(np.uint8(255) * (rng.random(shape) < 0.004), np.ones((2, 2), np.uint8))
    return grain, np.asarray(specks, np.uint8)
