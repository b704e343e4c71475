"""From what a caller passes to the bytes of a file: a path, bytes, a stream, a data URL or base64."""

import base64
import binascii
import errno
import io
import os
import re
from pathlib import Path
from typing import IO
from urllib.parse import unquote_to_bytes

import numpy as np
from PIL import Image

from paraph.errors import UnusableImage
from paraph.images.formats import HEAD_BYTES, find_format
from paraph.images.limits import check_bytes

ImageSource = str | os.PathLike[str] | bytes | IO[bytes] | Image.Image | np.ndarray

CHUNK_BYTES = 1 << 20
MAX_ECHOED_PATH = 255  # characters
# Scripts hand a data URL over with or without its scheme, and editors add a byte order mark, quotes or line ends.
_PREFIX = re.compile(rb"""(?:\xef\xbb\xbf)?[\s"']*(?:(?:data:[^,]*|[a-z]+/[^,]*;base64),)?""", re.IGNORECASE)
_URL_SAFE = bytes.maketrans(b"-_", b"+/")


def path_of(source: object) -> Path | None:
    """The path that `source` names, if any. A long string that names no file may be a signature: never show it."""
    if not isinstance(source, str | os.PathLike):
        return None
    name = os.fspath(source)
    may_be_data = len(name) > MAX_ECHOED_PATH or name.startswith("data:")
    return None if may_be_data and not os.path.lexists(name) else Path(name)


def file_bytes(source: ImageSource) -> bytes | None:
    """The encoded file, unwrapped if it came as a data URL or in base64. None for an array or a Pillow image."""
    if isinstance(source, np.ndarray | Image.Image):
        return None
    if path := path_of(source):
        with path.open("rb") as file:
            check_bytes(size := os.fstat(file.fileno()).st_size)
            data = file.read() if size else _drained(file)  # a pipe has no size
    elif isinstance(source, str | os.PathLike):
        return _from_text(os.fspath(source))
    elif isinstance(source, bytes | bytearray | memoryview):
        check_bytes(len(data := bytes(source)))
    elif hasattr(source, "read") and not isinstance(source, io.TextIOBase):
        data = _drained(source)
    else:
        raise TypeError(
            "An image is a path, bytes, a data URL, a binary file, a Pillow image or a NumPy array, "
            f"not {type(source).__name__}."
        )
    return data if find_format(data) else _unwrapped(data) or data


def _from_text(text: str) -> bytes:
    check_bytes(len(text))
    data = text.encode(errors="replace")
    if unwrapped := _unwrapped(data):
        return unwrapped
    if text.startswith("data:"):
        return data  # to be refused like any other content that is no image
    raise FileNotFoundError(
        errno.ENOENT, f"A string of {len(text):,} characters is neither a file's path nor an image in base64"
    )


def _unwrapped(text: bytes) -> bytes | None:
    prefix = _PREFIX.match(text, endpos=HEAD_BYTES)
    payload = text[prefix.end() if prefix else 0 :]
    try:
        if not find_format(base64.b64decode(_digits(payload[:HEAD_BYTES])[:64])):
            return None
    except binascii.Error:
        return None
    try:
        digits = _digits(payload)
        return base64.b64decode(digits + b"=" * (-len(digits) % 4), validate=True)
    except binascii.Error:
        raise UnusableImage("unreadable", "The image's base64 text is damaged. Send it again.") from None


def _digits(payload: bytes) -> bytes:
    return unquote_to_bytes(payload).translate(_URL_SAFE, b" \t\r\n\"'=")


def _drained(stream: IO[bytes]) -> bytes:
    """All of a stream, from its start. An endless one is refused."""
    if hasattr(stream, "seekable") and stream.seekable():
        stream.seek(0)
    copy = io.BytesIO()
    while chunk := stream.read(CHUNK_BYTES):
        check_bytes(copy.tell() + len(chunk))
        copy.write(chunk)
    return copy.getvalue()
