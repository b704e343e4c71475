"""Look up all that is needed to score some items: their mandates, their signers' references and their rates."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from sqlalchemy import Connection, select

from paraph.decision.mandates import Mandate, signers_of
from paraph.reasons import Reason
from paraph.registry.accounts.bands import Band, apply_bands, load_bands
from paraph.registry.accounts.directory import Account, load_accounts, unknown_account
from paraph.registry.cases.digests import were_erased
from paraph.registry.cases.log import Logged, logged_cases
from paraph.registry.cases.revising import changes
from paraph.registry.cases.scoring import Question, Verdict
from paraph.registry.cases.submission import Submission, Terms, digest_of
from paraph.registry.paging import in_steps
from paraph.registry.records import Case
from paraph.registry.signers.directory import active_references, find_tombstone, unknown_signer
from paraph.registry.signers.profiles import ReferenceIds
from paraph.registry.storage import schema
from paraph.registry.text import MAX_SIGNERS
from paraph.verifier import Verifier

BAD_AMOUNT, BAD_DATE = "bad_amount", "bad_date"
FILE_GONE = ("missing_file", "unreadable_file")
BEARS_ERASED = Reason("unknown_signer", "The item was signed by someone who has been erased, and is not read again.")
MAX_ACCOUNT_DIGITS = 20


@dataclass(frozen=True)
class Posed:
    """A submission with its terms. `work` is a question to score, a verdict to log, or the case that still holds."""

    asked: Submission
    work: Question | Verdict | Case
    earlier: Case | None


def pose(connection: Connection, verifier: Verifier, submissions: Sequence[Submission]) -> list[Posed]:
    logged = logged_cases(connection, submissions)
    accounts = load_accounts(connection, {name for each in submissions for name in _spellings(each)})
    bands = load_bands(connection)
    earlier = [each.case if each else None for each in logged]
    mandates = [_mandate(asked, accounts, case) for asked, case in zip(submissions, earlier, strict=True)]
    people = {name for pair in zip(submissions, mandates, strict=True) for name in _to_compare(*pair)}
    on_file = {name: ids for step in in_steps(people) for name, ids in active_references(connection, step).items()}
    promoted = _promoted(connection, [case for case in earlier if case and case.reviews])
    posed = []
    erased = were_erased(connection, submissions)
    for asked, mandate, entry, is_erased in zip(submissions, mandates, logged, erased, strict=True):
        case = entry.case if entry else None
        asked = replace(asked, fault=BEARS_ERASED) if is_erased else asked
        # A signature that became a reference would be found a copy of itself.
        own = promoted.get(case.id, ()) if case else ()
        references = {
            name: tuple(each for each in on_file[name] if each not in own)
            for name in _to_compare(asked, mandate)
            if name in on_file
        }
        unchecked = () if mandate else _unchecked_mandate(asked, accounts)
        asked, work = _pose_one(connection, verifier, asked, mandate, references, bands, unchecked)
        holds = entry and (entry.answers(asked) or _only_the_file_is_gone(entry, asked))
        posed.append(Posed(asked, case if case and holds else work, case))
    return posed


def check_known(connection: Connection, posed: Posed) -> None:
    """Raise `NotFound` for what can only be a slip. One erased holder does not block the others."""
    asked = posed.asked
    if asked.account and not (isinstance(posed.work, Question) or load_accounts(connection, [asked.account])):
        raise unknown_account(asked.account)
    on_file = (
        posed.work.references if isinstance(posed.work, Question) else active_references(connection, asked.signers)
    )
    absent = [each for each in asked.signers if each not in on_file]
    for signer in absent:
        if len(absent) == len(asked.signers) or not find_tombstone(connection, signer):
            raise unknown_signer(connection, signer)


def _mandate(asked: Submission, accounts: dict[str, Account], earlier: Case | None) -> Mandate | None:
    if asked.form or asked.account not in accounts:
        return None
    # An undated item keeps the day on which it came, whenever it is scored again.
    today = earlier.submitted_at.astimezone().date() if earlier else date.today()
    return accounts[asked.account].mandate(asked.amount, asked.date or today)


def _spellings(asked: Submission) -> list[str]:
    """A row that also says who signs is decided without its account, which may have lost its zeros in a spreadsheet."""
    if not asked.account:
        return []
    if not (asked.account.isdecimal() and (asked.signers or asked.form)):
        return [asked.account]
    digits = asked.account.lstrip("0")
    return [asked.account, *(digits.zfill(width) for width in range(len(digits), MAX_ACCOUNT_DIGITS + 1))]


def _unchecked_mandate(asked: Submission, accounts: dict[str, Account]) -> tuple[Reason, ...]:
    if not (account := next((each for each in _spellings(asked) if each in accounts), None)):
        return ()
    advice = "Run the row without a form." if asked.form else f"The row says {asked.account}: mend its leading zeros."
    return (Reason("mandate_unchecked", f"The account {account} has a mandate, which was not checked. {advice}"),)


def _to_compare(asked: Submission, mandate: Mandate | None) -> tuple[str, ...]:
    if mandate:
        return (*mandate.holders, *mandate.future, *mandate.former[-MAX_SIGNERS:])
    return tuple(dict.fromkeys((*asked.signers, *asked.others)))


def _promoted(connection: Connection, cases: Sequence[Case]) -> dict[int, set[int]]:
    table, found = schema.references, {case.id: set[int]() for case in cases}
    if cases:
        query = select(table).where(table.c.image.in_({case.image for case in cases}), table.c.from_case.in_(found))
        for row in connection.execute(query):
            found[row.from_case].add(row.id)
    return found


def _pose_one(
    connection: Connection,
    verifier: Verifier,
    asked: Submission,
    mandate: Mandate | None,
    references: dict[str, ReferenceIds],
    bands: Sequence[Band],
    unchecked: tuple[Reason, ...],
) -> tuple[Submission, Question | Verdict]:
    # Without a mandate or a band, an amount or date decides nothing, and may be written in any way.
    doubts = tuple(each for each in asked.unread if mandate or (bands and each.code == BAD_AMOUNT))
    policy = verifier.policy
    if mandate or "amount" in asked.columns or asked.amount is not None:
        policy, large = apply_bands(bands, asked.amount, policy)
        doubts += large
    doubts += unchecked
    signers = (signers_of(mandate.rules) or mandate.holders) if mandate else asked.signers
    fault = asked.fault or (None if mandate else _unknown(connection, asked, references))
    rates = float(policy.false_accept), float(policy.false_reject or 0)
    grounds = asked.key, asked.request, references, mandate, rates, doubts, fault and fault.code, verifier.model.id
    asked = replace(asked, terms=Terms(signers, mandate.rules if mandate else (), doubts, digest_of(grounds)))
    if fault:
        return asked, Verdict(verifier.unusable(fault, policy=policy))
    assert asked.original
    return asked, Question(
        asked.original.data, asked.page, asked.zone, references, signers, policy, mandate, asked.form
    )


def _unknown(connection: Connection, asked: Submission, references: dict[str, ReferenceIds]) -> Reason | None:
    if asked.account and not (asked.signers or asked.form):
        return Reason("unknown_account", str(unknown_account(asked.account)))
    if asked.signers and not any(each in references for each in asked.signers):
        return Reason("unknown_signer", str(unknown_signer(connection, asked.signers[0])))
    return None


def _only_the_file_is_gone(logged: Logged, asked: Submission) -> bool:
    """A scan that has since been filed away, or may no longer be read, takes nothing from its case."""
    case = logged.case
    if asked.fault == BEARS_ERASED:
        return logged.content == asked.content and not changes(case, asked)
    is_gone = asked.fault and asked.fault.code in FILE_GONE
    is_same = not case.columns or case.columns | {"image": ""} == asked.columns | {"image": ""}
    return bool(is_gone and case.image and is_same)
