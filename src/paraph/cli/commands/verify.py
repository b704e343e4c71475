import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from paraph.cli import options
from paraph.decision.forms import Form
from paraph.errors import ParaphError, SeveralHands
from paraph.ink.zone import Zone, parse_zone

if TYPE_CHECKING:
    from paraph.decision.result import Result
    from paraph.profile import Profile
    from paraph.references import ReferenceImage
    from paraph.verifier import Verifier

EXIT_STATUS = {"accept": 0, "review": 1, "reject": 1, "unusable": 2}
Value = TypeVar("Value")


@dataclass(frozen=True)
class Question:
    image: Path
    page: int | None
    zone: Zone | None
    form: Form | None
    report: Path | None


@click.command(context_settings={"allow_extra_args": True})
@click.argument("image", type=options.FILE, help="The questioned signature, or a document that holds it.")
@click.option(
    "--reference",
    "-r",
    "references",
    type=options.EXISTING,
    multiple=True,
    metavar="FILE_OR_FOLDER",
    help="Genuine signatures; repeatable.",
)
@click.option(
    "--reference-page",
    "reference_pages",
    type=options.POSITIVE,
    multiple=True,
    metavar="N",
    help="The page of the references: once for all, or once for each --reference.",
)
@click.option(
    "--reference-zone",
    "reference_zones",
    type=parse_zone,
    multiple=True,
    metavar="LEFT,TOP,RIGHT,BOTTOM",
    help="Where the signer signed them: once for all, or once for each --reference.",
)
@click.option(
    "--signer", "signers", multiple=True, metavar="ID", help="A signer in the registry; repeat it for a joint account."
)
@click.option("--account", metavar="ID", help="An account in the registry, whose mandate says who must sign.")
@click.option(
    "--amount", metavar="AMOUNT", help="The item's amount. Without one, the account's strictest rule applies."
)
@click.option("--date", metavar="YYYY-MM-DD", help="The item's date.  [default: today]")
@click.option(
    "--form",
    type=options.FILE,
    metavar="FORM.csv",
    help="Check each field: columns field, page, zone, signer, required.",
)
@click.option("--report", type=options.PATH, metavar="FILE", help="Write an .html or .pdf report that shows why.")
@options.page
@options.zone
@options.with_verifier
@options.registry
@options.as_json
def verify(
    image: Path,
    references: tuple[Path, ...],
    reference_pages: tuple[int, ...],
    reference_zones: tuple[Zone, ...],
    signers: tuple[str, ...],
    account: str | None,
    amount: str | None,
    date: str | None,
    form: Path | None,
    report: Path | None,
    page: int | None,
    zone: Zone | None,
    verifier: "Verifier",
    registry: str | None,
    as_json: bool,
) -> None:
    """Decide on a signature, or on a form. Exits 0 if accepted, 1 if not, and 2 if unusable or on an error."""
    if strays := click.get_current_context().args:
        from paraph.images import path_of

        raise ParaphError(
            f"{path_of(strays[0]) or 'There'} is one image too many. Put --reference before each reference, "
            "or name their folder. To question many, use `paraph batch`."
        )
    question = Question(image, page, zone, Form.read(form) if form else None, report)
    placed = _placed(references, reference_pages, reference_zones)
    _check(question, bool(placed), bool(signers), account is not None)
    if signers or account is not None or (question.form and question.form.signers and not placed):
        result, extra = _logged(
            question, verifier, registry, signer=signers or None, account=account, amount=amount, date=date
        )
    elif amount or date:
        raise ParaphError("--amount and --date belong to a case in the registry. Give them with --account or --signer.")
    else:
        result, extra = _stateless(question, placed, verifier), {}
    if report:
        extra["report"] = str(report)
    print(json.dumps(result.to_dict() | extra) if as_json else _as_text(result, extra))
    sys.exit(EXIT_STATUS[result.decision])


def _placed(references: Sequence[Path], pages: Sequence[int], zones: Sequence[Zone]) -> "list[ReferenceImage]":
    from paraph.references import ReferenceImage, one_or_many

    def for_each(values: Sequence[Value], option: str) -> Sequence[Value | None]:
        if values and (not references or len(values) not in (1, len(references))):
            raise ParaphError(f"Give {option} once for all references, or once for each --reference.")
        return values if len(values) > 1 else [values[0] if values else None] * len(references)

    places = for_each(pages, "--reference-page"), for_each(zones, "--reference-zone")
    return one_or_many(list(map(ReferenceImage, references, *places)))


def _check(question: Question, has_references: bool, has_signers: bool, has_account: bool) -> None:
    """Before the case is logged, or the second try would count as seen before."""
    if question.form is None:
        if has_references + has_signers + has_account != 1:
            raise ParaphError(
                "Say whose signature this should be: give one of --reference, --signer, --account and --form."
            )
    elif has_signers or has_account or question.page or question.zone:
        raise ParaphError("A form says who signs and where. Leave out --signer, --account, --page and --zone.")
    elif has_references and len(question.form.signers) != 1:
        raise ParaphError(
            f"--reference serves a form that names one signer, and this one names {len(question.form.signers)}. "
            "Name the signer in each of their fields; enrol several with `paraph enroll`."
        )
    if question.report:
        from paraph.reports.verification import check_report_path

        check_report_path(question.report)


def _logged(
    question: Question, verifier: "Verifier", registry: str | None, **item: Any
) -> "tuple[Result, dict[str, Any]]":
    from paraph.registry import Registry, write_case_report

    with Registry(registry, verifier, create=False) as store:
        case = store.verify(question.image, form=question.form, page=question.page, zone=question.zone, **item)
        if question.report:
            write_case_report(store, case, question.report)
    return case.result, {"case": case.id, "signer": case.signer, "signed_by": case.signed_by}


def _stateless(question: Question, references: "list[ReferenceImage]", verifier: "Verifier") -> "Result":
    image, form, profile = question.image, question.form, _profile(references, verifier)
    arguments: dict[str, Any] = {"profile": profile, "page": question.page, "zone": question.zone}
    if form:
        arguments = {"form": form, "profiles": dict.fromkeys(form.signers, profile)}
    if question.report:
        from paraph.reports.verification import write_report

        explanation = verifier.explain_form(image, **arguments) if form else verifier.explain(image, **arguments)
        files: list[Any] = [each.image for each in references]
        write_report(explanation, question.report, source=image, files=files)
        result = explanation.result
    else:
        result = verifier.verify_form(image, **arguments) if form else verifier.verify(image, **arguments)
    return replace(result, warnings=profile.warnings) if profile else result


def _profile(references: "list[ReferenceImage]", verifier: "Verifier") -> "Profile | None":
    if not references:
        return None
    try:
        profile = verifier.enroll(references)
    except SeveralHands as error:
        raise ParaphError(f"{error} The options are --reference-page and --reference-zone.") from error
    for warning in profile.warnings:
        print(f"Warning: {warning}", file=sys.stderr)
    return profile


def _as_text(result: "Result", extra: dict[str, Any]) -> str:
    count = f"{result.references} reference{'s' * (result.references != 1)}"
    scored = result.score is not None and not result.fields
    lines = [result.decision.upper() + (f"  score {result.score:+.2f} against {count}" if scored else "")]
    lines += [f"  {reason}" for reason in result.reasons]
    for field in result.fields:
        finding = "" if field.score is None else f", {field.decision} {field.score:+.2f} against {field.signer}"
        lines.append(f"Field {field.name}{'' if field.required else ' (optional)'}: {field.state}{finding}")
    if len(result.signatures) > 1 and not result.fields:
        for number, each in enumerate(result.signatures, 1):
            place = f"page {each.page}, pixels {','.join(map(str, each.box))}"
            lines.append(f"Signature {number}: {place}: {each.score:+.2f}, taken alone {each.decision}")
    shown = extra | {"signed_by": ", ".join(extra.get("signed_by", ()))}
    return "\n".join(
        lines + [f"{name.replace('_', ' ').capitalize()}: {value}" for name, value in shown.items() if value]
    )
