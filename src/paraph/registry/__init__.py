"""Signers, references and decisions, stored in SQLite or PostgreSQL."""

from paraph.registry.cases.dashboard import Dashboard
from paraph.registry.cases.queue import MOST_CLAIMS
from paraph.registry.cases.scoring import CRASHED
from paraph.registry.cases.spreadsheet import case_table
from paraph.registry.errors import Conflict, Crashed, NotFound, Unavailable
from paraph.registry.paging import LARGEST_PAGE, USUAL_PAGE, Listing, every
from paraph.registry.records import Action, Case, Enrolment, Reference, Review, Revision, Signer, Status, Tombstone
from paraph.registry.registry import Registry
from paraph.registry.signers.importing import enrol_all, read_offers
from paraph.registry.signers.profiles import load_templates
from paraph.registry.storage.originals import suffix_of
from paraph.registry.text import LONGEST_NAME, printable
from paraph.registry.tokens import Role, Token
from paraph.registry.workers import Workers, usable_cores

__all__ = [
    "CRASHED",
    "LARGEST_PAGE",
    "LONGEST_NAME",
    "MOST_CLAIMS",
    "USUAL_PAGE",
    "Action",
    "Case",
    "Conflict",
    "Crashed",
    "Dashboard",
    "Enrolment",
    "Listing",
    "NotFound",
    "Reference",
    "Registry",
    "Review",
    "Revision",
    "Role",
    "Signer",
    "Status",
    "Token",
    "Tombstone",
    "Unavailable",
    "Workers",
    "case_table",
    "enrol_all",
    "every",
    "load_templates",
    "printable",
    "read_offers",
    "suffix_of",
    "usable_cores",
]
