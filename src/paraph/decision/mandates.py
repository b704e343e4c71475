"""Who must sign for an account, and whether an item's signatures meet that."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import combinations

from paraph.decision.attribution import Attribution, who_signed
from paraph.decision.result import Decision
from paraph.reasons import Reason

NO_MANDATE = Reason("no_mandate", "The account has no mandate for an item of this amount and date.")


@dataclass(frozen=True)
class Rule:
    """`needed` of the `signers` must sign an item of more than `above`, from `first_day` to `last_day` inclusive."""

    signers: tuple[str, ...]
    needed: int = 1
    above: Decimal | None = None
    first_day: date | None = None
    last_day: date | None = None

    def in_force(self, day: date) -> bool:
        return (self.first_day or date.min) <= day <= (self.last_day or date.max)

    def __str__(self) -> str:
        limits = {"above": None if self.above is None else f"{self.above:,}", "from": self.first_day}
        words = (f" {word} {limit}" for word, limit in (limits | {"until": self.last_day}).items() if limit)
        return f"{self.needed} of {', '.join(self.signers) or 'nobody'}{''.join(words)}"


@dataclass(frozen=True)
class Mandate:
    """What an account asks of one item: every one of `rules`, each met by different people.

    `holders` are all who have some authority on the item's date. `former` had one before, and `future` will later.
    Without an amount, the rules for the `largest` amounts must be met too, even if they ask for fewer people.
    """

    rules: tuple[Rule, ...]
    holders: tuple[str, ...]
    former: tuple[str, ...] = ()
    future: tuple[str, ...] = ()
    largest: tuple[Rule, ...] = ()

    @classmethod
    def of(cls, rules: Sequence[Rule], amount: Decimal | None, day: date, withdrawn: Iterable[Rule] = ()) -> "Mandate":
        in_force = [rule for rule in rules if rule.in_force(day)]
        holders = signers_of(in_force)
        future = signers_of((rule for rule in rules if day < (rule.first_day or day)), but=holders)
        former = signers_of([*rules, *withdrawn], but=holders + future)
        largest = _applying(in_force, Decimal("Infinity")) if amount is None else ()
        return cls(_applying(in_force, amount), holders, former, future, largest)

    @property
    def needed(self) -> int:
        return sum(rule.needed for rule in self.rules)

    def is_met_by(self, people: Collection[str]) -> bool:
        """Whether everyone's place can be taken by a different person: a bipartite matching by augmenting paths."""
        places = [[each for each in rule.signers if each in people] for rule in self.rules for _ in range(rule.needed)]
        place_of: dict[str, int] = {}

        def fill(place: int, asked: set[str]) -> bool:
            for person in places[place]:
                if person not in asked:
                    asked.add(person)
                    if person not in place_of or fill(place_of[person], asked):
                        place_of[person] = place
                        return True
            return False

        return bool(places) and all(fill(place, set()) for place in range(len(places)))

    def __str__(self) -> str:
        return ", and ".join(map(str, self.rules))


def signers_of(rules: Iterable[Rule], but: Collection[str] = ()) -> tuple[str, ...]:
    return tuple(dict.fromkeys(signer for rule in rules for signer in rule.signers if signer not in but))


def judge(mandate: Mandate, signatures: Sequence[Attribution]) -> tuple[Decision, list[Reason]]:
    """Accept only if every signature is a holder's. One forged signature is then enough to lose the item,
    so a forger gains nothing by adding more."""
    signed = [each for each in who_signed(signatures) if each in mandate.holders]
    faults = [*_faults(mandate, signatures), *_same_hand(signatures)]
    if not mandate.rules:
        return Decision.REVIEW, [*faults, NO_MANDATE]
    if mandate.is_met_by(signed):
        if mandate.largest and not (largest := replace(mandate, rules=mandate.largest)).is_met_by(signed):
            faults.append(Reason("not_authorised", f"The item has no amount, and the mandate may ask for {largest}."))
        if faults:
            return Decision.REVIEW, faults
        return Decision.ACCEPT, [Reason("matches", f"Signed by {' and '.join(signed)}, as the mandate asks.")]
    rejected = sum(each.decision == Decision.REJECT for each in signatures)
    # A signature that is merely missing may have been overlooked, so only one that differs can reject the item.
    hopeless = rejected and len(signatures) - rejected < mandate.needed
    return Decision.REJECT if hopeless else Decision.REVIEW, [*faults, *_shortfall(mandate, signatures, signed)]


def _applying(rules: Sequence[Rule], amount: Decimal | None) -> tuple[Rule, ...]:
    tiers: dict[Decimal, list[Rule]] = {}
    for rule in rules:
        tiers.setdefault(Decimal(-1) if rule.above is None else rule.above, []).append(rule)
    if amount is None:
        chosen = max(tiers, key=lambda above: (sum(rule.needed for rule in tiers[above]), above), default=None)
    else:
        chosen = max((above for above in tiers if amount > above), default=None)
    return () if chosen is None else tuple(tiers[chosen])


def _faults(mandate: Mandate, signatures: Sequence[Attribution]) -> Iterator[Reason]:
    for number, each in enumerate(signatures, 1):
        which = f"Signature {number}" if len(signatures) > 1 else "The signature"
        if each.decision == Decision.REJECT:
            yield Reason("differs", f"{which} matches nobody on the account.")
        elif each.decision != Decision.ACCEPT:
            prefix = f"{which}: " if len(signatures) > 1 else ""
            yield from (Reason(reason.code, f"{prefix}{reason}") for reason in each.reasons)
        elif each.signer in mandate.future:
            yield Reason("not_authorised", f"{which} is by {each.signer}, whose authority has not begun.")
        elif each.signer not in mandate.holders:
            yield Reason("authority_ended", f"{which} is by {each.signer}, whose authority has ended.")


def _same_hand(signatures: Sequence[Attribution]) -> Iterator[Reason]:
    """Someone who is enrolled under two IDs must not count as two people."""
    for (first, one), (second, other) in combinations(enumerate(signatures, 1), 2):
        if one.signer != other.signer and (one.signer in other.also_matches or other.signer in one.also_matches):
            yield Reason(
                "same_hand",
                f"Signatures {first} and {second} may be by one person: {one.signer} and {other.signer} sign alike.",
            )


def _shortfall(mandate: Mandate, signatures: Sequence[Attribution], signed: Sequence[str]) -> Iterator[Reason]:
    asked = f"The mandate asks for {mandate}."
    undecided = sum(each.decision != Decision.ACCEPT for each in signatures)
    people = len(who_signed(signatures)) + undecided
    if people < mandate.needed:
        missing = "A second signature is missing" if people == 1 else f"A signature is missing: {people} people signed"
        twice = ": one person signed more than once" if people == 1 < len(signatures) else ""
        yield Reason("signature_missing", f"{missing}{twice}. {asked}")
    elif len(signed) == people:
        yield Reason("not_authorised", f"{' and '.join(signed)} may not sign this item without another. {asked}")
