"""Rank thousands of one signer's signatures by a perceptual hash, so that only a few need aligning.

The hash is the mean of random Fourier features of the local descriptors (Rahimi and Recht, 2007). It says
which details occur, and only roughly where, so trimming takes a share away and leaves the rest as it was.
"""

import hashlib
from collections.abc import Sequence

import numpy as np

from paraph.decision.copies.surroundings import OFFSETS, local_descriptors
from paraph.ink.centre_line import CentreLine, Floats
from paraph.ink.pose import rotation

POINTS = 448
DESCRIPTOR_FREQUENCY, PLACE_FREQUENCY = 3.5, 1 / 60
# Each feature is the product of two waves, one from each set, which needs far fewer sines than features.
FIRST_WAVES, SECOND_WAVES = 20, 19
STEPS_PER_UNIT = 360

# What may have befallen the questioned signature, the likeliest first. Trimming either side changes its scale.
UNDOINGS = [
    np.vstack([linear, (0, 0)]).astype(np.float32)
    for linear in (
        *(scale * np.eye(2) for scale in (1, 0.84, 1.19)),
        *(rotation(angle) for angle in (0.15, -0.15, 0.07, -0.07, 0.24, -0.24)),
        *(scale * np.eye(2) for scale in (0.92, 1.09, 0.76, 1.3)),
        *(np.array([[1, 0], [slant, 1]]) for slant in (0.15, -0.15)),
    )
]
FEW_HASHES, FEW_UNDOINGS = 50, 5  # among few, a rough match stands out well enough


def perceptual_hash(line: CentreLine) -> bytes:
    return np.rint(STEPS_PER_UNIT * _features(line)).clip(-127, 127).astype(np.int8).tobytes()


def shortlist(line: CentreLine, hashes: Sequence[bytes], count: int) -> tuple[list[CentreLine], list[int]]:
    """The forms of `line` that are worth aligning, and the indices of the `count` likeliest of the `hashes`."""
    if len(hashes) <= count:
        return [line], list(range(len(hashes)))
    stored = np.frombuffer(b"".join(hashes), np.int8).reshape(len(hashes), -1).astype(np.float32)
    undone = [line.mapped(affine) for affine in (UNDOINGS[:FEW_UNDOINGS] if len(hashes) < FEW_HASHES else UNDOINGS)]
    queries = STEPS_PER_UNIT * np.array([_features(each) for each in undone])
    # Without what the signer does every time, the accidents of one signing remain.
    habit = stored.mean(axis=0)
    stored -= habit
    likeness = stored @ (queries - habit).T / np.sqrt(np.vecdot(stored, stored) + 1)[:, None]
    standard_scores = (likeness - likeness.mean(axis=0)) / (likeness.std(axis=0) + 1e-6)
    likeliest = np.argsort(-standard_scores.max(axis=1), kind="stable")[:count].tolist()
    best = standard_scores[likeliest[0]].argmax()
    return [line, undone[best]] if best else [line], likeliest


def _features(line: CentreLine) -> Floats:
    points, descriptors = local_descriptors(line, POINTS)
    phases = descriptors @ _FREQUENCIES[2:] + points @ _FREQUENCIES[:2]
    waves = np.empty(phases.shape, np.complex64)
    waves.real, waves.imag = np.cos(phases), np.sin(phases)
    return (waves[:, :FIRST_WAVES].T @ waves[:, FIRST_WAVES:]).view(np.float32).ravel() / np.float32(POINTS)


def _frequencies() -> Floats:
    """Stored hashes depend on these, so they come from a digest, which no library's upgrade changes."""
    scales = np.array([PLACE_FREQUENCY] * 2 + [DESCRIPTOR_FREQUENCY] * 2 * len(OFFSETS) ** 2)
    noise = hashlib.shake_128(b"paraph").digest(len(scales) * (FIRST_WAVES + SECOND_WAVES))
    uniform = np.frombuffer(noise, np.uint8).reshape(len(scales), -1) - 127.5
    return (scales[:, None] * uniform / (np.sqrt(2) * uniform.std())).astype(np.float32)


_FREQUENCIES = _frequencies()
