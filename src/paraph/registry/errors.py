"""The registry's errors, which a service tells apart."""

from paraph.errors import ParaphError


class NotFound(ParaphError):
    """No such signer, reference, case or token."""


class Conflict(ParaphError):
    """The request is sound, but at odds with what is stored."""


class Unavailable(ParaphError):
    """The database is full, busy, unreachable or not a registry. Nothing was changed."""


class Crashed(ParaphError):
    """A worker process died in the middle of a job."""
