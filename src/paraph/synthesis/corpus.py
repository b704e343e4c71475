"""Write generated signers as a labelled corpus."""

import csv
import os
from pathlib import Path

from paraph.errors import ParaphError
from paraph.synthesis.hand import Hand

MAX_SIGNERS = 100_000  # also keeps the signers of two seeds apart


def write_corpus(
    folder: str | os.PathLike[str],
    *,
    signers: int = 10,
    genuine: int = 12,
    skilled: int = 6,
    simple: int = 2,
    seed: int = 0,
) -> Path:
    """Write `signer-001/genuine/01.png` and so on, and return the path of their `manifest.csv`.

    The counts are for each signer. Nothing is written if any of the files already exists.
    """
    folder, counts = Path(folder), {"genuine": genuine, "skilled": skilled, "simple": simple}
    if not 0 < signers <= MAX_SIGNERS:
        raise ParaphError(f"Ask for 1 to {MAX_SIGNERS} signers, not {signers}.")
    if genuine < 1 or min(skilled, simple, seed) < 0:
        raise ParaphError("Ask for at least one genuine signature a signer, and for no negative count or seed.")
    samples = [(kind, index) for kind, count in counts.items() for index in range(count)]
    names = [f"signer-{number + 1:03}" for number in range(signers)]
    rows = [(_path(name, kind, index), name, kind) for name in names for kind, index in samples]
    manifest = folder / "manifest.csv"
    for path in (manifest, *(folder / row[0] for row in rows)):
        if os.path.lexists(path):
            raise ParaphError(f"{path} already exists. Choose another folder, or remove this one first.")

    for number, name in enumerate(names):
        hand = Hand(seed * MAX_SIGNERS + number)
        for kind, index in samples:
            path = folder / _path(name, kind, index)
            path.parent.mkdir(parents=True, exist_ok=True)
            getattr(hand, kind)(index).save(path, dpi=(300, 300), compress_level=1)
    with manifest.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("path", "signer", "kind"), *rows])
    return manifest


def _path(signer: str, kind: str, index: int) -> str:
    return f"{signer}/{kind}/{index + 1:02}.png"
