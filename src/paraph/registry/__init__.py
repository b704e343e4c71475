"""Signers, references and decisions, stored in SQLite or PostgreSQL."""

from paraph.registry.dashboard import Dashboard
from paraph.registry.errors import Conflict, NotFound, Unavailable
from paraph.registry.paging import Listing, every
from paraph.registry.records import Action, Case, Enrolment, Reference, Review, Signer, Status, Tombstone
from paraph.registry.registry import Registry
from paraph.registry.tokens import Role, Token

__all__ = [
    "Action",
    "Case",
    "Conflict",
    "Dashboard",
    "Enrolment",
    "Listing",
    "NotFound",
    "Reference",
    "Registry",
    "Review",
    "Role",
    "Signer",
    "Status",
    "Token",
    "Tombstone",
    "Unavailable",
    "every",
]
