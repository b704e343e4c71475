"""Make files and read them back."""

import io
import zlib

import pytest

from paraph import UnusableImage
from paraph.images import open_document


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.copy().save(buffer, kind, **options)
    return buffer.getvalue()


def read(source, number=1):
    with open_document(source) as document:
        return document.page(number)


def refusal(source, number=1):
    with pytest.raises(UnusableImage) as caught:
        read(source, number)
    return caught.value.reason


def pdf(content="", *, size=(144, 72), page="", objects=(), trailer="", pages=1):
    """A PDF written out by hand. `objects` are numbered from 5."""
    bodies = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {pages}/Kids[{'3 0 R ' * pages}]>>",
        f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {size[0]} {size[1]}]/Contents 4 0 R{page}>>",
        stream("", content),
        *objects,
    ]
    text, offsets = "%PDF-1.7\n", []
    for number, body in enumerate(bodies, 1):
        offsets.append(len(text))
        text += f"{number} 0 obj\n{body}\nendobj\n"
    table = "".join(f"{offset:010} 00000 n \n" for offset in offsets)
    count = len(bodies) + 1
    end = f"trailer\n<</Size {count}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n%%EOF\n"
    return f"{text}xref\n0 {count}\n0000000000 65535 f \n{table}{end}".encode("latin-1")


def stream(entries, data):
    return f"<<{entries}/Length {len(data)}>>\nstream\n{data}\nendstream"


def deflated(entries, data):
    return stream(f"{entries}/Filter/FlateDecode", zlib.compress(data.encode(), 1).decode("latin-1"))


def image_object(size, data):
    return stream(f"/Subtype/Image/Width {size[0]}/Height {size[1]}/ColorSpace/DeviceGray/BitsPerComponent 8", data)
