"""Find damage in the streams that a PDF page draws from. PDFium draws what it can of them, and says nothing."""

import struct
import zlib

import pikepdf
from pikepdf import Array, Dictionary, Name, Object, Stream

from paraph.images.fax import check_group3, check_group4
from paraph.images.jpeg import JpegFile
from paraph.images.pdf_instructions import size_of
from paraph.images.tiff import check_as_strip

IMAGE_CODINGS = "/DCTDecode", "/CCITTFaxDecode", "/JPXDecode", "/JBIG2Decode"
COMPONENTS = {"/DeviceRGB": 3, "/CalRGB": 3, "/Lab": 3, "/DeviceCMYK": 4}
FLUSH = b"\0\0\xff\xff"  # some writers end a stream so, without closing it
CHUNK_BYTES = 1 << 16
JBIG2_REGIONS = 6, 7, 22, 23, 38, 39, 42, 43  # the types of segment that paint the page
UNKNOWN_LENGTH = 0xFFFFFFFF


def check_stream(stream: Stream) -> None:
    """Raise `ValueError`, or a decoder's own error."""
    filters, parameters = _listed(stream.get("/Filter")), _listed(stream.get("/DecodeParms"))
    if filters[:1] == ["/FlateDecode"]:
        _check_flate(stream.read_raw_bytes())
    if stream.get("/Subtype") != "/Image":
        return
    if not filters or filters[-1] not in IMAGE_CODINGS:
        if len(stream.get_stream_buffer(pikepdf.StreamDecodeLevel.specialized)) < _min_bytes(stream):
            raise ValueError("Rows are missing.")
        return
    data = _unwrapped(stream, filters[:-1], parameters[: len(filters) - 1])
    if filters[-1] == "/DCTDecode":
        JpegFile(data[data.index(b"\xff\xd8") :]).check()
    elif filters[-1] == "/CCITTFaxDecode":
        own = parameters[-1] if parameters and isinstance(parameters[-1], Dictionary) else Dictionary()
        _check_fax(data, own, size_of(stream)[1])
    elif filters[-1] == "/JBIG2Decode":
        _check_jbig2(data)
    elif data.rfind(b"\xff\xd9") <= data.rfind(b"\xff\x90\0\x0a"):  # JPEG 2000's end marker follows its last tile
        raise ValueError("The code stream has no end.")


def _listed(value: Object | None) -> list:
    return [] if value is None else list(value) if isinstance(value, Array) else [value]


def _unwrapped(stream: Stream, filters: list, parameters: list) -> bytes:
    """The data beneath the outer filters."""
    if not filters:
        return stream.read_raw_bytes()
    with pikepdf.new() as scratch:
        outer = scratch.make_stream(stream.read_raw_bytes(), Filter=Array([Name(str(each)) for each in filters]))
        if any(parameters):
            outer.DecodeParms = Object.parse(Array(parameters).unparse(resolved=True))
        return outer.read_bytes(pikepdf.StreamDecodeLevel.specialized)


def _check_flate(data: bytes) -> None:
    """A checksum that is there must be right."""
    inflater, checksum, rest = zlib.decompressobj(-zlib.MAX_WBITS), zlib.adler32(b""), b""
    for start in range(2, len(data), CHUNK_BYTES):
        checksum = zlib.adler32(inflater.decompress(data[start : start + CHUNK_BYTES]), checksum)
        if inflater.eof:
            rest = inflater.unused_data + data[start + CHUNK_BYTES :][:4]
            break
    if data.strip() and not inflater.eof and not data.rstrip(b"\r\n").endswith(FLUSH):
        raise ValueError("The stream is cut short.")
    if len(rest) >= 4 and int.from_bytes(rest[:4]) != checksum:
        raise ValueError("The stream's checksum is wrong.")


def _min_bytes(image: Stream) -> int:
    family, *details = _listed(image.get("/ColorSpace")) or [None]
    components = int(details[0].get("/N", 1)) if family == "/ICCBased" else COMPONENTS.get(str(family), 1)
    width, height = size_of(image)
    return height * ((width * components * int(image.get("/BitsPerComponent", 1)) + 7) // 8)


def _check_fax(data: bytes, parameters: Dictionary, height: int) -> None:
    width, coding = int(parameters.get("/Columns", 1728)), int(parameters.get("/K", 0))
    if coding < 0 and parameters.get("/EncodedByteAlign"):
        check_group4(data, width, height, byte_aligned=True)
    elif coding < 0:
        check_as_strip(data, width, height)
    else:
        check_group3(data, width, height, two_dimensional=coding > 0)


def _check_jbig2(data: bytes) -> None:
    """Each segment must be as long as its header says (ITU-T T.88, 7.2), and one must paint."""
    position, paints = 0, False
    while len(data) - position >= 11:  # the shortest header
        number, flags, referred = struct.unpack_from(">IBB", data, position)
        position, referred = position + 6, referred >> 5
        if referred == 7:
            referred = int.from_bytes(data[position - 1 : position + 3]) & 0x1FFFFFFF
            position += 3 + (referred + 8) // 8
        position += referred * (1 if number <= 256 else 2 if number <= 65536 else 4) + (4 if flags & 0x40 else 1)
        (length,) = struct.unpack_from(">I", data, position)
        if length == UNKNOWN_LENGTH:
            return
        position, paints = position + 4 + length, paints or flags & 0x3F in JBIG2_REGIONS
    if position > len(data) or not paints:
        raise ValueError("A segment is cut short or missing.")
