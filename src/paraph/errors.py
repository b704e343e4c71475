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


class SeveralHands(UnusableImage):
    """A document offered as a reference holds signatures that may be different people's.

    `places` gives each one's page and box.
    """

    def __init__(self, message: str, places: tuple[tuple[int, tuple[int, int, int, int]], ...]) -> None:
        super().__init__("several_hands", message)
        self.args, self.places = (message, places), places  # `args` is what a worker process sends back
