"""Bytes to records and back. Each record follows its length, or ends a line; its text is EBCDIC or ASCII."""

import io
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Literal

from paraph.x9.records import ASCII, EBCDIC, IMAGE_HEAD, IMAGE_PARTS, RECORD_LENGTH, Kind, Record, whole_number

CASH_LETTER_SUFFIXES = ".x937", ".x9", ".icl"
LENGTH_BYTES = 4
MAX_RECORD_BYTES = IMAGE_HEAD + sum(digits + 10**digits for digits in IMAGE_PARTS)
MAX_LINE_BYTES = 1024
PADDING = b"\0\r\n \x15\x1a\x25\x40"  # with which transfers fill a last block: also EBCDIC's blank and line ends
_LINE_ENDS = {ASCII: re.compile(rb"\r?\n"), EBCDIC: re.compile(rb"\r?[\n\x15\x25]")}
_FILE_HEADER = re.compile(r"01[0-9]{2}[A-Z ][0-9 ]{18}")


class Malformed(ValueError):
    """The message goes on from "Record 12"."""


def is_cash_letter(path: Path) -> bool:
    """By its first bytes, whatever its name."""
    with path.open("rb") as file:
        return _framing_of(file.read(RECORD_LENGTH)) is not None


class RecordFile:
    """`number` counts the records from 1, up to the one that is being read."""

    def __init__(self, file: IO[bytes]) -> None:
        head, self._file, self.number = file.read(RECORD_LENGTH), file, 1
        if not (framing := _framing_of(head)):
            raise Malformed("is not the header of an X9 file")
        self.encoding, self._byte_order = framing
        file.seek(0)

    def __iter__(self) -> Iterator[Record]:
        """Ends with the file's control record."""
        while (record := self._counted() if self._byte_order else self._line()).kind != Kind.FILE_CONTROL:
            yield record
            self.number += 1
        while rest := self._file.read(io.DEFAULT_BUFFER_SIZE):
            if rest.strip(PADDING):
                raise Malformed("should end the file, but more follows. Give joined files one at a time")
        yield record

    def _counted(self) -> Record:
        length = int.from_bytes(_exactly(self._file, LENGTH_BYTES), self._byte_order or "big")
        if not 2 <= length <= MAX_RECORD_BYTES:
            raise Malformed(f"claims a length of {length:,} bytes")
        data = _exactly(self._file, length)
        if data[:2].decode(self.encoding) != Kind.IMAGE:
            return Record(data.decode(self.encoding))
        record = self._image(rest := io.BytesIO(data))
        if rest.read().strip(PADDING):
            raise Malformed("is longer than its image")
        return record

    def _line(self) -> Record:
        start, line_end = self._file.tell(), _LINE_ENDS[self.encoding]
        line = self._file.read(MAX_LINE_BYTES)
        if line[:2].decode(self.encoding) == Kind.IMAGE:  # its image may hold any byte
            self._file.seek(start)
            record, start = self._image(self._file), self._file.tell()
            end = line_end.match(self._file.read(2))
        else:
            end = line_end.search(line)
            record = Record(line[: end.start() if end else RECORD_LENGTH].decode(self.encoding))
        if not end and record.kind != Kind.FILE_CONTROL:
            raise Malformed("does not end its line" if len(line) == MAX_LINE_BYTES else "is cut short or missing")
        self._file.seek(start + (end.end() if end else RECORD_LENGTH))
        return record

    def _image(self, file: IO[bytes]) -> Record:
        text, parts = _exactly(file, IMAGE_HEAD).decode(self.encoding), []
        for digits in IMAGE_PARTS:
            length = whole_number(_exactly(file, digits).decode(self.encoding).strip(" \0") or "0")
            if length is None:
                raise Malformed("gives a length that is no number")
            parts.append(_exactly(file, length))
        return Record(text, tuple(parts))


def framed(record: Record, encoding: str) -> bytes:
    data = record.text.encode(encoding)
    for part, digits in zip(record.parts, IMAGE_PARTS, strict=False):
        data += f"{len(part):0{digits}}".encode(encoding) + part
    return len(data).to_bytes(LENGTH_BYTES) + data


def _framing_of(head: bytes) -> tuple[str, Literal["big", "little"] | None] | None:
    """The encoding, and the byte order of the lengths unless lines stand for them."""
    for encoding in ASCII, EBCDIC:
        if _FILE_HEADER.match(head.decode(encoding)):
            return encoding, None
        if 0 in head[:LENGTH_BYTES] and _FILE_HEADER.match(head.decode(encoding), LENGTH_BYTES):
            return encoding, "little" if head[0] else "big"
    return None


def _exactly(file: IO[bytes], count: int) -> bytes:
    if len(data := file.read(count)) < count:
        raise Malformed("is cut short or missing")
    return data
