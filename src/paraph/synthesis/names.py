"""Invented names, built from syllables."""

import numpy as np

from paraph.synthesis.letters import CAPITALS

_VOWELS = "a e i o a e u"
_MIDDLES = "l r n m v d ll nn rt ld nd lb rg st lm rk th ph lv"
_GIVEN_ENDINGS = "a o e en ia el is y an"
_FAMILY_ENDINGS = "er on ey ard ing ett in ell ano berg ley son man ova ich"


def invent_name(rng: np.random.Generator) -> tuple[str, str]:
    """A given name and a family name."""
    return _word(rng, _GIVEN_ENDINGS), _word(rng, _FAMILY_ENDINGS)


def _word(rng: np.random.Generator, endings: str) -> str:
    capital = str(rng.choice(list(CAPITALS)))
    vowel, middle, ending = (str(rng.choice(choices.split())) for choices in (_VOWELS, _MIDDLES, endings))
    if ending[0] not in _VOWELS:
        middle = middle[0]
    return capital + ("" if capital in "AEO" else vowel) + middle + ending
