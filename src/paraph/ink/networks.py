"""The three networks that lift signatures off a page, as files in one folder."""

import hashlib
from functools import cached_property
from pathlib import Path

from paraph.errors import ParaphError
from paraph.inference import Network

NAMES = "screen", "locator", "segmenter"


class Networks:
    """`digest` changes with any of them. Each is loaded on first use, since a clean crop needs only the screen."""

    def __init__(self, folder: Path) -> None:
        self._paths = {name: folder / f"{name}.onnx" for name in NAMES}
        if missing := [path.name for path in self._paths.values() if not path.is_file()]:
            raise ParaphError(
                f"{folder} lacks {' and '.join(missing)}. Finish `paraph train-ink`, or remove the folder."
            )
        self.digest = hashlib.sha256(b"".join(path.read_bytes() for path in self._paths.values())).hexdigest()

    @cached_property
    def screen(self) -> Network:
        return Network(self._paths["screen"])

    @cached_property
    def locator(self) -> Network:
        return Network(self._paths["locator"])

    @cached_property
    def segmenter(self) -> Network:
        return Network(self._paths["segmenter"])
