"""The error rates that a user is willing to bear."""

from dataclasses import dataclass
from numbers import Real

from paraph.errors import ParaphError

LOWEST_RATE, HIGHEST_RATE = 1e-6, 0.5


@dataclass(frozen=True)
class Policy:
    """Rates are shares, so 0.01 is one in a hundred.

    `false_accept` is the share of skilled forgeries that may be accepted, and `false_reject` the
    share of genuine signatures that may be rejected; None or 0 there turns rejection off.
    """

    false_accept: float = 0.01
    false_reject: float | None = 0.01

    def __post_init__(self) -> None:
        _check("false-accept", self.false_accept)
        if self.false_reject:
            _check("false-reject", self.false_reject)


def _check(name: str, rate: float) -> None:
    if not isinstance(rate, Real) or not LOWEST_RATE <= rate <= HIGHEST_RATE:
        raise ParaphError(
            f"The {name} rate must lie between {LOWEST_RATE:f} and {HIGHEST_RATE}, not {rate!r}. For 1%, give 0.01."
        )
