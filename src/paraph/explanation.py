"""A result with the evidence that reports and the review page show."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from paraph.decision.calibration import Level
from paraph.decision.result import Result
from paraph.profile import Profile
from paraph.template import Template


@dataclass(frozen=True, eq=False)
class SignatureEvidence:
    """`match_map` has the shape of the ink and runs from 0 (unlike the references) to 1, if the method can tell.

    `copied` is the index of the reference that the signature repeats.
    """

    template: Template
    match_map: NDArray[np.float32] | None
    copied: int | None


@dataclass(frozen=True, eq=False)
class Explanation:
    """`signatures` are in the order of the result's.

    `questioned`, `match_map` and `copied` are those of the best one, and None if the image was unusable.
    """

    result: Result
    questioned: Template | None
    profile: Profile
    level: Level
    match_map: NDArray[np.float32] | None
    copied: int | None = None
    signatures: tuple[SignatureEvidence, ...] = ()

    def about(self, index: int) -> "Explanation":
        """The same, with one of `signatures` in the place of the best."""
        chosen = self.signatures[index]
        return replace(self, questioned=chosen.template, match_map=chosen.match_map, copied=chosen.copied)


@dataclass(frozen=True, eq=False)
class FormExplanation:
    """`fields` holds, by name, the explanation of each field that was compared with its signer's references."""

    result: Result
    fields: dict[str, Explanation]
