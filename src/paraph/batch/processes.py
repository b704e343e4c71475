"""Score on this machine's cores. Each worker reads templates straight from the registry."""

import multiprocessing
import os
import signal
import threading
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from pathlib import Path

import cv2
from threadpoolctl import threadpool_limits

from paraph.batch.scorers import Pending, answer_all, crashed
from paraph.decision.policy import Policy
from paraph.errors import ParaphError
from paraph.registry import Registry
from paraph.registry.scoring import Question, Verdict
from paraph.verifier import Verifier

_registry: Registry  # a worker's own


class Processes:
    largest_chunk = 64

    def __init__(self, registry: Registry, count: int) -> None:
        self._registry, self._count = registry, count
        self._pool = self._start(count)
        self._quarantine: ProcessPoolExecutor | None = None

    def count(self) -> int:
        return self._count

    def submit(self, questions: list[Question]) -> Pending:
        try:
            future = self._pool.submit(_answer, questions)
        except BrokenProcessPool:
            self._pool.shutdown()
            self._pool = self._start(self._count)
            return self.submit(questions)
        return lambda: self._wait(future, questions)

    def close(self) -> None:
        for pool in filter(None, (self._pool, self._quarantine)):
            pool.shutdown(cancel_futures=True)

    def _wait(self, future: Future, questions: list[Question]) -> list[Verdict]:
        try:
            return future.result()
        except BrokenProcessPool:
            return [self._alone(question) for question in questions]

    def _alone(self, question: Question) -> Verdict:
        """A dead worker takes every chunk in flight with it. Only a question on its own shows its guilt."""
        self._quarantine = self._quarantine or self._start(1)
        try:
            return self._quarantine.submit(_answer, [question]).result()[0]
        except BrokenProcessPool:
            self._quarantine.shutdown()
            self._quarantine = None
            return crashed(self._registry.verifier)

    def _start(self, count: int) -> ProcessPoolExecutor:
        verifier, database = self._registry.verifier, self._registry.database
        database.close()  # no connection may cross a fork; it reopens when next used
        context = multiprocessing.get_context("fork" if _has_one_thread() else "spawn")
        pool = ProcessPoolExecutor(count, context, _set_up, (database.url, verifier.model.folder, verifier.policy))
        try:
            pool.submit(_answer, []).result()
        except BrokenProcessPool as error:
            raise ParaphError(
                'The workers did not start. In a script, call run_batch under `if __name__ == "__main__":`.'
            ) from error
        return pool


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _has_one_thread() -> bool:
    """Only then is it safe to fork, which spares each worker a second of imports."""
    with suppress(OSError):
        return len(list(Path("/proc/self/task").iterdir())) == 1
    return False


def _set_up(url: str, model: Path, policy: Policy) -> None:
    global _registry
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent answers Ctrl-C
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    cv2.setNumThreads(1)
    threadpool_limits(1)
    _registry = Registry(url, Verifier(model=model, policy=policy), create=False)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _answer(questions: list[Question]) -> list[Verdict]:
    return answer_all(questions, _registry.profiles, _registry.templates)
