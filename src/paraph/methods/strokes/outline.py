"""Trace the edges of the strokes in even steps, free of the signature's size."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import STROKE_LEVEL, Ink

RADIUS = 80  # the signature's radius of gyration, in steps along the outline
FINE_RADIUS = 110  # pixels; smaller ink is enlarged, so that its soft edges place the outline
SHORTEST_LOOP = 8
MOST_STEPS = 16_000  # several times the densest signature's; a scribble with more takes longer steps
# Where a ray across a stroke samples it, in pen widths from its edge.
RAY = np.arange(-0.4, 2.5, 0.25, dtype=np.float32)
RAY_ENTRY, PAPER_LEVEL = 4, 20  # paper ends a ray only from this sample on, since the first lie outside the stroke
# A long signature is levelled in full. A compact one's axis wanders, and levelling it all would blur its habits.
ASPECTS, LEVELLING = (2.2, 3.4), (0.5, 1.0)


@dataclass(frozen=True, eq=False)
class Outline:
    """Closed loops of evenly spaced `points` (x + iy), centred, end to end.

    At each point, `weights` tells how much ink lies nearby and `widths` how wide the stroke is, both 0
    for what is usual in this signature. A step along x is `step` in the ink's pixels.
    """

    points: NDArray[np.complex64]
    weights: NDArray[np.float32]
    widths: NDArray[np.float32]
    loop_sizes: NDArray[np.intp]
    step: complex


def trace_outline(ink: Ink) -> Outline:
    pixels, zoom = ink.pixels, 1.0
    if ink.pose.radius < FINE_RADIUS:
        zoom = min(4.0, 1.25 * FINE_RADIUS / ink.pose.radius)
        pixels = np.asarray(cv2.GaussianBlur(cv2.resize(pixels, None, fx=zoom, fy=zoom), (0, 0), 0.45 * zoom), np.uint8)
    mask = (pixels >= min(STROKE_LEVEL - 16, pixels.max())).view(np.uint8)
    loops = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    steps_per_pixel = min(RADIUS / (ink.pose.radius * zoom), MOST_STEPS / sum(map(len, loops)))
    loops = [loop for loop in loops if len(loop) * steps_per_pixel > SHORTEST_LOOP] or [max(loops, key=len)]
    corners, sizes = np.concatenate(loops)[:, 0], np.array([len(loop) for loop in loops])

    starts, following = np.cumsum(sizes) - sizes, next_in_loop(sizes)
    preceding = inverse(following)
    points: np.ndarray = corners.astype(np.float32).view(np.complex64)[:, 0]
    for _ in range(3):
        points = (points[following] + points[preceding] + 2 * points) / 4
    turn = ink.pose.skew * np.interp(ink.pose.aspect, ASPECTS, LEVELLING)
    step = complex(np.exp(1j * turn) / (steps_per_pixel * zoom))
    points = (points - complex(*ink.pose.centre * zoom)) * (1 / (step * zoom))

    gaps = np.abs(points[following] - points).astype(np.float64) + 1e-6
    along, lengths = np.cumsum(gaps) - gaps, np.add.reduceat(gaps, starts)
    new_sizes = np.maximum(lengths.round().astype(np.intp), 3)
    loop = np.repeat(np.arange(len(sizes)), new_sizes)
    place = np.arange(len(loop)) - (np.cumsum(new_sizes) - new_sizes)[loop]
    wanted = along[starts][loop] + place * (lengths / new_sizes)[loop]
    before = np.searchsorted(along, wanted + 1e-9, "right") - 1
    even = points[before] + (points[following[before]] - points[before]) * (wanted - along[before]) / gaps[before]

    reach = 2 * int(np.clip(round(1.5 * ink.pen * zoom), 2, 20)) + 1
    nearby = cv2.blur(pixels, (reach, reach), borderType=cv2.BORDER_CONSTANT)[corners[before, 1], corners[before, 0]]
    weights, even = (nearby / max(nearby.mean(), 1) - 1).astype(np.float32), even.astype(np.complex64)
    return Outline(even, weights, _widths(ink, even * step + complex(*ink.pose.centre), new_sizes), new_sizes, step)


def _widths(ink: Ink, edge: NDArray[np.complexfloating], sizes: NDArray[np.intp]) -> NDArray[np.float32]:
    """The log of the ink that a ray from each point of `edge` crosses before it meets paper, less the median."""
    following = next_in_loop(sizes)
    along = edge[following] - edge[inverse(following)]
    inward = along * (-1j * ink.pen) / (np.abs(along) + 1e-6)
    rays = (edge + inward * RAY[:, None]).astype(np.complex64).view(np.float32).reshape(len(RAY), -1, 2)
    samples = cv2.remap(ink.pixels, rays, None, cv2.INTER_LINEAR)
    for index in range(RAY_ENTRY, len(RAY) - 1):
        samples[index + 1] *= samples[index] > PAPER_LEVEL
    crossed = np.log(samples.sum(axis=0, dtype=np.float32) + 30)
    return crossed - np.median(crossed)


def next_in_loop(sizes: NDArray[np.intp]) -> NDArray[np.intp]:
    """For each point, the index of the one after it."""
    ends = np.cumsum(sizes)
    following = np.arange(1, ends[-1] + 1)
    following[ends - 1] = ends - sizes
    return following


def inverse(order: NDArray[np.intp]) -> NDArray[np.intp]:
    back = np.empty_like(order)
    back[order] = np.arange(len(order))
    return back
