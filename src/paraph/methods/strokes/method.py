"""The strokes method and its files."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from paraph.inference import Network
from paraph.ink.signature import Ink
from paraph.methods import Comparison, Features
from paraph.methods.strokes import matching
from paraph.methods.strokes.canvas import HEIGHT, PIXELS_PER_DEVIATION, WIDTH
from paraph.methods.strokes.cells import STRIDE
from paraph.methods.strokes.evidence import Examiner
from paraph.methods.strokes.fusion import Fusion
from paraph.methods.strokes.line_quality import Whitening

NETWORK, WHITENING, FUSION = "network.onnx", "whitening.safetensors", "fusion.safetensors"

# On the map, a cell that matches as the references match each other gets the first value.
USUAL_SHADE, SHADE_PER_MATCH = 0.8, 2.5
USUAL_MATCH = 0.72  # what stands in for that with a single reference


@dataclass(frozen=True, eq=False)
class Strokes(Examiner):
    fusion: Fusion

    def compare(self, questioned: Features, enrolled: Features) -> Comparison:
        evidence = self.evidence(questioned, enrolled)
        return Comparison(self.fusion(evidence), turns=evidence.turns)

    def match_map(self, ink: Ink, questioned: Features, enrolled: Features) -> NDArray[np.float32]:
        matches = matching.over_references(matching.best_matches(matching.asking(questioned), enrolled["rows"])[0])
        shades = np.clip(USUAL_SHADE + SHADE_PER_MATCH * (matches - (enrolled["own"][0] or USUAL_MATCH)), 0, 1)
        # A weighted blur carries the kept cells' shades over to the ink between them.
        shape = HEIGHT // STRIDE, WIDTH // STRIDE
        sums = np.zeros((shape[0] * shape[1], 2), np.float32)
        sums[questioned["cells"]] = np.column_stack([shades, np.ones_like(shades)]) * questioned["weights"][:, None]
        blurred = cv2.GaussianBlur(sums.reshape(*shape, 2), (9, 9), 0.7)
        grid = (blurred[..., 0] + 0.5e-12) / (blurred[..., 1] + 1e-12)
        linear = ink.pose.to_frame(PIXELS_PER_DEVIATION) / STRIDE
        to_grid = np.column_stack([linear, (np.array(shape[::-1]) - 1) / 2 - linear @ ink.pose.centre])
        flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, ink.pixels.shape[::-1]
        return np.asarray(cv2.warpAffine(grid, to_grid, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), np.float32)


def load_examiner(folder: Path) -> Examiner:
    return Examiner(Network(folder / NETWORK), Whitening(**load_file(folder / WHITENING)))


def load(folder: Path) -> Strokes:
    examiner = load_examiner(folder)
    return Strokes(examiner.network, examiner.whitening, Fusion(**load_file(folder / FUSION)))
