"""The errors that a user can cause and mend."""

from paraph.reasons import Reason


class ParaphError(ValueError):
    """Input that Paraph cannot work with. The message names the cause and the next step."""


class UnusableImage(ParaphError):
    """Content that cannot be read, or that holds no signature."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, message)
        self.reason = Reason(code, message)

    def __str__(self) -> str:
        return self.reason.message
