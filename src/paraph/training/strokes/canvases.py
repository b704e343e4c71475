"""The cell network's training inputs."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from paraph.ink.pose import Pose, rotation
from paraph.ink.signature import Pixels, pen_width
from paraph.methods.strokes.canvas import HEIGHT, PIXELS_PER_DEVIATION, WIDTH, draw
from paraph.training.degrade import as_bitonal_scan, with_other_pen
from paraph.training.strokes.batches import Image
from paraph.training.strokes.disguise import Disguise

GRID = np.dstack(np.meshgrid(np.arange(WIDTH), np.arange(HEIGHT))).astype(np.float32).reshape(-1, 2)
WAVED_SHARE = 0.7  # waves blur a canvas a little, so some stay as sharp as real ones


def canvases(images: Sequence[Image], rng: np.random.Generator) -> list[NDArray[np.float32]]:
    disguise, pen = Disguise.draw(rng), rng.choice([0, rng.uniform(-2, 3)])
    drawn: list = [_canvas(image.ink.pixels, disguise.linear, pen, rng) for image in images]
    if rng.random() < WAVED_SHARE:
        x, y = disguise.waved(GRID).T.reshape(2, HEIGHT, WIDTH)
        drawn = [cv2.remap(canvas, x, y, cv2.INTER_LINEAR) for canvas in drawn]
    return [canvas[None] for canvas in drawn]


def _canvas(pixels: Pixels, hand: NDArray[np.float64], pen: float, rng: np.random.Generator) -> NDArray[np.float32]:
    pen += rng.uniform(-2, 2.5) if rng.random() < 0.1 else 0
    pixels = with_other_pen(pixels, pen)
    if rng.random() < 0.15:
        pixels = as_bitonal_scan(pixels, rng)
    pose = Pose.of(pixels)
    posed = rotation(rng.normal(0, 0.03)) @ hand
    to_canvas = Pose(pose.centre, posed @ pose.covariance @ posed.T).to_frame(PIXELS_PER_DEVIATION)
    linear = np.diag(np.exp(rng.normal(0, 0.025, 2))) @ to_canvas @ rotation(rng.normal(0, 0.012)) @ posed
    centre = pose.centre + np.linalg.solve(linear, rng.uniform(-4, 4, 2))
    return draw(pixels, centre, linear, pen_width(pixels))
