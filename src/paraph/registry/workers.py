"""Processes that each open the registry. They use every core, and a crash in one costs a single job."""

import atexit
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, partial
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import Any, Concatenate, ParamSpec, TypeVar

import cv2
from threadpoolctl import threadpool_limits

from paraph.decision.policy import Policy
from paraph.errors import ParaphError
from paraph.registry.errors import Crashed
from paraph.registry.registry import Registry
from paraph.verifier import Verifier

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


class Workers:
    """A job is a function whose first argument is a registry. With a `count` of 0, jobs run in this process.

    The standard library's pool will not do: when one of its workers dies, it fails every job in flight.
    """

    def __init__(self, registry: Registry, count: int) -> None:
        self.count, self._registry = count, registry
        model, policy = registry.verifier.model.folder, registry.verifier.policy
        opener = partial(_open_registry, registry.database.url, model, policy, registry.audit_share)
        registry.database.close()  # no connection may cross a fork; it reopens when next used
        self._all = [_Worker(opener) for _ in range(count)]
        self._idle: SimpleQueue[_Worker] = SimpleQueue()
        self._waiters = ThreadPoolExecutor(max(count, 1))
        atexit.register(self.close)  # `multiprocessing` would wait for ever for workers that ignore its SIGTERM
        for worker in self._all:
            worker.wait_for_start()
            self._idle.put(worker)

    def run(
        self, job: Callable[Concatenate[Registry, Arguments], Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
    ) -> Answer:
        """Wait for a free worker and call `job` there. If the worker dies of it, raise `Crashed`."""
        if not self.count:
            return job(self._registry, *args, **kwargs)
        worker = self._idle.get()
        try:
            return worker.call(job, args, kwargs)
        finally:
            self._idle.put(worker)

    def submit(self, job: Callable[..., Answer], *args: object) -> Future[Answer]:
        """As `run`, without waiting for a worker. Jobs start in the order given."""
        if self.count:
            return self._waiters.submit(self.run, job, *args)
        done: Future[Answer] = Future()
        try:
            done.set_result(self.run(job, *args))  # on this thread, where Ctrl-C reaches it
        except Exception as error:
            done.set_exception(error)
        return done

    def close(self) -> None:
        """Jobs that are still running are given up. What they have committed stays."""
        atexit.unregister(self.close)
        self._waiters.shutdown(wait=False, cancel_futures=True)
        for worker in self._all:
            worker.retire()
        self._waiters.shutdown()
        self._registry.database.close()


def usable_cores() -> int:
    """Those that this process may run on, within a container's quota."""
    from joblib import cpu_count  # slow to import

    return cpu_count()


class _Worker:
    def __init__(self, opener: Callable[[], Registry]) -> None:
        self._opener, self._is_retired = opener, False
        self._lifecycle = threading.Lock()
        self._start()

    def wait_for_start(self) -> None:
        try:
            self._pipe.recv()
        except (EOFError, OSError) as error:
            raise ParaphError(
                'The workers did not start. In a script, make the call under `if __name__ == "__main__":`.'
            ) from error

    def call(self, job: Callable, args: tuple, kwargs: dict) -> Any:
        with self._lifecycle:
            if is_replaced := not (self._is_retired or self._process.is_alive()):
                self._start()
        if is_replaced:
            self.wait_for_start()
        try:
            self._pipe.send((job, args, kwargs))
            answer = self._pipe.recv()
        except (EOFError, OSError) as error:
            self.stop()
            raise Crashed("A worker died on this file, which may be damaged or huge. Try once more.") from error
        if isinstance(answer, Exception):
            raise answer
        return answer

    def stop(self) -> None:
        with self._lifecycle:
            self._process.kill()
            self._process.join()

    def retire(self) -> None:
        self._is_retired = True
        self.stop()

    def _start(self) -> None:
        context: Any = multiprocessing.get_context("fork" if _has_one_thread() else "spawn")
        self._pipe, far_end = context.Pipe()
        with far_end:
            self._process = context.Process(target=_work, args=(far_end, self._opener), daemon=True)
            self._process.start()


def _has_one_thread() -> bool:
    """Only then is it safe to fork, which spares each worker half a second of imports."""
    with suppress(OSError):
        return len(list(Path("/proc/self/task").iterdir())) == 1
    return False


def _open_registry(url: str, model: Path, policy: Policy, audit_share: float) -> Registry:
    return Registry(url, Verifier(model=model, policy=policy), create=False, audit_share=audit_share)


def _work(pipe: Connection, opener: Callable[[], Registry]) -> None:
    # Ctrl-C and systemd signal the whole group. The parent answers, and may first finish its requests.
    for each in signal.SIGINT, signal.SIGTERM:
        signal.signal(each, signal.SIG_IGN)
    if sys.platform != "win32":
        signal.signal(signal.SIGTSTP, signal.SIG_IGN)  # Ctrl-Z could catch it holding the writer's lock
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    cv2.setNumThreads(1)
    threadpool_limits(1)
    registry = cache(opener)  # opened by the first job, whose caller then hears of a failure
    with suppress(EOFError, ConnectionError):
        pipe.send(None)
        while True:
            job, args, kwargs = pipe.recv()
            try:
                answer = job(registry(), *args, **kwargs)
            except ParaphError as error:
                answer = error
            except Exception:
                answer = RuntimeError(traceback.format_exc())
            pipe.send(answer)


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
