"""Signers as feature vectors."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from paraph.methods.graphometric.features import Vectors


@dataclass(frozen=True, eq=False)
class Measured:
    """One signer's signatures, each list in a random order. `words` tells which signers write the same name."""

    words: str
    genuine: Sequence[Vectors]
    simple: Sequence[Vectors] = field(default=())
    skilled: Sequence[Vectors] = field(default=())
    corpus: int = 0

    def strangers(self, signers: Sequence["Measured"]) -> list["Measured"]:
        """Whose signatures serve as random forgeries. Another corpus's are too easy to tell, so they come last."""
        others = [other for other in signers if other is not self]
        unlike = [other for other in others if other.words != self.words] or others
        return [other for other in unlike if other.corpus == self.corpus] or unlike
