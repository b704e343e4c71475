"""The text that callers store: both databases must keep it exactly, and a terminal must be able to show it."""

import getpass
import re
from collections.abc import Callable, Iterable

from paraph.decision.forms import Form
from paraph.errors import ParaphError
from paraph.names import clean_name

LONGEST_NAME, LONGEST_NOTE = 200, 4000
MAX_SIGNERS = 50
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def checked_name(text: str, what: str) -> str:
    """One trimmed line, in which accents and spaces are the same however they were typed or pasted."""
    if not isinstance(text, str):
        raise ParaphError(f"{what} must be text, not {text!r}. Put it in quotes.")
    name = clean_name(text)
    if not 0 < len(name) <= LONGEST_NAME or UNPRINTABLE.search(name):
        raise ParaphError(f"{what} must be 1 to {LONGEST_NAME} printable characters, not {text[:LONGEST_NAME]!r}.")
    return name


def optional_name(text: str | None, what: str) -> str | None:
    return None if text is None else checked_name(text, what)


def signer_id(text: str) -> str:
    return checked_name(text, "A signer's ID")


def account_id(text: str) -> str:
    return checked_name(text, "An account's ID")


def permitted_signers(ids: str | Iterable[str]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(map(signer_id, [ids] if isinstance(ids, str | int) else ids)))
    if not 0 < len(distinct) <= MAX_SIGNERS:
        raise ParaphError(f"Name 1 to {MAX_SIGNERS} signers, not {len(distinct)}.")
    return distinct


def split_signers(cell: str) -> list[str]:
    return [name for name in re.split("[|;]", cell) if name.strip()]


def cleaned_form(form: Form, signer_of: Callable[[str], str] = str) -> Form:
    """The form with its signers as IDs on file, each first put through `signer_of`."""
    return form.with_signers(lambda signer: signer_id(signer_of(signer)))


def scoped_key(key: str | None, by: str) -> str | None:
    """An idempotency key as it is stored, so that two people's keys never meet."""
    return None if key is None else f"{by}\n{checked_name(key, 'An idempotency key')}"


def checked_note(text: str) -> str:
    if len(text) > LONGEST_NOTE:
        raise ParaphError(f"A note may have {LONGEST_NOTE} characters, not {len(text)}. Shorten it.")
    return "\n".join(printable(line.expandtabs()) for line in text.strip().splitlines())


def printable(text: str) -> str:
    return UNPRINTABLE.sub("\ufffd", text)


def actor(name: str | None) -> str:
    """Who acts: `name`, or else the user of this process."""
    if name is not None:
        return checked_name(name, "A person's name")
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        return "unnamed"
