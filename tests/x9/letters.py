"""Make small files, and take them apart without the reader."""

import datetime as dt
import io
from dataclasses import replace
from decimal import Decimal

from paraph import x9

ENVELOPE = x9.Envelope("990000013", "990000026", dt.datetime(2026, 1, 5, 6), "Sender", "Payer", encoding="latin-1")
FRONT = b"II*\0 a front with \r\n line ends \x15\x25 in it"


def item(number, *, on_us=None, amount="12.50", front=FRONT):
    code_line = x9.CodeLine(ENVELOPE.destination, on_us or f"12-345 6/{1000 + number}")
    return x9.presented(ENVELOPE, str(number), code_line, Decimal(amount), front, b"a back")


def written(items, **changes):
    x9.write_file(file := io.BytesIO(), replace(ENVELOPE, **changes), items)
    return file.getvalue()


def split(data):
    records = []
    while data:
        end = 4 + int.from_bytes(data[:4])
        records, data = [*records, data[4:end]], data[end:]
    return records


def joined(records, order="big"):
    return b"".join(len(record).to_bytes(4, order) + record for record in records)


def edited(records, kind, position, text):
    """`position` counts from 1, as the standard does. The first record of that kind is changed."""
    index = next(index for index, record in enumerate(records) if record.startswith(kind))
    record = records[index][: position - 1] + text + records[index][position - 1 + len(text) :]
    return [*records[:index], record, *records[index + 1 :]]
