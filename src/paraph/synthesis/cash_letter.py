"""A day's cheques on generated accounts, as an X9 cash letter."""

import csv
import datetime as dt
import io
import os
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw

from paraph import x9
from paraph.errors import ParaphError
from paraph.synthesis.corpus import MAX_SIGNERS
from paraph.synthesis.documents import cheque
from paraph.synthesis.hand import Hand
from paraph.x9.records import Record

FILES = CASH_LETTER, REFERENCES, MANDATES, TRUTH = "day.x937", "references", "mandates.csv", "cheques.csv"
# No bank's routing number starts with 99.
ENVELOPE = x9.Envelope("990000013", "990000026", dt.datetime(2026, 1, 5, 6), "Collecting Bank", "Specimen Bank")
FIRST_ACCOUNT, FIRST_SERIAL = 4_100_001, 1001
TWO_SIGN_ABOVE = 10_000
JOINT_EVERY = 4  # signers share an account with the next one
DPI = 200
# What is wrong with the cheque at each place in a run of twenty.
RUN, FAULTS = 20, {2: "forged", 7: "unsigned", 11: "one_of_two", 14: "stranger", 18: "duplicate"}


@dataclass(frozen=True)
class _Draft:
    """One cheque. `kind` is "genuine", or names its fault. Each signature is a hand, a method of it and an index."""

    sequence: int
    account: str
    serial: int
    amount: Decimal
    kind: str
    signatures: tuple[tuple[Hand, str, int], ...]
    seed: int


def write_cash_letter(
    folder: str | os.PathLike[str],
    *,
    cheques: int,
    signers: int = 10,
    references: int = 6,
    seed: int = 0,
    mapper: Callable = map,
) -> Path:
    """Write day.x937 and return its path. Nothing is written if any of the files already exists.

    Beside it go the signers' `references` folders, the accounts' mandates.csv, and cheques.csv, which says what each
    cheque truly is. A pool's `map`, as the `mapper`, draws the cheques on several cores.
    """
    folder = Path(folder)
    if not 0 < signers <= MAX_SIGNERS or min(cheques, references) < 1 or seed < 0:
        raise ParaphError(f"Ask for 1 to {MAX_SIGNERS} signers, a cheque, a reference, and no negative seed.")
    for name in FILES:
        if os.path.lexists(folder / name):
            raise ParaphError(f"{folder / name} already exists. Choose another folder, or remove this one first.")
    hands = _hands(signers, seed)
    for name, hand in hands.items():
        (folder / REFERENCES / name).mkdir(parents=True)
        for index in range(references):
            hand.genuine(index).save(folder / REFERENCES / name / f"{index + 1}.png", dpi=(300, 300), compress_level=1)
    drafts = list(_drafts(hands, cheques, references, seed))
    with (folder / CASH_LETTER).open("wb") as file:
        x9.write_file(file, ENVELOPE, mapper(_drawn, drafts))
    _write_table(folder / MANDATES, ("account", "signers", "needed", "above"), _mandate_rows(list(hands)))
    truth = [(_sequence(each), each.account, each.amount, each.kind) for each in drafts]
    _write_table(folder / TRUTH, ("id", "account", "amount", "kind"), truth)
    return folder / CASH_LETTER


def _hands(count: int, seed: int) -> dict[str, Hand]:
    hands: dict[str, Hand] = {}
    for number in range(count):
        hand = Hand(seed * MAX_SIGNERS + number)
        hands[f"{hand.name} {number + 1}" if hand.name in hands else hand.name] = hand
    return hands


def _mandate_rows(signers: Sequence[str]) -> Iterator[tuple[str, str, int, int | str]]:
    for account, holders in _accounts(signers).items():
        yield account, "|".join(holders), 1, ""
        if len(holders) > 1:
            yield account, "|".join(holders), 2, TWO_SIGN_ABOVE


def _drafts(hands: dict[str, Hand], cheques: int, references: int, seed: int) -> Iterator[_Draft]:
    dice, accounts = random.Random(seed), _accounts(list(hands))
    numbers = list(accounts)
    joint = [number for number in numbers if len(accounts[number]) > 1]
    draft = None
    for place in range(cheques):
        kind = FAULTS.get(place % RUN, "genuine")
        if draft and kind == "duplicate":
            yield replace(draft, sequence=place + 1, kind=kind)
            continue
        if kind == "one_of_two" and not joint:
            kind = "genuine"
        account = dice.choice(joint) if kind == "one_of_two" else numbers[place % len(numbers)]
        holders = [hands[name] for name in accounts[account]]
        dice.shuffle(holders)
        needs_two = len(holders) > 1 and (kind == "one_of_two" or (kind == "genuine" and dice.random() < 0.5))
        amount = Decimal(dice.randrange(2_000, 400_000)).scaleb(-2) + TWO_SIGN_ABOVE * needs_two
        index = references + place
        signatures = {
            "genuine": [(hand, "genuine", index) for hand in holders[: 1 + needs_two]],
            "one_of_two": [(holders[0], "genuine", index)],
            "forged": [(holders[0], "skilled", index)],
            "stranger": [(Hand(dice.getrandbits(48)), "genuine", 0)],
            "unsigned": [],
        }[kind]
        draft = _Draft(place + 1, account, FIRST_SERIAL + place, amount, kind, tuple(signatures), dice.getrandbits(32))
        yield draft


def _drawn(draft: _Draft) -> list[Record]:
    signatures = [getattr(hand, method)(index) for hand, method, index in draft.signatures]
    front = cheque(signatures, seed=draft.seed, bitonal=True, amount=f"{draft.amount:,}")
    code_line = x9.CodeLine(ENVELOPE.destination, f"{draft.account}/{draft.serial}")
    return x9.presented(ENVELOPE, _sequence(draft), code_line, draft.amount, _tiff(front), _back())


def _accounts(signers: Sequence[str]) -> dict[str, Sequence[str]]:
    holders = [signers[place : place + (2 if place % JOINT_EVERY == 1 else 1)] for place in range(len(signers))]
    return {str(number): each for number, each in enumerate(holders, FIRST_ACCOUNT)}


def _sequence(draft: _Draft) -> str:
    return f"{draft.sequence:015}"


@cache
def _back() -> bytes:
    back = Image.new("1", (6 * DPI, 11 * DPI // 4), 1)
    ImageDraw.Draw(back).text((DPI, DPI), f"FOR DEPOSIT ONLY\n>{ENVELOPE.origin}<", 0, font_size=DPI // 5)
    return _tiff(back)


def _tiff(image: Image.Image) -> bytes:
    """As X9.100-181 asks: Group 4, in one strip, with white as zero."""
    tags = {262: 0, 278: image.height}
    bits = image.convert("1", dither=Image.Dither.NONE)
    bits.save(file := io.BytesIO(), "TIFF", compression="group4", dpi=(DPI, DPI), tiffinfo=tags)
    return file.getvalue()


def _write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([header, *rows])
