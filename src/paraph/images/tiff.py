"""TIFF files. Pillow is shown one page at a time, with only the tags that bear on its pixels."""

import io
import struct
from collections.abc import Iterator

from PIL import ExifTags, Image, ImageChops, ImageFile
from PIL.TiffImagePlugin import TiffImageFile

from paraph.images.fax import check_group3, check_group4
from paraph.images.jpeg import JpegFile
from paraph.images.limits import admit_image, check_pages, check_pixels
from paraph.images.page import Page
from paraph.images.raster import upright_page

Tag = ExifTags.Base
PIXEL_TAGS = {
    *(256, 257, 258, 262, 277, 284, 320, 332, 338, 339, 529, 530, 531, 532),  # size and colour
    *(273, 278, 279, 322, 323, 324, 325),  # strips and tiles
    *(259, 266, 292, 293, 317, 347, *range(512, 522)),  # compression
}
SHORT, LONG, RATIONAL = 3, 4, 5  # types of value
PREVIEW_OR_MASK = 0b101  # bits of NewSubfileType
GROUP_3, GROUP_4, JPEG = 3, 4, 7  # values of Compression
T4_OPTIONS = 292
_REVERSED_BITS = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))

Directory = dict[int, bytes]  # each tag's entry, as it is stored


class TiffFile:
    def __init__(self, data: bytes) -> None:
        self._data, self._order = data, "<" if data.startswith(b"II") else ">"
        is_big = b"+" in data[2:4]
        self._count, self._offset = (struct.Struct(self._order + code) for code in ("QQ" if is_big else "HI"))
        self._entry_bytes = 4 + 2 * self._offset.size
        directories = list(self._directories())
        self._pages = [each for each in directories if not self._is_preview(each)] or [directories[0]]
        self.page_count = len(self._pages)
        self._file = io.BytesIO(data)

    def read(self, number: int, long_side: int | None) -> Page:
        directory = self._pages[number - 1]
        image = TiffImageFile(self._with_only(directory))
        admit_image(*image.size)
        check_pixels(image.tag_v2.get(Tag.TileWidth, 1), image.tag_v2.get(Tag.TileLength, 1))
        image.load()
        self._check_strips(image)
        resolution = self._number(directory, Tag.XResolution), self._number(directory, Tag.YResolution)
        return upright_page(image, int(self._number(directory, Tag.Orientation)), resolution, number)

    def _directories(self) -> Iterator[Directory]:
        data, seen, entry_bytes_left = self._data, set(), len(self._data)
        (start,) = self._offset.unpack_from(data, self._offset.size)
        while start and start not in seen:
            seen.add(start)
            check_pages(len(seen))
            first = start + self._count.size
            end = first + self._count.unpack_from(data, start)[0] * self._entry_bytes
            entry_bytes_left -= end - first
            if end > len(data) or entry_bytes_left < 0:
                raise ValueError("A directory runs past the file's end, or into another.")
            entries = (data[place : place + self._entry_bytes] for place in range(first, end, self._entry_bytes))
            yield {struct.unpack_from(self._order + "H", entry)[0]: entry for entry in entries}
            start = self._offset.unpack_from(data, end)[0] if end + self._offset.size <= len(data) else 0

    def _is_preview(self, directory: Directory) -> bool:
        return bool(int(self._number(directory, Tag.NewSubfileType)) & PREVIEW_OR_MASK)

    def _number(self, directory: Directory, tag: int) -> float:
        """The value of a tag that the pixels can do without, or 0 if it is missing or faulty."""
        try:
            entry = directory[tag]
            (kind,), value = struct.unpack_from(self._order + "H", entry, 2), entry[-self._offset.size :]
            if kind != RATIONAL:
                return struct.unpack_from(self._order + {SHORT: "H", LONG: "I"}[kind], value)[0]
            if len(value) < 8:
                value = self._data[(start := self._offset.unpack(value)[0]) : start + 8]
            above, below = struct.unpack(self._order + "II", value)
            return above / below
        except (KeyError, ZeroDivisionError, struct.error):
            return 0

    def _with_only(self, directory: Directory) -> io.BytesIO:
        """The file with a new directory at its end, which the header names as the only one."""
        entries = [entry for tag, entry in sorted(directory.items()) if tag in PIXEL_TAGS]
        self._file.seek(len(self._data))
        self._file.write(b"".join([self._count.pack(len(entries)), *entries, self._offset.pack(0)]))
        self._file.seek(self._offset.size)
        self._file.write(self._offset.pack(len(self._data)))
        self._file.seek(0)
        return self._file

    def _check_strips(self, image: TiffImageFile) -> None:
        """libtiff only warns of damage to a fax or a JPEG, and Pillow does not pass that on."""
        tags = image.tag_v2
        if (compression := tags.get(Tag.Compression)) not in (GROUP_3, GROUP_4, JPEG):
            # A program may have told Pillow to pass over a cut.
            if ImageFile.LOAD_TRUNCATED_IMAGES and max(map(sum, _places(image))) > len(self._data):
                raise ValueError("A strip runs past the file's end.")
            return
        places = _places(image)
        if sum(length for _, length in places) > len(self._data):
            raise ValueError("The strips overlap.")
        strips = [self._data[start : start + length if length else None] for start, length in places]
        if compression == JPEG:
            tables = tags.get(Tag.JPEGTables, b"\xff\xd8\xff\xd9")[:-2]
            for strip in strips:
                JpegFile(tables + strip[2:]).check()
        else:
            is_reversed = tags.get(Tag.FillOrder) == 2
            _check_fax(image, [strip.translate(_REVERSED_BITS) if is_reversed else strip for strip in strips])


def check_as_strip(group4: bytes, width: int, height: int) -> None:
    """What `check_group4` does, several times faster, since libtiff reads the data once it is wrapped as a file."""
    check_pixels(width, height)
    tags = {
        Tag.ImageWidth: width,
        Tag.ImageLength: height,
        Tag.Compression: GROUP_4,
        Tag.PhotometricInterpretation: 1,
        Tag.StripOffsets: 8,
        Tag.StripByteCounts: len(group4),
    }
    entries = b"".join(struct.pack("<HHII", tag, LONG, 1, value) for tag, value in tags.items())
    head = struct.pack("<4sI", b"II*\0", 8 + len(group4))
    image = TiffImageFile(io.BytesIO(head + group4 + struct.pack("<H", len(tags)) + entries + bytes(4)))
    image.load()
    _check_fax(image, [group4])


def _places(image: TiffImageFile) -> list[tuple[int, int]]:
    """The start and length of each strip or tile. Some writers give a lone strip no length, which stands as 0."""
    tags = image.tag_v2
    starts = tags.get(Tag.StripOffsets) or tags[Tag.TileOffsets]
    lengths = tags.get(Tag.StripByteCounts) or tags.get(Tag.TileByteCounts) or (0,)
    if len(starts) > 1 and not all(lengths):
        raise ValueError("A strip is empty.")
    return list(zip(starts, lengths, strict=True))


def _check_fax(image: TiffImageFile, strips: list[bytes]) -> None:
    tags = image.tag_v2
    width, is_tiled = tags.get(Tag.TileWidth, image.width), Tag.TileWidth in tags
    rows = tags[Tag.TileLength] if is_tiled else min(tags.get(Tag.RowsPerStrip) or image.height, image.height)
    if tags[Tag.Compression] == GROUP_4 and not is_tiled and _codes_to(image, rows, strips):
        return
    for index, strip in enumerate(strips):
        height = rows if is_tiled else min(rows, image.height - index * rows)
        if tags[Tag.Compression] == GROUP_4:
            check_group4(strip, width, height)
        else:
            check_group3(strip, width, height, two_dimensional=bool(tags.get(T4_OPTIONS, 0) & 1))


def _codes_to(image: TiffImageFile, rows: int, strips: list[bytes]) -> bool:
    """The standard leaves an encoder no choice, so coding the pixels again is a quick proof that they are sound."""
    is_white_zero = not image.tag_v2.get(Tag.PhotometricInterpretation)
    bits: Image.Image = ImageChops.invert(image) if is_white_zero else image.copy()
    bits.save(file := io.BytesIO(), "TIFF", compression="group4", tiffinfo={Tag.RowsPerStrip: rows})
    data = file.getvalue()
    again = [data[start : start + length] for start, length in _places(TiffImageFile(io.BytesIO(data)))]
    # Each ends in its end-of-block code, after which a writer may have left anything.
    return len(strips) == len(again) and all(map(bytes.startswith, strips, again))
