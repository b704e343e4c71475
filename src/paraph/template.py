"""What Paraph keeps of one signature."""

import json
from dataclasses import asdict, dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from paraph.ink.fingerprint import fingerprint
from paraph.ink.signature import Ink
from paraph.methods import Features
from paraph.reasons import Reason


@dataclass(frozen=True, eq=False, repr=False)
class Template:
    """One signature's clean ink and features. It serves only models with the same `key`.

    A template shows the signature, so guard it as you would the image.
    """

    key: str
    ink: Ink
    features: Features

    @cached_property
    def fingerprint(self) -> NDArray[np.float32]:
        return fingerprint(self.ink)

    def to_bytes(self) -> bytes:
        ink = self.ink
        facts = [self.key, ink.box, [asdict(flaw) for flaw in ink.flaws], ink.page, ink.rivals]
        arrays = {f"features/{name}": np.ascontiguousarray(value) for name, value in self.features.items()}
        arrays["facts"] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
        arrays["ink"] = cv2.imencode(".png", ink.pixels)[1]
        return save(arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Template":
        arrays = load(data)
        key, box, flaws, page, rivals = json.loads(arrays.pop("facts").tobytes())
        pixels = np.asarray(cv2.imdecode(arrays.pop("ink"), cv2.IMREAD_GRAYSCALE), np.uint8)
        ink = Ink(pixels, tuple(box), tuple(Reason(**flaw) for flaw in flaws), page, rivals)
        return cls(key, ink, {name.removeprefix("features/"): value for name, value in arrays.items()})

    def __repr__(self) -> str:
        return f"<Template for {self.key}>"
