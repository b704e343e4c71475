import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options
from paraph.errors import ParaphError
from paraph.ink.zone import Zone

if TYPE_CHECKING:
    from paraph.decision.result import Result
    from paraph.verifier import Verifier

EXIT_STATUS = {"accept": 0, "review": 1, "reject": 1, "unusable": 2}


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
    "--signer", "signers", multiple=True, metavar="ID", help="A signer in the registry; repeat it for a joint account."
)
@click.option("--report", type=options.PATH, metavar="FILE.html", help="Write a page that shows why.")
@options.page
@options.zone
@options.with_verifier
@options.registry
@options.as_json
def verify(
    image: Path,
    references: tuple[Path, ...],
    signers: tuple[str, ...],
    report: Path | None,
    page: int | None,
    zone: Zone | None,
    verifier: "Verifier",
    registry: str | None,
    as_json: bool,
) -> None:
    """Decide on one signature. Exits 0 if accepted, 1 if not, and 2 if unusable or on an error."""
    if strays := click.get_current_context().args:
        raise ParaphError(
            f"{strays[0]} is one image too many. Put --reference before each reference, or name their folder. "
            "To question many, use `paraph batch`."
        )
    if bool(references) == bool(signers):
        raise ParaphError("Say whose signature this should be: give --reference FILE_OR_FOLDER, or else --signer ID.")
    if report:
        from paraph.reports.verification import check_report_path, write_report

        check_report_path(report)  # before the case is logged, or the second try would count as seen before
    extra: dict[str, object]
    if signers:
        from paraph.registry import Registry

        with Registry(registry, verifier, create=False) as store:
            case = store.verify(image, signers, page=page, zone=zone)
            result, extra = case.result, {"case": case.id, "signer": case.signer}
            explanation = store.explain(case) if report and case.reference_ids else None
    else:
        from paraph.images.folders import images_at

        profile = verifier.enroll(images_at(references))
        for warning in profile.warnings:
            print(f"Warning: {warning}", file=sys.stderr)
        explanation = verifier.explain(image, profile, page=page, zone=zone) if report else None
        result = explanation.result if explanation else verifier.verify(image, profile, page=page, zone=zone)
        extra = {"warnings": [vars(warning) for warning in profile.warnings]}
    if report and explanation:
        write_report(explanation, report, source=image)
        extra["report"] = str(report)
    elif report:
        print("Warning: No report was written, since nothing was compared.", file=sys.stderr)
    print(json.dumps(result.to_dict() | extra) if as_json else _as_text(result, extra))
    sys.exit(EXIT_STATUS[result.decision])


def _as_text(result: "Result", extra: dict[str, object]) -> str:
    count = f"{result.references} reference{'s' * (result.references != 1)}"
    lines = [result.decision.upper() + ("" if result.score is None else f"  score {result.score:+.2f} against {count}")]
    lines += [f"  {reason}" for reason in result.reasons]
    return "\n".join(lines + [f"{name.title()}: {value}" for name, value in extra.items() if name != "warnings"])
