"""The CSV file that says where each page is signed."""

import math
from collections.abc import Sequence
from pathlib import Path

from paraph.errors import ParaphError
from paraph.tables import read_rows

SIDES = "left", "top", "right", "bottom"
SMALLEST_SIDE = 2  # less means shares of the page, or points that part the thousands


def read_labels(manifest: Path) -> dict[Path, list[list[float]]]:
    """Each page's boxes. A row with an empty box lists a page that has no signature."""
    labels: dict[Path, list[list[float]]] = {}
    for row in read_rows(manifest, ["path", *SIDES]):
        where, path = f"{manifest}, line {row.line}", manifest.parent / row.cells["path"]
        if not path.is_file():
            raise ParaphError(f"{where}: there is no file {path}. Give each page's path from the CSV file's folder.")
        boxes = labels.setdefault(path, [])
        if any(cells := [row.cells[side] for side in SIDES]):
            boxes.append(_box(cells, where))
    if not labels:
        raise ParaphError(f"{manifest} lists no pages. Add a row for each signature.")
    return labels


def _box(cells: Sequence[str], where: str) -> list[float]:
    try:
        left, top, right, bottom = map(float, cells)
        if all(SMALLEST_SIDE <= side < math.inf for side in (right - left, bottom - top)):
            return [left, top, right, bottom]
    except ValueError:
        pass
    raise ParaphError(
        f"{where}: {list(cells)} is not a box. Give left, top, right and bottom in pixels, or leave all four empty."
    )
