"""The 15 bar masks. Part I of the paper defines them; ours are a reconstruction (see docs/sabourin.md)."""

from dataclasses import dataclass
from itertools import product
from string import ascii_lowercase

import numpy as np


@dataclass(frozen=True)
class Mask:
    """A grid whose bars are its cells' edges, shared between neighbours, and two diagonals a cell."""

    name: str
    rows: int
    columns: int

    @property
    def bars(self) -> int:
        return 4 * self.rows * self.columns + self.rows + self.columns


MASKS = tuple(
    Mask(name, *grid) for name, grid in zip(ascii_lowercase, product((1, 2, 4), (1, 2, 4, 8, 16)), strict=False)
)
NAMES = "".join(mask.name for mask in MASKS)

# A signature's code is those of all the masks, end to end. Each mask's part begins here.
STARTS = np.cumsum([0, *(mask.bars for mask in MASKS[:-1])])
