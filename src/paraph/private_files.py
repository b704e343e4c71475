"""Write the files that hold signatures or decisions."""

import getpass
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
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
            restrict_to_owner(partial)
            yield file
            file.flush()
            _flush_to_disk(descriptor)
        if not _is_file(partial, own):
            raise ParaphError(f"Another run took over the writing of {path}. Let that one finish.")
        partial.replace(path)
    finally:
        if _is_file(partial, own):
            partial.unlink()


def restrict_to_owner(path: Path) -> None:
    """Windows ignores a file's mode, and gives it the permissions of its folder instead."""
    if sys.platform == "win32":
        command = ["icacls", str(path), "/inheritance:r", "/grant:r", f"{getpass.getuser()}:F"]
        if subprocess.run(command, capture_output=True).returncode:
            raise ParaphError(f"Other users cannot be kept from reading {path}. Choose a folder on an NTFS drive.")


def _flush_to_disk(descriptor: int) -> None:
    os.fsync(descriptor)
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        import fcntl

        with suppress(OSError):  # network drives do not offer it
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)


def _is_file(path: Path, wanted: os.stat_result) -> bool:
    return path.exists() and os.path.samestat(path.stat(), wanted)
