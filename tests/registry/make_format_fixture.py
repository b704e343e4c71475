"""Store a small registry in today's format: python tests/registry/make_format_fixture.py

Run it for each new format. The fixture of a released format is never made again.
"""

import io
import lzma
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from paraph import Registry
from paraph.registry.storage.schema import VERSION
from paraph.synthesis import Hand


def scan(signer, index):
    file = io.BytesIO()
    Hand(signer).genuine(index).point(lambda level: 255 * (level > 150), "1").save(file, "PNG", optimize=True)
    return file.getvalue()


def fill(registry):
    registry.enroll("00123", [scan(1, index) for index in range(4)], by="clerk")
    registry.enroll("erased", [scan(2, 0)], by="clerk")
    registry.erase("erased", by="officer")
    registry.signers.retire("00123", 4, by="clerk")
    case = registry.verify(scan(1, 4), "00123", force_review=True, label="cheque 1", key="first", by="clerk")
    registry.reviews.decide(case.id, "escalate", by="ann", note="Large amount")
    registry.reviews.decide(case.id, "accept", by="bob")
    registry.reviews.promote(case.id, by="bob")
    registry.verify(scan(3, 0), "00123", force_review=True, label="cheque 2", by="clerk")
    registry.tokens.revoke(registry.tokens.create("ann", "reviewer")[0].id)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "registry.db"
        with Registry(path) as registry:
            fill(registry)
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            # Templates are most of the size, and to a later version they are stale anyway.
            connection.executescript("UPDATE templates SET key = 'an earlier model', data = x'00'; VACUUM")
        (Path(__file__).parent / "formats" / f"{VERSION}.db.xz").write_bytes(lzma.compress(path.read_bytes()))
