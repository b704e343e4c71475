"""The strokes method and its files."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from paraph.inference import Network
from paraph.ink.signature import Ink
from paraph.methods import Comparison, Features, unit_vector
from paraph.methods.strokes.evidence import GIST, VIEWS, Examiner, part
from paraph.methods.strokes.fusion import Fusion
from paraph.methods.strokes.line_quality import Whitening
from paraph.methods.strokes.matching import Spots
from paraph.methods.strokes.stroke_map import stroke_map

WHITENING, FUSION = "whitening.safetensors", "fusion.safetensors"


@dataclass(frozen=True, eq=False)
class Strokes(Examiner):
    fusion: Fusion

    def compare(self, questioned: Features, enrolled: Features) -> Comparison:
        evidence = self.evidence(questioned, enrolled)
        turns, tilt = self.orientation(questioned, enrolled)
        return Comparison(self.fusion(evidence), turns=turns, tilt=tilt, penalty=self.fusion.penalty(evidence))

    def pooled(self, features: Features) -> NDArray[np.float32]:
        return unit_vector(np.concatenate([part(Spots, features, view).pooled() for view in (*VIEWS, GIST)]))

    def match_map(self, ink: Ink, questioned: Features, enrolled: Features) -> NDArray[np.float32]:
        return stroke_map(ink, questioned, enrolled)


def load_examiner(folder: Path) -> Examiner:
    networks = {view: Network(folder / f"{view}.onnx") for view in (*VIEWS, GIST)}
    return Examiner(networks, Whitening(**load_file(folder / WHITENING)))


def load(folder: Path) -> Strokes:
    examiner = load_examiner(folder)
    return Strokes(examiner.networks, examiner.whitening, Fusion(**load_file(folder / FUSION)))
