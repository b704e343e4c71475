import numpy as np
import pytest

from paraph.ink.paper import darkness_of
from paraph.synthesis import Hand
from paraph.synthesis.documents import cheque, document
from paraph.synthesis.documents.layouts import LAYOUTS

SIGNATURES = [Hand(seed).genuine(0) for seed in range(3)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_seed_gives_one_document_whose_masks_lie_on_its_ink(layout):
    for seed in range(3):
        scan = document(layout, SIGNATURES, seed=seed)
        np.testing.assert_array_equal(scan.pixels, document(layout, SIGNATURES, seed=seed).pixels)
        darkness = darkness_of(scan.grey)
        for entry in (each for each in scan.entries if each.content.name == "SIGNATURE"):
            left, top, right, bottom = entry.box
            strokes = entry.darkness > entry.darkness.max() / 2
            assert darkness[top:bottom, left:right][strokes].mean() > 0.8 * entry.darkness[strokes].mean()


def test_a_cheque_differs_from_its_unsigned_twin_only_where_it_is_signed():
    unsigned, signed = (np.asarray(cheque(inks, seed=4, bitonal=True)) for inks in ([], SIGNATURES[:1]))
    rows, columns = np.nonzero(unsigned != signed)
    assert rows.min() > 0.5 * len(signed) and columns.min() > 0.6 * signed.shape[1]


def test_an_unknown_layout_lists_the_known_ones():
    with pytest.raises(ValueError, match="cheque, letter"):
        document("passport", SIGNATURES, seed=0)
