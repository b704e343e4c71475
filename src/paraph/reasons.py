"""Why Paraph answered as it did."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reason:
    """A stable `code` for programs and a plain `message` for people."""

    code: str
    message: str

    def __str__(self) -> str:
        return self.message
