"""Each source's results day by day, and the days on which they shifted."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta, tzinfo
from math import sqrt

from sqlalchemy import Connection, case, func, select

from paraph.decision.result import Decision
from paraph.errors import ParaphError
from paraph.registry.records import Record
from paraph.registry.storage.schema import cases

MAX_DAYS, BASELINE_DAYS = 366, 14
SCORE_CAP = 5.0  # a few strangers, who score far lower, must not move a day's mean
# A shift must be both large and beyond chance. The tests are strict, since every source and day gets three.
MIN_CASES = 20
MAX_P_VALUE = 1e-4
MIN_SHARE_SHIFT = {Decision.UNUSABLE: 0.05, Decision.ACCEPT: 0.1}
MIN_SCORE_SHIFT = 0.5


@dataclass(frozen=True)
class Day(Record):
    """`decisions` are the machine's. In `mean_score`, each score counts as at most 5 and at least -5."""

    day: date
    cases: int
    decisions: dict[str, int]
    mean_score: float | None


@dataclass(frozen=True)
class Shift(Record):
    """On `day`, the `measure` (the share `accept` or `unusable`, or `mean_score`) was unlike the two weeks before."""

    day: date
    measure: str
    value: float
    usual: float


@dataclass(frozen=True)
class Trend(Record):
    """`source` is the items' own, or else who submitted them. `days` are those on which it sent any."""

    source: str
    days: tuple[Day, ...]
    shifts: tuple[Shift, ...]


@dataclass
class _Tally:
    decisions: Counter[str] = field(default_factory=Counter)
    scores: int = 0
    total: float = 0.0
    squares: float = 0.0

    def __add__(self, other: "_Tally") -> "_Tally":
        sums = self.scores + other.scores, self.total + other.total, self.squares + other.squares
        return _Tally(self.decisions + other.decisions, *sums)

    @property
    def cases(self) -> int:
        return self.decisions.total()

    @property
    def mean(self) -> float:
        return self.total / self.scores

    @property
    def deviation(self) -> float:
        return sqrt(max(self.squares - self.total * self.mean, 1e-9) / (self.scores - 1))


def find_trends(connection: Connection, days: int, zone: tzinfo | None) -> tuple[Trend, ...]:
    """The last `days` days, today included, and the busiest source first."""
    if not 0 < days <= MAX_DAYS:
        raise ParaphError(f"Trends cover 1 to {MAX_DAYS} days, not {days}.")
    today = datetime.now(zone).date()
    tallies: dict[str, dict[date, _Tally]] = defaultdict(lambda: defaultdict(_Tally))
    for age in reversed(range(days + BASELINE_DAYS)):
        day = today - timedelta(age)
        for source, tally in _count(connection, day, zone):
            tallies[source][day] += tally
    trends = (_trend(source, own, today - timedelta(days - 1)) for source, own in sorted(tallies.items()))
    return tuple(sorted((each for each in trends if each.days), key=lambda each: -sum(day.cases for day in each.days)))


def _count(connection: Connection, day: date, zone: tzinfo | None) -> Iterator[tuple[str, _Tally]]:
    start, end = (datetime.combine(day + timedelta(days), time(), zone) for days in (0, 1))
    score = case((cases.c.score > SCORE_CAP, SCORE_CAP), (cases.c.score < -SCORE_CAP, -SCORE_CAP), else_=cases.c.score)
    kinds = func.coalesce(cases.c.source, cases.c.submitted_by), cases.c.decision
    query = select(*kinds, func.count(), func.count(score), func.sum(score), func.sum(score * score)).group_by(*kinds)
    within = cases.c.submitted_at >= start, cases.c.submitted_at < end, cases.c.superseded_by.is_(None)
    for source, decision, count, scores, total, squares in connection.execute(query.where(*within)):
        yield source, _Tally(Counter({decision: count}), scores, total or 0.0, squares or 0.0)


def _trend(source: str, tallies: dict[date, _Tally], first: date) -> Trend:
    shifts: list[Shift] = []
    for day, tally in tallies.items():
        # Days that shifted are no baseline, so a lasting fault stays marked.
        earlier = {day - timedelta(age) for age in range(1, BASELINE_DAYS + 1)} - {each.day for each in shifts}
        shifts += _shifts(day, tally, [tallies[each] for each in sorted(earlier & tallies.keys())])
    days = (
        Day(
            day, each.cases, {kind.value: each.decisions[kind] for kind in Decision}, each.mean if each.scores else None
        )
        for day, each in tallies.items()
        if day >= first
    )
    return Trend(source, tuple(days), tuple(each for each in shifts if each.day >= first))


def _shifts(day: date, tally: _Tally, baseline: Sequence[_Tally]) -> Iterator[Shift]:
    usual = sum(baseline, _Tally())
    if min(tally.cases, usual.cases) < MIN_CASES:
        return
    from scipy import stats  # half a second, which no other use of the registry should pay

    for decision, least in MIN_SHARE_SHIFT.items():
        table = [(each.decisions[decision], each.cases - each.decisions[decision]) for each in (tally, usual)]
        shares = [each.decisions[decision] / each.cases for each in (tally, usual)]
        if abs(shares[0] - shares[1]) >= least and stats.fisher_exact(table).pvalue <= MAX_P_VALUE:
            yield Shift(day, decision.value, *shares)
    if min(tally.scores, usual.scores) >= MIN_CASES and abs(tally.mean - usual.mean) >= MIN_SCORE_SHIFT:
        moments = [value for each in (tally, usual) for value in (each.mean, each.deviation, each.scores)]
        if stats.ttest_ind_from_stats(*moments, equal_var=False).pvalue <= MAX_P_VALUE:
            yield Shift(day, "mean_score", tally.mean, usual.mean)
