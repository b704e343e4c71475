"""The report of one verification, as a web page or a PDF file."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from paraph.decision.result import Decision, Result
from paraph.errors import ParaphError, UnusableImage
from paraph.explanation import Explanation, FormExplanation
from paraph.images import ImageSource, file_bytes, path_of
from paraph.private_files import private_file
from paraph.reports.content import Report
from paraph.reports.exhibits import Judged, exhibit, without_repeats
from paraph.reports.overview import Place, field_table, file_table, marked_pages, shown_in_full, signature_table
from paraph.reports.page import render_page
from paraph.reports.pictures import MATCH_COLOURS
from paraph.reports.wording import FOOTER, LIMITS, moment, policy_meaning

ReportKind = Literal["html", "pdf"]
KINDS: dict[str, ReportKind] = {".html": "html", ".htm": "html", ".pdf": "pdf"}
HEADLINES = {
    Decision.ACCEPT: "It matches the references",
    Decision.REVIEW: "A person should look at it",
    Decision.REJECT: "It does not match the references",
    Decision.UNUSABLE: "No signature could be compared",
}
FORM_HEADLINES = HEADLINES | {
    Decision.ACCEPT: "It is signed as the form requires",
    Decision.REJECT: "It is not signed as the form requires",
}


def write_report(
    explanation: Explanation | FormExplanation,
    path: str | os.PathLike[str],
    *,
    source: ImageSource | None = None,
    files: Iterable[str | os.PathLike[str]] = (),
) -> None:
    """Write one self-contained HTML or PDF file, which only its owner can read.

    Given the questioned image as `source`, it also shows the scan. It records the SHA-256 of the
    source, and of any other `files`, such as the references.
    """
    kind = check_report_path(Path(path))
    report = verification_report(explanation, source)
    if rows := [row for each in (source, *files) if each is not None and (row := _digest_row(each))]:
        report = replace(report, tables=[file_table(rows)])
    save_report(render(report, kind), Path(path))


def check_report_path(path: Path) -> ReportKind:
    """The format that the name asks for. A slip must not replace a scan, a table or the registry."""
    if (kind := KINDS.get(path.suffix.lower())) is None:
        raise ParaphError(f"{path} is not named as a report. End its name with .html or .pdf.")
    if kind == "pdf" and path.is_file():
        from paraph.reports.pdf import is_report

        if not is_report(path):
            raise ParaphError(f"{path} is not an earlier report, and may be a scan. Name another file to write.")
    return kind


def render(report: Report, kind: ReportKind) -> bytes:
    if kind == "pdf":
        from paraph.reports.pdf import render_pdf  # slow to import

        return render_pdf(report)
    values = {"title": report.title, "subtitle": report.subtitle, "made_at": moment(report.made_at)}
    page = render_page("verification.html", report=report, legend=MATCH_COLOURS, limits=LIMITS, footer=FOOTER, **values)
    return page.encode(errors="replace")


def save_report(content: bytes, path: Path) -> None:
    with private_file(path) as file:
        file.write(content)


def verification_report(explanation: Explanation | FormExplanation, source: ImageSource | None) -> Report:
    result, places, overview = explanation.result, list[Place](), None
    if isinstance(explanation, FormExplanation):
        parts = {f"Field: {name}": each for name, each in explanation.fields.items()}
        places, overview = [(each.page, each.box) for each in result.fields], field_table(result.fields)
    elif len(result.signatures) == len(explanation.signatures) > 1:
        parts, places = {"Signature": explanation}, [(each.page, each.box) for each in result.signatures]
        overview = signature_table(
            [(each.page, each.box, None, each.score, each.decision) for each in result.signatures]
        )
    elif explanation.questioned:
        parts = {"Questioned signature": explanation}
    else:
        parts, places = {}, [(1, None)]
    signatures = [each for title, part in parts.items() for each in _signatures(title, part)]
    shown, notes = shown_in_full([judged for _, judged, _ in signatures])
    return Report(
        "Signature verification",
        path.name if (path := path_of(source)) else "",
        result.decision,
        headline(result),
        result.reasons,
        without_repeats([exhibit(*signatures[index], result.policy, source) for index in shown]),
        details(result),
        pages=[] if source is None else marked_pages(source, places),
        overview=overview,
        notes=notes,
    )


def headline(result: Result) -> str:
    return (FORM_HEADLINES if result.fields else HEADLINES)[result.decision]


def details(result: Result) -> dict[str, str]:
    values = {"Policy": policy_meaning(result.policy), "Model": result.model}
    if result.box and len(result.signatures) <= 1 and not result.fields:
        left, top, right, bottom = result.box
        values["Signature found"] = f"Page {result.page}, from pixel ({left}, {top}) to ({right}, {bottom})"
    return values


def _signatures(title: str, explanation: Explanation) -> list[tuple[str, Judged, Explanation]]:
    """A result from the log may list other signatures than are found today. Then only the best is shown."""
    results = explanation.result.signatures
    if not len(results) == len(explanation.signatures) > 1:
        return [(title, explanation.result, explanation)]
    return [(f"{title} {index + 1}", each, explanation.about(index)) for index, each in enumerate(results)]


def _digest_row(source: ImageSource) -> tuple[str, ...] | None:
    path = path_of(source)
    with suppress(UnusableImage):  # too large to have been read
        if data := file_bytes(source):
            return path.name if path else "The questioned file", hashlib.sha256(data).hexdigest()
    return None
