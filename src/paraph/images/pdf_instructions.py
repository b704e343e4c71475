"""Count a PDF page's drawing instructions without following them. PDFium cannot: to load a page is to parse it all."""

import re
import string
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

import pikepdf
from pikepdf import Dictionary, Object, Stream

from paraph.images.limits import MAX_INSTRUCTIONS, admit_image, check_instructions

BYTES_PER_INSTRUCTION = 32  # a stream counts for no fewer instructions than this makes of its length
# An instruction's name is a letter that follows a space or a closing bracket: " a" once translated.
_KINDS = bytes(
    ord("a" if chr(byte) in string.ascii_letters else " " if byte in b"\0\t\n\f\r )]>" else ".") for byte in range(256)
)
_PLACEMENT = re.compile(rb"(/[^\s/]++)\s++Do")


def checked_streams(page: pikepdf.Page) -> list[Stream]:
    """All that a page and its annotations draw from. Refuses too many instructions, and too large an image."""
    max_bytes = BYTES_PER_INSTRUCTION * MAX_INSTRUCTIONS
    before = pikepdf.settings.set_qpdf_limits(flate_max_memory=max_bytes, run_length_max_memory=max_bytes)
    try:
        return _Tally(page.obj).count()
    except pikepdf.DataDecodingError as error:
        if "memory limit" in str(error):
            check_instructions(MAX_INSTRUCTIONS + 1)
        raise
    finally:
        pikepdf.settings.set_qpdf_limits(**before)  # type: ignore[arg-type]


def with_masks(image: Stream) -> list[Stream]:
    return [each for each in (image, image.get("/Mask"), image.get("/SMask")) if isinstance(each, Stream)]


def size_of(image: Stream) -> tuple[int, int]:
    return int(image.get("/Width", 0)), int(image.get("/Height", 0))


class _Tally:
    """A form counts each time that it is placed, with all that it places. Patterns, masks and glyphs count once."""

    def __init__(self, page: Object) -> None:
        self._page, self._total = page, 0
        self._used: dict[tuple[int, int], Stream] = {}
        self._known: dict[tuple[int, int], int] = {}
        looks = [_at(note, "/AP", "/N") for note in _members(page.get("/Annots"))]
        self._waiting = [state for look in looks for state in _streams(look)]

    def count(self) -> list[Stream]:
        self._follow(_streams(self._page.get("/Contents")), self._page)
        while self._waiting:
            if (stream := self._waiting.pop()).objgen not in self._known:
                self._place(stream, self._page, 1)
        return list(self._used.values())

    def _place(self, stream: Stream, holder: Object, times: int) -> None:
        if stream.get("/Subtype") == "/Image":
            for image in with_masks(stream):
                if image.objgen not in self._used:
                    admit_image(*size_of(image))
                    self._used[image.objgen] = image
            return
        if stream.objgen not in self._known:
            self._known[stream.objgen], before = 0, self._total  # 0 ends a form that places itself
            self._follow([stream], stream if "/Resources" in stream else holder)
            self._known[stream.objgen], times = self._total - before, times - 1
        self._add(times * self._known[stream.objgen])

    def _follow(self, streams: Iterable[Stream], holder: Object) -> None:
        """`holder` is the page or form whose resources the streams name."""
        placed: Counter[bytes] = Counter()
        for stream in streams:
            self._used[stream.objgen] = stream
            data = stream.read_bytes(pikepdf.StreamDecodeLevel.specialized)
            self._add(1 + max(data.translate(_KINDS).count(b" a"), len(data) // BYTES_PER_INSTRUCTION))
            placed.update(_PLACEMENT.findall(data))
        resources = holder.get("/Resources")
        if isinstance(objects := _at(resources, "/XObject"), Dictionary):
            for name, times in placed.items():
                if isinstance(part := objects.get(unquote(name.replace(b"#", b"%"))), Stream):
                    self._place(part, holder, times)
        self._waiting += _streams(_at(resources, "/Pattern"))
        for state in _members(_at(resources, "/ExtGState")):
            self._waiting += _streams(_at(state, "/SMask", "/G"))
        for font in _members(_at(resources, "/Font")):
            self._waiting += _streams(_at(font, "/CharProcs"))

    def _add(self, instructions: int) -> None:
        self._total += instructions
        check_instructions(self._total)


def _at(value: object, *keys: str) -> object:
    """None where an entry is missing or malformed, since PDFium passes over those too."""
    for key in keys:
        value = value.get(key) if isinstance(value, Dictionary) else None
    return value


def _members(value: object) -> list[Object]:
    if isinstance(value, Dictionary):
        return [member for _, member in value.items()]
    return list(value) if isinstance(value, pikepdf.Array) else []


def _streams(value: object) -> list[Stream]:
    return [each for each in [value, *_members(value)] if isinstance(each, Stream)]
