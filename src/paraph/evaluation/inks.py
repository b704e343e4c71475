"""Clean the images of a corpus once, and group them by signer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from paraph.errors import UnusableImage
from paraph.evaluation.corpus import Sample
from paraph.ink.find import extractor_for
from paraph.ink.signature import Ink
from paraph.progress import track


@dataclass(frozen=True, eq=False)
class Signer:
    """Signers with the same `words` sign the same name, so they are no strangers to each other."""

    name: str
    words: str
    genuine: list[Ink] = field(default_factory=list)
    simple: list[Ink] = field(default_factory=list)
    skilled: list[Ink] = field(default_factory=list)
    unusable: list[Sample] = field(default_factory=list)

    @property
    def forged(self) -> list[Ink]:
        return self.skilled + self.simple


def load_signers(samples: Sequence[Sample], description: str = "Reading", *, model: Path | None = None) -> list[Signer]:
    """`model` is the folder of a model that may lift ink with networks of its own."""
    signers: dict[str, Signer] = {}
    extractor = extractor_for(model)
    for sample in track(samples, description):
        signer = signers.setdefault(sample.signer, Signer(sample.signer, sample.name))
        try:
            getattr(signer, sample.kind).append(extractor.signatures(sample.path)[0])
        except UnusableImage:
            signer.unusable.append(sample)
    return list(signers.values())
