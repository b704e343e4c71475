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
from paraph.ink.fingerprint import fingerprint, packed, unpacked
from paraph.ink.signature import Ink
from paraph.methods import Features
from paraph.reasons import Reason


@dataclass(frozen=True, eq=False, repr=False)
class Template:
    """One signature's clean ink and features. It serves only models with the same `key`.

    A template shows the signature, so guard it as you would the image.
    """

    key: str
    features: Features
    fingerprint: NDArray[np.float32]
    _ink: Ink | Callable[[], Ink]

    @classmethod
    def of(cls, key: str, ink: Ink, features: Features) -> "Template":
        return cls(key, features, fingerprint(ink), ink)

    @cached_property
    def ink(self) -> Ink:
        """Decoded on first use, since a stored reference needs its ink only to be shown."""
        return self._ink() if callable(self._ink) else self._ink

    def to_bytes(self) -> bytes:
        ink = self.ink
        facts = [self.key, ink.box, [asdict(flaw) for flaw in ink.flaws], ink.page, ink.rivals]
        arrays = {f"features/{name}": np.ascontiguousarray(value) for name, value in self.features.items()}
        arrays["facts"] = np.frombuffer(json.dumps(facts).encode(), np.uint8)
        arrays["ink"] = cv2.imencode(".png", ink.pixels)[1]
        arrays["fingerprint"] = packed(self.fingerprint)
        return save(arrays)

    @classmethod
    def from_bytes(cls, data: bytes) -> "Template":
        try:
            arrays = load(bytes(data))
            key, *facts = json.loads(arrays.pop("facts").tobytes())
            ink, mark = partial(_decode_ink, arrays.pop("ink"), *facts), unpacked(arrays.pop("fingerprint"))
        except (SafetensorError, KeyError, TypeError, ValueError) as error:
            raise ParaphError(
                "This is not what `Template.to_bytes` wrote, or it is damaged. "
                "Make the template again from its image, with `Verifier.extract`."
            ) from error
        return cls(key, {name.removeprefix("features/"): value for name, value in arrays.items()}, mark, ink)

    def __repr__(self) -> str:
        return f"<Template for {self.key}>"


def _decode_ink(png: NDArray[np.uint8], box: list[int], flaws: list[dict[str, str]], page: int, rivals: int) -> Ink:
    pixels = np.asarray(cv2.imdecode(png, cv2.IMREAD_GRAYSCALE), np.uint8)
    left, top, right, bottom = box
    return Ink(pixels, (left, top, right, bottom), tuple(Reason(**flaw) for flaw in flaws), page, rivals)
