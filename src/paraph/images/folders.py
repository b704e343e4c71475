"""The images in a folder."""

from collections.abc import Iterable
from pathlib import Path

from paraph.errors import ParaphError
from paraph.images.formats import SUFFIXES


def is_hidden(path: Path) -> bool:
    return path.name.startswith((".", "__MACOSX"))


def images_in(folder: Path) -> list[Path]:
    """Not hidden files, nor those in subfolders, where a corpus keeps its forgeries."""
    return sorted(file for file in folder.iterdir() if file.suffix.lower() in SUFFIXES and not is_hidden(file))


def images_at(paths: Iterable[Path]) -> list[Path]:
    """The files among `paths`, and the images in the folders among them."""
    images = []
    for path in paths:
        found = images_in(path) if path.is_dir() else [path]
        if not found:
            raise ParaphError(f"{path} holds no images. Name the folder that has the files themselves.")
        images += found
    return images
