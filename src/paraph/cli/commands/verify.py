import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paraph.cli import options
from paraph.errors import ParaphError
from paraph.ink.zone import parse_zone

if TYPE_CHECKING:
    from paraph.decision.result import Result

EXIT_STATUS = {"accept": 0, "review": 1, "reject": 1, "unusable": 2}


def register(app: typer.Typer) -> None:
    app.command()(verify)


def verify(
    image: Annotated[Path, typer.Argument(help="The questioned signature, or a document that holds it.")],
    references: Annotated[
        list[Path] | None,
        typer.Option("--reference", "-r", metavar="FILE_OR_FOLDER", help="Genuine signatures; repeatable."),
    ] = None,
    signers: Annotated[
        list[str] | None,
        typer.Option("--signer", metavar="ID", help="A signer in the registry; repeat it for a joint account."),
    ] = None,
    report: Annotated[Path | None, typer.Option(metavar="FILE.html", help="Write a page that shows why.")] = None,
    page: options.Page = None,
    zone: options.Zone = None,
    false_accept: options.FalseAccept = options.DEFAULT_POLICY.false_accept,
    false_reject: options.FalseReject = options.DEFAULT_POLICY.false_reject,
    method: options.Method = None,
    model: options.Model = None,
    registry: options.Registry = None,
    as_json: options.Json = False,
) -> None:
    """Decide on one signature. Exits 0 if accepted, 1 if not, and 2 if unusable or on an error."""
    if bool(references) == bool(signers):
        raise ParaphError("Say whose signature this should be: give --reference FILE_OR_FOLDER, or else --signer ID.")
    where = parse_zone(zone) if zone else None
    verifier = options.make_verifier(method, model, false_accept, false_reject)
    extra: dict[str, object]
    if signers:
        from paraph.registry import Registry

        with Registry(registry, verifier, create=False) as store:
            case = store.verify(image, signers, page=page, zone=where)
            result, extra = case.result, {"case": case.id, "signer": case.signer}
            explanation = store.explain(case) if report and case.reference_ids else None
    else:
        from paraph.images.folders import images_at

        profile = verifier.enroll(images_at(references or []))
        for warning in profile.warnings:
            print(f"Warning: {warning}", file=sys.stderr)
        explanation = verifier.explain(image, profile, page=page, zone=where) if report else None
        result = explanation.result if explanation else verifier.verify(image, profile, page=page, zone=where)
        extra = {"warnings": [vars(warning) for warning in profile.warnings]}
    if report and explanation:
        from paraph.reports.verification import write_report

        write_report(explanation, report, source=image)
        extra["report"] = str(report)
    print(json.dumps(result.to_dict() | extra) if as_json else _as_text(result, extra))
    raise typer.Exit(EXIT_STATUS[result.decision])


def _as_text(result: "Result", extra: dict[str, object]) -> str:
    count = f"{result.references} reference{'s' * (result.references != 1)}"
    lines = [result.decision.upper() + ("" if result.score is None else f"  score {result.score:+.2f} against {count}")]
    lines += [f"  {reason}" for reason in result.reasons]
    return "\n".join(lines + [f"{name.title()}: {value}" for name, value in extra.items() if name != "warnings"])
