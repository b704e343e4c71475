"""Drop the specks that even clean paper has, but keep a signature's dots. Too small for a network to need a look."""

import numpy as np

from paraph.ink.components import Choice, Components, Numbers

GRAIN_OUTLINE, GRAIN_SHARE = 10, 0.002  # a grain's outline is under this many pixels, and this share of all ink's
COMPANY = 5  # pixels
MINOR_SHARE = 0.01  # of all ink's outline
REACH = 0.3  # how far from the other strokes a minor component may lie, in about the signature's heights


def without_specks(components: Components) -> Components:
    if len(components) < 2:
        return components
    shares = components.outline / components.outline.sum()
    grain = (components.outline < GRAIN_OUTLINE) & (shares < GRAIN_SHARE)
    if grain.any():
        grain[grain] = ~_in_company(components, grain.nonzero()[0])
    left, top, right, bottom = body = components.box_of(shares >= min(MINOR_SHARE, 0.1 * shares.max()))
    return components.without(grain | (components.gaps(body) > REACH * 0.6 * ((right - left) * (bottom - top)) ** 0.5))


def _in_company(components: Components, chosen: Numbers) -> Choice:
    """Whether there is ink, however faint, close around each chosen component: then it is part of a stroke."""
    left, top, right, bottom = components.sides[:, chosen, None]
    reach = COMPANY + int(components.size[chosen].max()) // 2
    steps, (height, width) = np.arange(-reach, reach + 1), components.mask.shape
    rows, columns = ((top + bottom) // 2 + steps).clip(0, height - 1), ((left + right) // 2 + steps).clip(0, width - 1)
    own = ((rows >= top - 1) & (rows <= bottom))[:, :, None] & ((columns >= left - 1) & (columns <= right))[:, None]
    return (components.pixels[rows[:, :, None], columns[:, None]] * ~own).sum((1, 2)) >= 2 * 255
