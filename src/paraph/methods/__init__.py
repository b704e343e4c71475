"""Ink to features, and features to a similarity, behind one small protocol."""

from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from paraph.ink.signature import Ink

Features = dict[str, np.ndarray]


@dataclass(frozen=True)
class Comparison:
    """`similarity` is on the method's own scale, higher for more alike; calibration makes it a score.

    A method that `abstains` sends the case to review whatever its score. `turns` is the number of
    anticlockwise quarter turns after which the questioned ink would likely match better, and
    `tilt` is such a turn of a few degrees. A `penalty`, because something else seems to be written,
    lowers the score. It never rejects a signature alone, so calibration leaves it out.
    """

    similarity: float
    abstains: bool = False
    turns: int = 0
    tilt: float = 0.0
    penalty: float = 0.0

    @property
    def net(self) -> float:
        return self.similarity - self.penalty


class Describer(Protocol):
    def describe(self, ink: Ink) -> Features:
        """Measure one signature."""

    def enroll(self, references: Sequence[Features]) -> Features:
        """Do, once for a signer, all the work that does not depend on the questioned signature."""


class Method(Describer, Protocol):
    """Read-only once loaded, so that threads can share it."""

    def compare(self, questioned: Features, enrolled: Features) -> Comparison: ...

    def pooled(self, features: Features) -> NDArray[np.float32]:
        """One signature as a unit vector of a few hundred values, whose cosines shortlist many signers."""

    def match_map(self, ink: Ink, questioned: Features, enrolled: Features) -> NDArray[np.float32] | None:
        """How well each pixel of `ink` matches, from 0 to 1, or None if the method cannot tell."""


def unit_vector(values: np.ndarray) -> NDArray[np.float32]:
    return (values / (np.linalg.norm(values) + 1e-9)).astype(np.float32).ravel()


def load_method(name: str, folder: Path) -> Method:
    """Each method is the subpackage of its name, and offers `load(folder)`."""
    return import_module(f"paraph.methods.{name.replace('-', '_')}").load(folder)
