"""Write the files that hold signatures or decisions."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from paraph.errors import ParaphError


@contextmanager
def private_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read, and that replaces `path` only once it is whole."""
    path = path.resolve()
    if path.exists() and not path.is_file():
        raise ParaphError(f"{path} is a folder or a device. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.partial")
    partial.unlink(missing_ok=True)  # left by a run that was killed
    descriptor = os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600)
    own = os.fstat(descriptor)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        if not _is_file(partial, own):
            raise ParaphError(f"Another run took over the writing of {path}. Let that one finish.")
        partial.replace(path)
    finally:
        if _is_file(partial, own):
            partial.unlink()


def _is_file(path: Path, wanted: os.stat_result) -> bool:
    return path.exists() and os.path.samestat(path.stat(), wanted)
