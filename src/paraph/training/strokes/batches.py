"""Choose the images of training batches: a few signers, each with genuine signatures and forgeries of them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from paraph.evaluation.inks import Signer
from paraph.ink.signature import Ink

SIGNERS, GENUINE, FORGED = 4, 4, 4
GENERATED_SHARE = 0.13  # beside the real signers


class Image(NamedTuple):
    """`number` counts through the signer's genuine signatures and then the forgeries."""

    signer: int
    number: int
    ink: Ink


class Group(NamedTuple):
    """One signer's `images`: genuine ones, the `forgeries` of those indices, and strangers' to fill up."""

    signer: int
    images: list[Image]
    forgeries: NDArray[np.intp]


class Batches:
    """Favours the signers and forgeries that the network last found hard, since most soon teach it nothing."""

    def __init__(self, corpora: Sequence[Sequence[Signer]], generated: Sequence[Signer] = ()) -> None:
        corpora = [[signer for signer in corpus if len(signer.genuine) > 1] for corpus in corpora]
        corpora = [corpus for corpus in corpora if len(corpus) > 1]
        real = np.concatenate([_chances(corpus) for corpus in corpora])
        self.chances = np.append(real / real.sum(), [GENERATED_SHARE / len(generated) for _ in generated])
        corpora = [*corpora, generated]
        self.signers = [signer for corpus in corpora for signer in corpus]
        self.corpus = np.repeat(np.arange(len(corpora)), [len(corpus) for corpus in corpora])
        self.counts = np.array([len(signer.forged) for signer in self.signers])
        self.hardness = (np.arange(self.counts.max()) < self.counts[:, None]).astype(np.float32)

    def draw(self, rng: np.random.Generator) -> list[Group]:
        hardness = np.where(self.counts, self.hardness.sum(axis=1) / np.maximum(self.counts, 1), 0.2)
        odds = self.chances * (0.12 + hardness)
        chosen = rng.choice(len(odds), SIGNERS, replace=len(odds) < SIGNERS, p=odds / odds.sum())
        return [self._group(index, rng) for index in chosen.tolist()]

    def remember(self, groups: Sequence[Group], hardness: NDArray[np.float32]) -> None:
        for group, values in zip(groups, hardness, strict=True):
            self.hardness[group.signer, group.forgeries] = values[: len(group.forgeries)]

    def _group(self, index: int, rng: np.random.Generator) -> Group:
        odds, genuine = 0.06 + self.hardness[index, : self.counts[index]], len(self.signers[index].genuine)
        forgeries = np.argsort(rng.exponential(size=len(odds)) / odds)[:FORGED]
        numbers = [*np.resize(rng.permutation(genuine), GENUINE), *(genuine + forgeries)]
        strangers = [self._stranger(index, rng) for _ in range(FORGED - len(forgeries))]
        return Group(index, [self._image(index, number) for number in numbers] + strangers, forgeries)

    def _stranger(self, index: int, rng: np.random.Generator) -> Image:
        others = np.flatnonzero(self.corpus == self.corpus[index])
        other = int(rng.choice(others[others != index]))
        return self._image(other, int(rng.integers(len(self.signers[other].genuine))))

    def _image(self, index: int, number: int) -> Image:
        signer = self.signers[index]
        return Image(index, number, [*signer.genuine, *signer.forged][number])


def _chances(corpus: Sequence[Signer]) -> NDArray[np.float64]:
    """Skilled forgeries teach most, and a large corpus must not drown the others' scripts."""
    worth = np.array([len(each.genuine) * 0.3 + len(each.simple) * 0.4 + len(each.skilled) * 1.5 for each in corpus])
    return worth / worth.sum() ** 0.6
