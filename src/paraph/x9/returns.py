"""A cheque as the paying bank sends it back: with a reason, its endorsements so far, and its images."""

from enum import StrEnum

from paraph.x9.reader import Cheque
from paraph.x9.records import Kind, Record, new_record
from paraph.x9.writer import IMAGES_WITHOUT_PAPER, Envelope, first_deposit

FINAL_NOTICE = "2"
RETURNING_BANK = "3"  # a role among the endorsers


class ReturnReason(StrEnum):
    SIGNATURE_MISSING = "K"
    SIGNATURE_IRREGULAR = "L"
    NOT_AUTHORISED = "Q"
    REFER_TO_MAKER = "S"
    UNUSABLE_IMAGE = "U"
    DUPLICATE = "Y"


def returned(envelope: Envelope, cheque: Cheque, reason: ReturnReason) -> list[Record]:
    """`envelope` is that of the return file. The item keeps its sequence number."""
    detail, addenda = cheque.detail, _addenda(envelope, cheque, reason)
    head = new_record(
        Kind.RETURN,
        **{field: detail[field] for field in ("routing", "on_us", "sequence", "code")},
        cents=int(detail["cents"]),
        reason=reason.value,
        addenda=min(len(addenda), 99),
        papers=IMAGES_WITHOUT_PAPER,
        forward_date=cheque.bundle["date"],
        notice=FINAL_NOTICE,
    )
    images = [
        record.with_fields(origin=envelope.origin, date=envelope.date, cycle="", sequence=cheque.sequence)
        if record.kind == Kind.IMAGE
        else record
        for record in _of_kind(cheque, Kind.VIEW, Kind.IMAGE, Kind.IMAGE_ANALYSIS)
    ]
    return [head, *addenda, *images]


def _addenda(envelope: Envelope, cheque: Cheque, reason: ReturnReason) -> list[Record]:
    deposits, endorsements = _of_kind(cheque, Kind.FIRST_DEPOSIT), _of_kind(cheque, Kind.ENDORSEMENT)
    if not deposits and cheque.detail["is_first"] == "Y":
        deposits = [first_deposit(cheque.bundle["origin"], cheque.bundle["date"], cheque.sequence)]
    ours = {"date": envelope.date, "sequence": cheque.sequence}
    return [
        *(record.as_kind(Kind.RETURN_FIRST_DEPOSIT) for record in deposits),
        new_record(Kind.RETURN_PAYOR, bank=envelope.origin_name, auxiliary=cheque.detail["auxiliary"], **ours),
        *(record.as_kind(Kind.RETURN_ARCHIVE) for record in _of_kind(cheque, Kind.ARCHIVE)),
        *(record.as_kind(Kind.RETURN_ENDORSEMENT) for record in endorsements),
        new_record(
            Kind.RETURN_ENDORSEMENT,
            number=min(len(endorsements) + 1, 99),
            routing=envelope.origin,
            truncated="N",
            reason=reason.value,
            role=RETURNING_BANK,
            **ours,
        ),
    ]


def _of_kind(cheque: Cheque, *kinds: Kind) -> list[Record]:
    return [record for record in cheque.records if record.kind in kinds]
