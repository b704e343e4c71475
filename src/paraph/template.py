"""What Paraph keeps of one signature."""

import json
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property, partial

import cv2
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from paraph.errors import ParaphError
from paraph.ink.centre_line import CentreLine
from paraph.ink.fingerprint import fingerprint
from paraph.ink.signature import Ink
from paraph.methods import Features
from paraph.reasons import Reason

FEATURES = "features/"


@dataclass(frozen=True, eq=False, repr=False)
class Template:
    """One signature's clean ink, its flaws and its features. It serves only models with the same `key`.

    A template shows the signature, so guard it as you would the image.
    """

    key: str
    features: Features
    flaws: tuple[Reason, ...]
    _ink: Ink | Callable[[], Ink]
    _centre_line: CentreLine | None = None

    @classmethod
    def of(cls, key: str, ink: Ink, features: Features) -> "Template":
        return cls(key, features, ink.flaws, ink)

    @cached_property
    def ink(self) -> Ink:
        """Decoded on first use, since a stored reference needs its ink only to be shown."""
        return self._ink() if callable(self._ink) else self._ink

    @cached_property
    def centre_line(self) -> CentreLine:
        return self._centre_line or CentreLine.of(self.ink)

    @cached_property
    def fingerprint(self) -> NDArray[np.float32]:
        return fingerprint(self.ink)

    def to_bytes(self) -> bytes:
        ink = self.ink
        facts = [self.key, ink.box, [asdict(flaw) for flaw in ink.flaws], ink.page]
        arrays = {FEATURES + name: np.ascontiguousarray(value) for name, value in self.features.items()}
        arrays["facts"] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
        arrays["ink"] = cv2.imencode(".png", ink.pixels)[1]
        arrays["centre_line"] = np.frombuffer(self.centre_line.to_bytes(), np.uint8)
        return save(arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Template":
        try:
            arrays = load(bytes(data))
            key, box, reasons, page, *_ = json.loads(arrays["facts"].tobytes())
            flaws = tuple(Reason(**reason) for reason in reasons)
            ink = partial(_decode_ink, arrays["ink"], box, flaws, page)
            # Templates in a registry of format 1 have none.
            line = CentreLine.from_bytes(arrays["centre_line"].tobytes()) if "centre_line" in arrays else None
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ParaphError(
                "This is not what `Template.to_bytes` wrote, or it is damaged. "
                "Make the template again from its image, with `Verifier.extract`."
            ) from error
        features = {name.removeprefix(FEATURES): value for name, value in arrays.items() if name.startswith(FEATURES)}
        return cls(key, features, flaws, ink, line)

    def __repr__(self) -> str:
        return f"<Template for {self.key}>"


def _decode_ink(png: NDArray[np.uint8], box: list[int], flaws: tuple[Reason, ...], page: int) -> Ink:
    left, top, right, bottom = box
    return Ink(np.asarray(cv2.imdecode(png, cv2.IMREAD_GRAYSCALE), np.uint8), (left, top, right, bottom), flaws, page)
