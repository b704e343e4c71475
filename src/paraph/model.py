"""A model folder: one method's weights, their calibration, and perhaps its own networks for lifting ink."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save

from paraph import __version__
from paraph.decision.calibration import Calibration
from paraph.errors import ParaphError
from paraph.images.folders import is_hidden
from paraph.ink.find import FOLDER, Extractor, extractor_for
from paraph.method_names import MethodName
from paraph.methods import Method, load_method

FORMAT = 1
SHIPPED = Path(__file__).parent / "models"
CARD, SEEN = "model.json", "seen.safetensors"


@dataclass(frozen=True, eq=False)
class Model:
    """`id` changes with any file of the model or its extractor, and `template_key` with whatever changes templates."""

    folder: Path
    name: MethodName
    extractor: Extractor
    method: Method
    calibration: Calibration
    card: dict[str, Any]
    id: str
    template_key: str

    def seen_images(self) -> NDArray[np.uint64]:
        """The `image_digest` of every file that the model was trained or calibrated on."""
        return load_file(self.folder / SEEN)["digests"]


def image_digest(path: Path) -> int:
    with path.open("rb") as file:
        return int.from_bytes(hashlib.file_digest(file, "sha256").digest()[:8])


def weight_files(folder: Path) -> list[Path]:
    """Not the hidden twins that macOS leaves in archives and on shared drives."""
    files = (path for path in folder.iterdir() if path.name != SEEN and not is_hidden(path))
    return sorted(path for path in files if path.suffix in (".onnx", ".safetensors"))


def copy_extractor(source: Path, target: Path) -> None:
    """A model that is made from another keeps its networks for lifting ink, unless it has its own."""
    if (source / FOLDER).is_dir() and not (target / FOLDER).exists():
        shutil.copytree(source / FOLDER, target / FOLDER)


def load_model(method: str | None = None, folder: str | os.PathLike[str] | None = None) -> Model:
    """Load the model in `folder`, or else the one that ships for `method`."""
    if method is not None and method not in tuple(MethodName):
        raise ParaphError(f"There is no method {method!r}. Choose from: {', '.join(MethodName)}; or give model=FOLDER.")
    if folder is None:
        return _shipped(MethodName(method or MethodName.STROKES))
    model = _read(Path(folder))
    if method and model.name != method:
        raise ParaphError(f"The model in {folder} is for the method {model.name}, not {method}. Leave the method out.")
    return model


def seal_model(
    folder: Path, method: str, calibration: Calibration, seen: Iterable[int], origin: dict[str, Any]
) -> None:
    """Make a model of the weights in `folder`. `origin` records how they were made."""
    (folder / SEEN).write_bytes(save({"digests": np.array(sorted(set(seen)), np.uint64)}))
    card = {"format": FORMAT, "method": method, "weights": _weights_digest(folder), "origin": origin}
    (folder / CARD).write_text(json.dumps(card | {"calibration": asdict(calibration)["levels"]}) + "\n")


@cache
def _shipped(name: MethodName) -> Model:
    return _read(SHIPPED / name)


def _read(folder: Path) -> Model:
    if not (folder / CARD).is_file():
        raise ParaphError(f"{folder} is not a model folder: it has no {CARD}. `paraph train` and `calibrate` make one.")
    try:
        text = (folder / CARD).read_bytes()
        card = json.loads(text)
        if card["format"] > FORMAT:
            raise ParaphError(f"The model in {folder} was made by a later Paraph. Upgrade to use it.")
        if _weights_digest(folder) != card["weights"]:
            raise ValueError("its weights are not those that it was calibrated with")
        if not (folder / SEEN).is_file():
            raise ValueError(f"it has no {SEEN}")
        name, calibration = MethodName(card["method"]), Calibration.from_json(card["calibration"])
        method = load_method(name, folder)
    except ParaphError:
        raise
    except (ValueError, KeyError, TypeError, FileNotFoundError, SafetensorError) as error:
        raise ParaphError(f"The model in {folder} is damaged ({error}). Copy or build it again.") from error
    extractor = extractor_for(folder)
    template_key = _key(name, f"{card['weights']} {extractor.networks.digest} {__version__}".encode())
    identity = _key(name, text + extractor.networks.digest.encode())
    return Model(folder, name, extractor, method, calibration, card, identity, template_key)


def _weights_digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in weight_files(folder))).hexdigest()


def _key(name: str, content: bytes) -> str:
    return f"{name}-{hashlib.sha256(content).hexdigest()[:12]}"
