"""Signers, references and decisions, stored in SQLite or PostgreSQL."""

from paraph.decision.mandates import Rule
from paraph.registry.accounts.bands import Band
from paraph.registry.accounts.directory import Account, MandateImport, RuleEntry
from paraph.registry.cases.backfill import backfill
from paraph.registry.cases.batches import Batch, CaseMarks, RowMarks, place_mark, who_mark
from paraph.registry.cases.dashboard import Dashboard
from paraph.registry.cases.log import log_cases
from paraph.registry.cases.questions import BAD_AMOUNT, BAD_DATE, Posed, pose
from paraph.registry.cases.queue import MAX_CLAIMS
from paraph.registry.cases.report import case_report, write_case_report
from paraph.registry.cases.review import rejections, standing, version_of
from paraph.registry.cases.review_rules import REJECT_REASONS, QueueOrder, ReviewRules
from paraph.registry.cases.scoring import CRASHED, Question, Verdict, answer, extract
from paraph.registry.cases.spreadsheet import RESULT_COLUMNS, case_table, field_states, result_cells
from paraph.registry.cases.submission import REVIEW_REQUESTED, Submission, digest_of
from paraph.registry.cases.trends import Trend
from paraph.registry.errors import Conflict, Crashed, NotFound, Unavailable
from paraph.registry.paging import LARGEST_PAGE, USUAL_PAGE, Listing, every
from paraph.registry.records import (
    Action,
    Candidate,
    Case,
    Enrolment,
    Record,
    Reference,
    Review,
    Revision,
    Signer,
    Status,
    Tombstone,
)
from paraph.registry.registry import Registry
from paraph.registry.signers.directory import active_references
from paraph.registry.signers.erasure import ErasurePlan
from paraph.registry.signers.identification import MAX_CANDIDATES
from paraph.registry.signers.importing import check_filled, enrol_all, place_of, read_offers
from paraph.registry.signers.pinning import templates_at
from paraph.registry.signers.profiles import MAX_TEMPLATES, Profiles, load_templates
from paraph.registry.signers.templates import Material, TemplateSource
from paraph.registry.storage.backup import back_up
from paraph.registry.storage.originals import Original, original_of, read_original, suffix_of
from paraph.registry.text import (
    LONGEST_NAME,
    account_id,
    actor,
    cleaned_form,
    optional_name,
    permitted_signers,
    printable,
    signer_id,
    split_signers,
)
from paraph.registry.tokens import Role, Token
from paraph.registry.workers import Workers, usable_cores

__all__ = [
    "BAD_AMOUNT",
    "BAD_DATE",
    "CRASHED",
    "LARGEST_PAGE",
    "LONGEST_NAME",
    "MAX_CANDIDATES",
    "MAX_CLAIMS",
    "MAX_TEMPLATES",
    "REJECT_REASONS",
    "RESULT_COLUMNS",
    "REVIEW_REQUESTED",
    "USUAL_PAGE",
    "Account",
    "Action",
    "Band",
    "Batch",
    "Candidate",
    "Case",
    "CaseMarks",
    "Conflict",
    "Crashed",
    "Dashboard",
    "Enrolment",
    "ErasurePlan",
    "Listing",
    "MandateImport",
    "Material",
    "NotFound",
    "Original",
    "Posed",
    "Profiles",
    "Question",
    "QueueOrder",
    "Record",
    "Reference",
    "Registry",
    "Review",
    "ReviewRules",
    "Revision",
    "Role",
    "RowMarks",
    "Rule",
    "RuleEntry",
    "Signer",
    "Status",
    "Submission",
    "TemplateSource",
    "Token",
    "Tombstone",
    "Trend",
    "Unavailable",
    "Verdict",
    "Workers",
    "account_id",
    "active_references",
    "actor",
    "answer",
    "back_up",
    "backfill",
    "case_report",
    "case_table",
    "check_filled",
    "cleaned_form",
    "digest_of",
    "enrol_all",
    "every",
    "extract",
    "field_states",
    "load_templates",
    "log_cases",
    "optional_name",
    "original_of",
    "permitted_signers",
    "place_mark",
    "place_of",
    "pose",
    "printable",
    "read_offers",
    "read_original",
    "rejections",
    "result_cells",
    "signer_id",
    "split_signers",
    "standing",
    "suffix_of",
    "templates_at",
    "usable_cores",
    "version_of",
    "who_mark",
    "write_case_report",
]
