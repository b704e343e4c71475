"""A small picture that recognises one whole signature in two images, however each was saved or scaled."""

import hashlib
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.pose import redraw
from paraph.ink.signature import Ink

SIZE = 96, 40
DEVIATIONS = 4.4
COPY_LIKENESS = 0.8
SIMHASH_BYTES = 64
# Stricter than the likeness itself, since a SimHash is noisy and meets many more signatures.
MAX_DIFFERING_BITS = round(8 * SIMHASH_BYTES * np.arccos((1 + 2 * COPY_LIKENESS) / 3) / np.pi)

# From a digest, which no library's upgrade changes.
_SIGNS = np.where(np.frombuffer(hashlib.shake_128(b"paraph").digest(SIZE[0] * SIZE[1]), np.uint8) < 128, 1.0, -1.0)


def fingerprint(ink: Ink) -> NDArray[np.float32]:
    """A unit vector. The dot product of two is their likeness, and `COPY_LIKENESS` or more is a copy."""
    double = 2 * SIZE[0], 2 * SIZE[1]
    frame = redraw(ink.pixels, ink.pose.centre, ink.pose.to_frame(np.divide(double, DEVIATIONS)), double)
    small = cv2.GaussianBlur(cv2.resize(frame, SIZE, interpolation=cv2.INTER_AREA).astype(np.float32), (0, 0), 0.7)
    # Without the overall spread of ink, which all of a signer's signatures share, the exact strokes remain.
    return unpacked(small - cv2.blur(small, (7, 7))).ravel()


def packed(fingerprint: NDArray[np.float32]) -> NDArray[np.int8]:
    """The fingerprint's direction in a quarter of the memory."""
    return np.rint(127 * fingerprint / max(float(np.abs(fingerprint).max()), 1e-9)).astype(np.int8)


def unpacked(direction: np.ndarray) -> NDArray[np.float32]:
    vector = direction.astype(np.float32)
    return vector / max(float(np.linalg.norm(vector)), 1e-6)


def simhash(fingerprint: NDArray[np.float32]) -> bytes:
    """The signs of random projections, which differ in proportion to the angle between two fingerprints."""
    # Flipping signs at random and then a Fourier transform projects as a random matrix would, but faster.
    return np.packbits(np.fft.rfft(fingerprint * _SIGNS).real[: 8 * SIMHASH_BYTES] > 0).tobytes()


def alike_simhashes(own: bytes, others: Sequence[bytes]) -> list[int]:
    """The indices of the `others` that are of the same signature."""
    words = np.frombuffer(b"".join(others), np.uint64).reshape(-1, SIMHASH_BYTES // 8)
    differing = np.bitwise_count(words ^ np.frombuffer(own, np.uint64)).sum(axis=1)
    return np.flatnonzero(differing <= MAX_DIFFERING_BITS).tolist()
