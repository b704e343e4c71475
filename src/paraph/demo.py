"""A tour on generated signatures: one signer, and five things that may arrive in that name."""

from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from paraph.decision.result import Result
from paraph.errors import ParaphError
from paraph.reports.verification import write_report
from paraph.reports.wording import shown_score
from paraph.synthesis import Hand
from paraph.verifier import Verifier

SIGNER_SEED, STRANGER_SEED = 1, 2
REFERENCES = 6
MARKER = ".paraph-demo"


@dataclass(frozen=True)
class Exhibit:
    """`score` is as the report shows it."""

    title: str
    image: Path
    report: Path
    result: Result
    score: str


@dataclass(frozen=True)
class Demo:
    references: tuple[Path, ...]
    exhibits: tuple[Exhibit, ...]


def run_demo(folder: Path) -> Demo:
    """Write the images and a report for each into `folder`, which must be new, empty or an earlier demo's."""
    claim_folder(folder)
    hand, verifier = Hand(SIGNER_SEED), Verifier()
    originals = [hand.genuine(index) for index in range(REFERENCES)]
    references = [_save(image, folder / "references" / f"{n}.png") for n, image in enumerate(originals, 1)]
    profile = verifier.enroll(references, names=[f"reference {n}" for n in range(1, REFERENCES + 1)])
    first = originals[0]
    arrivals = {
        "genuine.png": ("The signer's own", hand.genuine(REFERENCES)),
        "forgery.png": ("A skilled forgery", hand.skilled(0)),
        "stranger.png": ("Someone else's", Hand(STRANGER_SEED).genuine(0)),
        "copy.jpg": ("A reference, rescaled", first.resize((first.width * 9 // 10, first.height * 9 // 10))),
        "blank.png": ("A blank slip", Image.new("L", first.size, 245)),
    }
    exhibits = []
    for name, (title, image) in arrivals.items():
        path = _save(image, folder / name)
        explanation, report = verifier.explain(path, profile), path.with_suffix(".html")
        write_report(explanation, report, source=path)
        result = explanation.result
        score = "" if result.score is None else shown_score(result.score, explanation.level.bound)
        exhibits.append(Exhibit(title, path, report, result, score))
    return Demo(tuple(references), tuple(exhibits))


def claim_folder(folder: Path) -> None:
    """The demo replaces files by name, so it keeps out of folders that hold anyone else's."""
    folder.mkdir(parents=True, exist_ok=True)
    if not (folder / MARKER).exists() and any(folder.iterdir()):
        raise ParaphError(f"{folder} holds other files, which the demo might replace. Give a new folder with --out.")
    (folder / MARKER).touch()


def _save(image: Image.Image, path: Path) -> Path:
    path.parent.mkdir(exist_ok=True)
    image.save(path)
    return path
