"""What a report on a verification holds, whichever format shows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from markupsafe import Markup
from PIL import Image

from paraph.decision.result import Decision
from paraph.reasons import Reason


@dataclass(frozen=True)
class Picture:
    image: Image.Image
    caption: str


@dataclass(frozen=True)
class Table:
    """`widths` are the columns' relative widths on paper."""

    title: str
    columns: tuple[str, ...]
    rows: Sequence[tuple[str, ...]]
    widths: tuple[int, ...]


@dataclass(frozen=True)
class Score:
    """A score as a figure, as a likelihood ratio, and on the verbal scale.

    `scale` draws it among the calibration's trials, and `rank` says the same in words.
    """

    text: str
    meaning: str
    support: str = ""
    scale: Markup | None = None
    rank: str = ""


@dataclass(frozen=True)
class Exhibit:
    """One signature beside the references that it was compared with. `strokes` are `coloured` by their match."""

    title: str
    decision: Decision
    reasons: tuple[Reason, ...]
    score: Score | None = None
    strokes: Picture | None = None
    coloured: bool = False
    scan: Picture | None = None
    overlay: Picture | None = None
    references: tuple[Picture, ...] = ()
    warnings: tuple[Reason, ...] = ()


@dataclass(frozen=True)
class Report:
    """`pages` show where the signatures lie, and `overview` lists them if there are several.

    `facts` describe the item and come first. `tables` and `details` come after the evidence.
    """

    title: str
    subtitle: str
    decision: Decision
    headline: str
    reasons: tuple[Reason, ...]
    exhibits: list[Exhibit]
    details: dict[str, str]
    facts: dict[str, str] = field(default_factory=dict)
    pages: list[Picture] = field(default_factory=list)
    overview: Table | None = None
    notes: list[str] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    made_at: datetime = field(default_factory=lambda: datetime.now(UTC))

    @property
    def score(self) -> Score | None:
        """The score that heads the report: that of its only signature."""
        return self.exhibits[0].score if self.exhibits and not self.overview else None
