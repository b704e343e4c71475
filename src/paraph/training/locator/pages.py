"""Pages with labelled signatures."""

from collections.abc import Sequence
from pathlib import Path

from paraph.errors import ParaphError
from paraph.images import open_document
from paraph.ink.locate.view import darkness, resized
from paraph.tables import read_rows
from paraph.training.locator.sheet import SIDE, Sheet

SIDES = "left", "top", "right", "bottom"


def read_labels(manifest: Path) -> dict[Path, list[list[float]]]:
    """Each page's boxes. A row with an empty box lists a page that has no signature."""
    labels: dict[Path, list[list[float]]] = {}
    for row in read_rows(manifest, ["path", *SIDES]):
        boxes = labels.setdefault(manifest.parent / row.cells["path"], [])
        if any(cells := [row.cells[side] for side in SIDES]):
            boxes.append(_box(cells, f"{manifest}, line {row.line}"))
    if not labels:
        raise ParaphError(f"{manifest} lists no pages. Add a row for each signature.")
    return labels


def _box(cells: Sequence[str], where: str) -> list[float]:
    try:
        left, top, right, bottom = map(float, cells)
        if left < right and top < bottom:
            return [left, top, right, bottom]
    except ValueError:
        pass
    raise ParaphError(f"{where}: give left, top, right and bottom in pixels, or leave all four empty.")


def read_sheet(path: Path, boxes: Sequence[Sequence[float]]) -> Sheet:
    with open_document(path) as document:
        page = document.page(1)
    factor = SIDE / max(page.grey.shape) / page.scale
    scaled = [(left * factor, top * factor, right * factor, bottom * factor) for left, top, right, bottom in boxes]
    return Sheet(darkness(resized(page.grey, SIDE)), scaled)
