"""An account's ID may hold slashes, so it always ends its path."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, File, Query, UploadFile
from pydantic import Field

from paraph.notation import Notation, read_amount
from paraph.registry import Account, Band, Listing, MandateImport, Rule
from paraph.service.context import Admin, Store
from paraph.service.forms import Amount, Fields, IdSearch, table
from paraph.service.uploads import UploadRoute

router = APIRouter(prefix="/v1", tags=["Accounts"])
uploads = APIRouter(prefix="/v1", tags=["Accounts"], route_class=UploadRoute)


class Mandates(Fields):
    table: UploadFile = Field(description="CSV: `account`, `signers`, `needed`; perhaps `above`, `from`, `until`.")
    decimal_mark: Literal[".", ","] | None = Field(None, description="For amounts that could be read two ways.")
    date_order: Literal["dmy", "mdy"] | None = Field(None, description="For dates that could.")


class NewRule(Fields):
    signers: tuple[str, ...]
    needed: int = Field(1, description="How many different people of the `signers` must sign.")
    above: Amount | None = Field(None, description="Only for items of a greater amount.")
    first_day: date | None = None
    last_day: date | None = None

    def rule(self) -> Rule:
        above = None if self.above is None else read_amount(self.above)
        return Rule(self.signers, self.needed, above, self.first_day, self.last_day)


class NewMandate(Fields):
    rules: list[NewRule]


class Ending(Fields):
    signer: str | None = Field(None, description="End only this person's authority.")
    last_day: date | None = Field(None, description="Items dated up to this day still pass. By default none does.")


class NewBand(Fields):
    above: Amount
    false_accept: float | None = Field(None, description="The rate for greater amounts. Without it, a person decides.")


@uploads.post("/accounts")
def import_mandates(mandates: Annotated[Mandates, File()], caller: Admin, store: Store) -> MandateImport:
    """Give each account in the table exactly the rules that it has there. All or nothing, and safe to repeat."""
    notation = Notation(mandates.decimal_mark, mandates.date_order)
    return store.accounts.import_table(table(mandates.table), notation=notation, by=caller.name)


@router.get("/accounts")
def list_accounts(search: Annotated[IdSearch, Query()], _: Admin, store: Store) -> Listing[Account]:
    """The accounts on file, in order of ID."""
    return store.accounts.list(**dict(search))


@router.get("/accounts/{account:path}")
def get_account(account: str, _: Admin, store: Store) -> Account:
    """An account's rules, and their history."""
    return store.accounts.get(account)


@router.put("/accounts/{account:path}")
def set_mandate(account: str, mandate: NewMandate, caller: Admin, store: Store) -> Account:
    """Give an account, new or on file, exactly these rules. The earlier ones stay in its history."""
    return store.accounts.replace(account, [each.rule() for each in mandate.rules], by=caller.name)


@router.delete("/accounts/{account:path}")
def end_mandate(account: str, ending: Annotated[Ending, Query()], caller: Admin, store: Store) -> Account:
    """End the mandate, or one signer's authority. The account and its history stay."""
    return store.accounts.end(account, **dict(ending), by=caller.name)


@router.get("/bands")
def get_bands(_: Admin, store: Store) -> tuple[Band, ...]:
    """The amounts above which an item needs a closer match, or a person."""
    return store.accounts.bands()


@router.put("/bands")
def set_bands(bands: list[NewBand], _: Admin, store: Store) -> tuple[Band, ...]:
    """Replace all the amount bands."""
    return store.accounts.set_bands([Band(read_amount(each.above), each.false_accept) for each in bands])
