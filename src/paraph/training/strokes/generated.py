"""Generated signers to learn from, since few real ones with forgeries write Latin script."""

from contextlib import suppress

from paraph.errors import UnusableImage
from paraph.evaluation.inks import Signer
from paraph.ink.find import find_ink
from paraph.progress import track
from paraph.synthesis import Hand
from paraph.training.strokes.batches import FORGED, GENUINE

FIRST_SEED = 10**12  # far from the hands of the examples, the tests and `paraph synth`


def generated_signers(count: int) -> list[Signer]:
    signers = []
    for hand in track([Hand(FIRST_SEED + index) for index in range(count)], "Generating"):
        with suppress(UnusableImage):
            genuine = [find_ink(hand.genuine(index)) for index in range(GENUINE)]
            skilled = [find_ink(hand.skilled(index)) for index in range(FORGED)]
            signers.append(Signer(hand.name, hand.name, genuine, skilled=skilled))
    return signers
