import random
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from sqlalchemy import insert, select, update

from paraph import ParaphError
from paraph.registry import ReviewRules
from paraph.registry.storage.schema import cases


def log(registry, label=None, **columns):
    case = registry.verify(b"junk", "ann", label=label).id
    if columns:
        with registry.database.writing() as connection:
            connection.execute(update(cases).where(cases.c.id == case).values(columns))


def test_cases_are_found_by_any_part_of_a_name_by_amount_date_and_outcome(registry):
    log(registry, "Chèque 100%", amount=Decimal("12.50"), date=date(2020, 3, 1))
    log(registry, "BALLOT Øre", amount=Decimal(2000), account="007")
    log(registry)
    registry.reviews.decide(2, "reject")
    searches = [
        ({"text": "HEQUE"}, [1]),
        ({"text": "ore nn"}, [2]),
        ({"text": "%"}, [1]),
        ({"text": "3"}, [3]),
        ({"account": "007"}, [2]),
        ({"min_amount": "12,50", "max_amount": "$1,999.99"}, [1]),
        ({"first_day": date(2020, 3, 1), "last_day": date(2020, 3, 1)}, [1]),
        ({"first_day": date.today() - timedelta(1)}, [2, 3]),
        ({"outcome": "reject"}, [2]),
    ]
    assert [(asked, [each.id for each in registry.cases.list(**asked).items]) for asked, _ in searches] == searches
    with pytest.raises(ParaphError, match="not an amount"):
        registry.cases.list(min_amount="many")


def test_signers_are_found_by_any_part_of_their_id(registry, signature):
    registry.enroll("Zoë Müller", signature(3, 1))
    found = [[each.id for each in registry.signers.list(contains=text).items] for text in ("MULL zoe", "n", "_")]
    assert found == [["Zoë Müller"], ["ann"], []]


def test_the_queue_can_start_with_the_largest_amount(registry):
    for amount in None, 5, 1000, 20, 1000:
        log(registry, amount=amount)
    registry.reviews.set_rules(ReviewRules(order="largest"))
    assert [each.id for each in registry.queue.claim("a", 5)] == [3, 5, 4, 2, 1]


def test_a_period_has_its_own_backlog_and_the_cases_closed_in_it(registry):
    now = datetime.now(UTC)
    for age in 9, 9, 0, 0:
        log(registry, submitted_at=now - timedelta(age))
    for case in 3, 1:
        registry.reviews.decide(case, "reject")
    board = registry.dashboard(since=now - timedelta(1))
    assert (board.waiting, board.backlog, board.oldest_waiting) == (1, 2, now)
    assert [each.id for each in registry.cases.latest_closed(since=now - timedelta(1))] == [1, 3]


def test_a_scanner_gone_bad_is_pointed_out_and_chance_is_not(registry):
    log(registry)
    dice, now, rows = random.Random(0), datetime.now(UTC), []
    for age in range(20):
        for source in ["steady"] * 80 + ["smudged"] * 60 + ["faint"] * 50 + ["tiny"] * 3:
            is_unusable = dice.random() < (0.4 if source in ("smudged", "tiny") and age < 3 else 0.02)
            score = None if is_unusable else dice.gauss(0 if source == "faint" and age == 0 else 2, 1.2)
            decision = "unusable" if is_unusable else "accept" if score > 1 else "review"
            rows.append({"source": source, "submitted_at": now - timedelta(age), "score": score, "decision": decision})
    with registry.database.writing() as connection:
        first = connection.execute(select(cases)).one()._asdict()
        connection.execute(insert(cases), [first | row | {"id": number} for number, row in enumerate(rows, 2)])
    steady, smudged, faint, tiny, _ = registry.cases.trends(10, time_zone=UTC)
    assert ([day.cases for day in steady.days], steady.shifts, tiny.shifts) == ([80] * 10, (), ())
    assert [(now.date() - each.day).days for each in smudged.shifts if each.measure == "unusable"] == [2, 1, 0]
    assert [(each.day, each.measure) for each in faint.shifts] == [(now.date(), "accept"), (now.date(), "mean_score")]
    assert faint.shifts[1].usual == pytest.approx(2, abs=0.15)
