"""A case as it was decided, for the files. Every figure comes from the log; only the pictures are drawn afresh."""

import os
from dataclasses import replace
from pathlib import Path

from paraph.decision.result import Decision
from paraph.errors import ParaphError, UnusableImage
from paraph.reasons import Reason
from paraph.registry.cases.review import rejections, standing
from paraph.registry.errors import NotFound
from paraph.registry.records import Case, Status
from paraph.registry.registry import Registry
from paraph.reports.content import Exhibit, Report, Table
from paraph.reports.exhibits import exhibit, score_of, without_repeats
from paraph.reports.overview import (
    Place,
    field_table,
    file_table,
    marked_pages,
    score_cell,
    shown_in_full,
    signature_table,
)
from paraph.reports.verification import KINDS, ReportKind, check_report_path, details, headline, render, save_report
from paraph.reports.wording import moment

NO_PICTURES = "Some pictures are missing: their images were erased, or this version cannot read them."
OTHER_MODEL = "Another model made the decision, so the strokes are not coloured and its trials are not drawn."


def case_report(registry: Registry, case: Case | int, kind: ReportKind = "pdf") -> bytes:
    """The report on a case, as "pdf" or "html". It adds nothing to the log."""
    if kind not in KINDS.values():
        raise ParaphError(f'A report is "pdf" or "html", not {kind!r}.')
    case = registry.cases.get(case.id if isinstance(case, Case) else case)
    image = registry.cases.image(case.id) if case.image else None
    compared = [index for index, each in enumerate(case.signatures) if each.score is not None]
    shown, notes = shown_in_full([case.signatures[index] for index in compared])
    exhibits = [_exhibit(registry, case, compared[place], image) for place in shown]
    notes += [NO_PICTURES] * any(each.strokes is None for each in exhibits)
    notes += [OTHER_MODEL] * bool(exhibits and case.result.model != registry.verifier.model.id)
    overview, places = _overview(case)
    report = Report(
        f"Case {case.id}",
        case.label or "",
        *_outcome(case),
        without_repeats(exhibits),
        details(case.result),
        facts=_facts(case),
        pages=marked_pages(image, places) if image else [],
        overview=overview,
        notes=notes,
        tables=[_history(case), *_files(registry, case)],
    )
    return render(report, kind)


def write_case_report(registry: Registry, case: Case | int, path: str | os.PathLike[str]) -> None:
    """Write the report in the format that the name asks for, as a file that only its owner can read."""
    kind = check_report_path(Path(path))
    save_report(case_report(registry, case, kind), Path(path))


def _outcome(case: Case) -> tuple[Decision, str, tuple[Reason, ...]]:
    """The outcome that stands, who says so, and the machine's reasons."""
    people = rejections(case) or standing(case.reviews)[-1:]
    machine = Reason("machine", f"The machine answered {case.decision}, for the reasons below.")
    if case.status != Status.CLOSED:
        return case.outcome or Decision.REVIEW, "The case still waits for a person", (machine, *case.reasons)
    if case.outcome and people:
        names = " and ".join(dict.fromkeys(each.reviewer for each in people))
        return case.outcome, f"Decided by {names} on {moment(people[-1].at)}", (machine, *case.reasons)
    return case.decision, headline(case.result), case.reasons


def _facts(case: Case) -> dict[str, str]:
    facts = {
        "Account": case.account,
        "Amount": None if case.amount is None else f"{case.amount:,}",
        "Date": case.date and case.date.isoformat(),
        "Mandate": "; and ".join(map(str, case.mandate)),
        "May sign": ", ".join(case.signers),
        "Matched": ", ".join(case.signed_by),
        "Batch": case.batch and case.batch.replace("\\", "/").rpartition("/")[2],
        "Source": case.source,
        "Superseded by": case.superseded_by and f"Case {case.superseded_by}",
    }
    return {name: value for name, value in facts.items() if value}


def _overview(case: Case) -> tuple[Table | None, list[Place]]:
    """Outside a zone, a sheet may show other people's signatures, so it is left out."""
    if fields := case.result.fields:
        return field_table(fields), [(each.page, each.box) for each in fields]
    places: list[Place] = [(each.page, each.box) for each in case.signatures] or [(case.page, None)]
    rows = [(each.page, each.box, each.signer, each.score, each.decision) for each in case.signatures]
    return signature_table(rows) if len(rows) > 1 else None, [] if case.zone else places


def _exhibit(registry: Registry, case: Case, index: int, image: bytes | None) -> Exhibit:
    signature, model, policy = case.signatures[index], registry.verifier.model, case.result.policy
    title = f"{f'Field {signature.field}' if signature.field else f'Signature {index + 1}'}, against {signature.signer}"
    score = score_of(signature, model.calibration.level(max(case.result.references, 1)), policy)
    score = score and replace(score, scale=None)
    try:
        evidence = registry.explain(case, index)
    except (NotFound, UnusableImage):
        return Exhibit(title, signature.decision, signature.reasons, score)
    if case.result.model == model.id:
        return exhibit(title, signature, evidence, policy, image)
    return replace(exhibit(title, signature, replace(evidence, match_map=None), policy, image), score=score)


def _history(case: Case) -> Table:
    results = [*(each.result for each in case.history), case.result]
    runs = [(case.submitted_at, case.submitted_by), *((each.replaced_at, each.replaced_by) for each in case.history)]
    events = [
        (
            at,
            by,
            "scored again" if index else "submitted",
            f"{result.decision} {score_cell(result.score)} by {result.model}",
        )
        for index, ((at, by), result) in enumerate(zip(runs, results, strict=True))
    ]
    for each in case.reviews:
        who = each.reviewer + (f" ({each.group})" if each.group else "")
        events.append((each.at, who, each.action.value, ": ".join(filter(None, (each.reason, each.signer, each.note)))))
    rows = [(moment(at), *rest) for at, *rest in sorted(events, key=lambda event: event[0])]
    return Table("History", ("When", "Who", "What", "Detail"), rows, (5, 4, 3, 13))


def _files(registry: Registry, case: Case) -> list[Table]:
    rows: list[tuple[str, ...]] = [("The questioned file", case.image)] if case.image else []
    for signer, numbers in case.references.items():
        for number in numbers:
            try:
                reference = registry.signers.reference(number)
            except NotFound:
                rows.append((f"Reference {number}", "erased"))
                continue
            retired = ", since retired" if reference.retired_at else ""
            rows.append((f"Reference {number} of {signer}: {reference.name}{retired}", reference.image))
    return [file_table(rows)] if rows else []
