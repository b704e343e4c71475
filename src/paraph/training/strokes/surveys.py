"""The anchor network's training inputs."""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache

import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import STROKE_LEVEL
from paraph.methods.strokes.anchors import PROBES, survey
from paraph.methods.strokes.outline import Outline, trace_outline
from paraph.training.degrade import as_bitonal_scan, with_other_pen
from paraph.training.strokes.batches import Image
from paraph.training.strokes.disguise import Disguise


class Capture(IntEnum):
    ORIGINAL = 0
    OTHER_PEN = 1
    BITONAL = 2


# How one signer's images are captured: mostly with the same pen, whichever that is.
CAPTURE_CHANCES = [(0.75, 0.1, 0.15), (0.1, 0.75, 0.15)]


class Surveys:
    """Tracing costs as much as learning, so each image is traced once for each capture, and kept."""

    def __init__(self) -> None:
        self._outline = cache(_trace)

    def __call__(self, images: Sequence[Image], rng: np.random.Generator) -> list[NDArray[np.float32]]:
        disguise, chances = Disguise.draw(rng), CAPTURE_CHANCES[int(rng.random() < 0.4)]
        captures = map(Capture, rng.choice(len(Capture), len(images), p=chances))
        outlines = (_disguised(outline, disguise, rng) for outline in map(self._outline, images, captures))
        return [survey(outline, offset=rng.uniform(0, PROBES)) for outline in outlines]


def _trace(image: Image, capture: Capture) -> Outline:
    """Seeded by the image alone, so that a resumed run traces the same outlines."""
    pixels = image.ink.pixels
    if capture == Capture.OTHER_PEN:
        pixels = with_other_pen(pixels, np.random.default_rng(image.signer).uniform(-2, 3))
    elif capture == Capture.BITONAL:
        rng = np.random.default_rng([image.signer, image.number])
        pixels = as_bitonal_scan(pixels, rng, skew=rng.uniform(-6, 6))
    return trace_outline(replace(image.ink, pixels=pixels) if pixels.max() > STROKE_LEVEL else image.ink)


def _disguised(outline: Outline, disguise: Disguise, rng: np.random.Generator) -> Outline:
    before = outline.points.view(np.float32).reshape(-1, 2)
    after = before @ disguise.linear.T.astype(np.float32)
    after = disguise.waved(after * (np.linalg.norm(before) / np.linalg.norm(after)))
    points = after.view(np.complex64)[:, 0] * complex(np.exp(rng.normal(0, 0.03) + 1j * rng.normal(0, 0.02)))
    # Ink lies on the same side of every loop, so a mirrored one must run backwards.
    order = slice(None, None, 1 if np.linalg.det(disguise.linear) > 0 else -1)
    along = {name: getattr(outline, name)[order] for name in ("weights", "widths", "loop_sizes")}
    return replace(outline, points=points[order], **along)
