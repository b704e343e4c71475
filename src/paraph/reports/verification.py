"""The report of one verification."""

import os
from bisect import bisect_left
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import Any

from paraph.decision.calibration import Level
from paraph.decision.result import Decision, Result
from paraph.errors import ParaphError, UnusableImage
from paraph.images import ImageSource
from paraph.ink.signature import Ink
from paraph.private_files import private_file
from paraph.profile import Profile
from paraph.reports.page import data_uri, render_page
from paraph.reports.pictures import MATCH_COLOURS, colour_strokes, scanned_region
from paraph.reports.scale import score_scale
from paraph.reports.wording import policy_meaning, score_meaning, shown_score
from paraph.verifier import Explanation

REFERENCE_SIZE = 520, 280
HEADLINES = {
    Decision.ACCEPT: "It matches the references",
    Decision.REVIEW: "A person should look at it",
    Decision.REJECT: "It does not match the references",
    Decision.UNUSABLE: "No signature could be compared",
}


def write_report(explanation: Explanation, path: str | os.PathLike[str], *, source: ImageSource | None = None) -> None:
    """Write one self-contained HTML file, which only its owner can read.

    Given the questioned image as `source`, it also shows the scan.
    """
    check_report_path(Path(path))
    result, template = explanation.result, explanation.questioned
    page = render_page(
        "verification.html",
        title="Signature verification",
        subtitle=Path(source).name if isinstance(source, str | os.PathLike) else "",
        result=result,
        headline=HEADLINES[result.decision],
        score=_score(result, explanation.level),
        strokes=colour_strokes(template.ink, explanation.match_map) if template else None,
        legend=MATCH_COLOURS if explanation.match_map is not None else None,
        scan=_scan(source, template.ink) if template and source is not None else None,
        references=_references(explanation.profile),
        warnings=explanation.profile.warnings,
        details=_details(result),
    )
    with private_file(Path(path)) as file:
        file.write(page.encode(errors="replace"))


def check_report_path(path: Path) -> None:
    """So that a slip cannot replace a scan, a table or the registry."""
    if path.suffix.lower() not in (".html", ".htm"):
        raise ParaphError(f"A report is a web page, and {path} is not named as one. End its name with .html.")


def _score(result: Result, level: Level) -> dict[str, Any] | None:
    if (score := result.score) is None:
        return None
    copied = any(reason.code == "copy_of_reference" for reason in result.reasons)
    return {
        "text": shown_score(score, level.bound),
        "meaning": "The score of a copy says nothing of who made it." if copied else score_meaning(score, level.bound),
        "scale": score_scale(score, level, result.policy),
        "genuine_lower": bisect_left(level.genuine, score),
        "forged_higher": len(level.forged) - bisect_left(level.forged, score),
        "bound": f"{level.bound:.1f}",
    }


def _scan(source: ImageSource, ink: Ink) -> str | None:
    try:
        return data_uri(scanned_region(source, ink), photo=True)
    except UnusableImage:  # a stream that the verification has read to its end
        return None


def _references(profile: Profile) -> list[tuple[str, str]]:
    """Each reference's picture and name, without its folders if that tells them apart."""
    short = [PurePath(name).name for name in profile.names]
    names = short if len(set(short)) == len(short) else profile.names
    pictures = (colour_strokes(each.ink, within=REFERENCE_SIZE).convert("L") for each in profile.references)
    return list(zip(map(data_uri, pictures), names, strict=True))


def _details(result: Result) -> dict[str, str]:
    details = {"Policy": policy_meaning(result.policy), "Model": result.model}
    if result.box:
        left, top, right, bottom = result.box
        details["Signature found"] = f"Page {result.page}, from pixel ({left}, {top}) to ({right}, {bottom})"
    return details | {"Report made": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC"}
