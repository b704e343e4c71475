"""The file that holds the whole pool, which of it is the ensemble, and the options that it was made with."""

import json
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from paraph.methods.graphometric.classifier import Classifier
from paraph.methods.graphometric.features import NAMES, PARTS

FILE = "pool.safetensors"


def write_weights(
    folder: Path, pool: Sequence[Classifier], ensemble: NDArray[np.bool_], options: Mapping[str, str]
) -> None:
    """Support vectors are differences of bytes, so they are stored as deflated bytes without any loss."""
    arrays: dict[str, np.ndarray] = {"ensemble": ensemble, "options": _as_array(json.dumps(options).encode())}
    for name, classifier in zip(NAMES, pool, strict=True):
        deflate = zlib.compressobj(strategy=zlib.Z_RLE)
        support = classifier.support.astype(np.uint8).tobytes()
        arrays[f"{name}/support"] = _as_array(deflate.compress(support) + deflate.flush())
        arrays[f"{name}/weights"] = classifier.weights
        arrays[f"{name}/bias and gamma"] = np.array([classifier.bias, classifier.gamma])
    (folder / FILE).write_bytes(save(arrays))


class Weights:
    """Classifiers are unpacked on request, since verifying needs only the `ensemble`."""

    def __init__(self, folder: Path) -> None:
        self._arrays = load_file(folder / FILE)
        self.ensemble: list[int] = np.flatnonzero(self._arrays["ensemble"]).tolist()
        self.options: dict[str, str] = json.loads(self._arrays["options"].tobytes())

    def classifiers(self, numbers: Iterable[int]) -> list[Classifier]:
        return [self._classifier(number) for number in numbers]

    def _classifier(self, number: int) -> Classifier:
        name, part = NAMES[number], PARTS[number]
        weights = self._arrays[f"{name}/weights"]
        shape = len(weights), part.stop - part.start
        support = zlib.decompressobj().decompress(self._arrays[f"{name}/support"].data, shape[0] * shape[1])
        bias, gamma = self._arrays[f"{name}/bias and gamma"].tolist()
        return Classifier(number, np.frombuffer(support, np.uint8).reshape(shape).astype("f4"), weights, bias, gamma)


def _as_array(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8)
