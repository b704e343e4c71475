"""What runs wherever a batch is scored, and what every such place offers."""

from collections.abc import Callable
from typing import Protocol, TypeVar

from paraph.reasons import Reason
from paraph.registry import (
    MAX_TEMPLATES,
    Profiles,
    Question,
    Registry,
    TemplateSource,
    Unavailable,
    Verdict,
    Workers,
    answer,
    extract,
)

Outcome = TypeVar("Outcome")
Pending = Callable[[], list[Verdict]]  # waits for the verdicts, and may raise `Crashed`


class Scorers(Protocol):
    largest_chunk: int

    def count(self) -> int:
        """How many chunks can be scored at once."""

    def submit(self, questions: list[Question]) -> Pending: ...

    def close(self) -> None: ...


class ThisMachine:
    """Each worker reads templates straight from the registry."""

    largest_chunk = 64

    def __init__(self, registry: Registry, processes: int) -> None:
        self._workers = Workers(registry, processes)

    def count(self) -> int:
        return max(self._workers.count, 1)

    def submit(self, questions: list[Question]) -> Pending:
        return self._workers.submit(_answer_from, questions).result

    def close(self) -> None:
        self._workers.close()


def answer_all(questions: list[Question], profiles: Profiles, source: TemplateSource) -> list[Verdict]:
    verifier = profiles.verifier
    # One stage at a time for the whole chunk, which keeps each stage's code and data in the CPU's caches.
    templates = [_attempt(extract, question, verifier) for question in questions]
    verdicts = (_attempt(answer, *pair, profiles, source) for pair in zip(questions, templates, strict=True))
    return [Verdict(verifier.unusable(each)) if isinstance(each, Reason) else each for each in verdicts]


def _answer_from(registry: Registry, questions: list[Question]) -> list[Verdict]:
    profiles = registry.profiles
    needed = [
        number for each in questions for ids in each.references.values() if not profiles.holds(ids) for number in ids
    ]
    return answer_all(questions, profiles, registry.templates.with_at_hand(needed[:MAX_TEMPLATES]))


def _attempt(stage: Callable[..., Outcome], *arguments: object) -> Outcome | Reason:
    try:
        return stage(*arguments)
    except Unavailable:
        raise
    except Exception as error:  # one odd item must not stop the other 20,000
        return Reason("not_scored", f"Scoring failed with {type(error).__name__}: {error}")
