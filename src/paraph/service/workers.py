"""Processes that open what clients upload. They use every core, and a crash in one costs a single request."""

import multiprocessing
import signal
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Concatenate, ParamSpec, TypeVar

import cv2
from starlette.exceptions import HTTPException

from paraph.decision.policy import Policy
from paraph.errors import ParaphError
from paraph.registry import Registry
from paraph.verifier import Verifier

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")
CRASH = "A worker died on this upload. The file may be damaged or huge: try once more, and then scan it again."


class Workers:
    """With a `count` of 0, jobs run in the calling thread."""

    def __init__(self, registry: Registry, count: int) -> None:
        self.count, self._registry = count, registry
        model, policy = registry.verifier.model.folder, registry.verifier.policy
        opener = partial(_open_registry, registry.database.url, model, policy, registry.audit_share)
        self._all = [_Worker(opener) for _ in range(count)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        for worker in self._all:
            worker.call(bool, (), {})  # returns once it has started
            self._idle.put(worker)

    def run(
        self, job: Callable[Concatenate[Registry, Arguments], Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Answer:
        """Wait for a free worker, and call `job` there with its registry."""
        if not self.count:
            return job(self._registry, *args, **kwargs)
        worker = self._idle.get()
        try:
            return worker.call(job, args, kwargs)
        except (EOFError, OSError) as error:
            worker.stop()
            raise HTTPException(500, CRASH) from error
        finally:
            self._idle.put(worker)

    def close(self) -> None:
        for worker in self._all:
            worker.stop()


class _Worker:
    def __init__(self, opener: Callable[[], Registry]) -> None:
        self._opener = opener
        self._start()

    def call(self, job: Callable, args: tuple, kwargs: dict) -> Any:
        if not self._process.is_alive():
            self._start()
        self._pipe.send((job, args, kwargs))
        answer = self._pipe.recv()
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        self._process.kill()
        self._process.join()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")  # a fork would inherit threads' locks and clients' sockets
        self._pipe, far_end = context.Pipe()
        with far_end:
            self._process = context.Process(target=_work, args=(far_end, self._opener), daemon=True)
            self._process.start()


def _open_registry(url: str, model: Path, policy: Policy, audit_share: float) -> Registry:
    return Registry(url, Verifier(model=model, policy=policy), create=False, audit_share=audit_share)


def _work(pipe: Connection, opener: Callable[[], Registry]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # at Ctrl-C the service finishes its requests first
    cv2.setNumThreads(1)
    registry = None
    with suppress(EOFError, ConnectionError):  # the service has ended, however abruptly
        while True:
            job, args, kwargs = pipe.recv()
            try:
                registry = registry or opener()
                answer = job(registry, *args, **kwargs)
            except ParaphError as error:
                answer = error
            except Exception:
                answer = RuntimeError(traceback.format_exc())
            pipe.send(answer)
