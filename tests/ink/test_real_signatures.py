"""False cleaning is worse than none: real signatures on plain paper keep their ink."""

import cv2
import numpy as np
import pytest
from ink.clutter import as_page
from PIL import Image

from paraph.evaluation.corpus import read_corpus
from paraph.ink.find import find_ink
from paraph.ink.paper import darkness_of, stretch


@pytest.mark.parametrize("corpus", ["bengali", "hindi", "utsig", "sigcomp2009", "crossmedia"])
def test_headlines_long_strokes_and_block_letters_stay(corpora, corpus):
    samples = read_corpus(corpora / f"{corpus}-train.csv")
    harmed = []
    for sample in samples[:: len(samples) // 60]:
        page = as_page(Image.open(sample.path).convert("L"))
        ink, strokes = find_ink(sample.path), stretch(darkness_of(page.grey)) >= 128
        left, top, right, bottom = ink.box
        kept = cv2.resize(ink.pixels, (right - left, bottom - top))[strokes[top:bottom, left:right]]
        if np.count_nonzero(kept) < 0.97 * strokes.sum() or any(flaw.code != "low_resolution" for flaw in ink.flaws):
            harmed.append(sample.path.name)
    assert len(harmed) <= 1
