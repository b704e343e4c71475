"""Decode in a process of its own what may take any time, so that a deadline or Ctrl-C can end it.

A decoder's crash ends there too. The processes are plain subprocesses, since those of `multiprocessing` and the pools
built on it cannot be started from a worker, nor from a script without a main guard.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, cast

from paraph.errors import UnusableImage
from paraph.images.decoder import OUT_OF_TIME
from paraph.images.formats import Format, Reader, unreadable
from paraph.images.limits import DOCUMENT_SECONDS, too_slow
from paraph.images.page import Page

MAX_IDLE_DECODERS = 4


class _Decoder:
    """The near end of `paraph.images.decoder`. It holds one file at a time."""

    def __init__(self) -> None:
        self.page_count, self._kind = 0, ""
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", "from paraph.images.decoder import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,
        )
        self._requests, self._answers = cast(IO[bytes], self._process.stdin), cast(IO[bytes], self._process.stdout)
        try:
            self._ask(None)
        except UnusableImage:
            raise OSError(f"{sys.executable} did not start Paraph's decoder. Check the installation.") from None

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def open(self, kind: Format, data: bytes) -> None:
        self._kind = kind.name
        self.page_count = self._ask(("open", kind, data))

    def read(self, number: int, long_side: int | None) -> Page:
        return self._ask(("read", number, long_side))

    def drop_file(self) -> None:
        if self.is_alive:
            with suppress(UnusableImage):
                self._ask(None)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()
        self.let_go()

    def let_go(self) -> None:
        self._process.poll()  # after a fork, this shows that the process is not ours to wait for
        self._answers.close()
        with suppress(OSError):
            self._requests.close()

    def _ask(self, request: tuple | None) -> Any:
        deadline = threading.Timer(DOCUMENT_SECONDS, self._process.kill)
        deadline.start()
        try:
            pickle.dump(request, self._requests, protocol=5)
            self._requests.flush()
            answer = pickle.load(self._answers)
        except (EOFError, OSError, pickle.UnpicklingError):
            is_late = self._process.wait() == OUT_OF_TIME or deadline.finished.wait(0.1)
            self.stop()
            raise (too_slow() if is_late else unreadable(self._kind)) from None
        except BaseException:
            self.stop()
            raise
        finally:
            deadline.cancel()
            deadline.join()
        if isinstance(answer, UnusableImage):
            raise answer
        return answer


_idle: list[_Decoder] = []  # `append` and `pop` are atomic


@contextmanager
def isolated_reader(kind: Format, data: bytes) -> Iterator[Reader]:
    """Starting a process takes a quarter of a second, so it is kept for the next file."""
    decoder = _idle_decoder() or _Decoder()
    try:
        decoder.open(kind, data)
        yield decoder
    finally:
        decoder.drop_file()
        if decoder.is_alive and len(_idle) < MAX_IDLE_DECODERS:
            _idle.append(decoder)
        else:
            decoder.stop()


def _idle_decoder() -> _Decoder | None:
    with suppress(IndexError):
        while not (decoder := _idle.pop()).is_alive:
            decoder.stop()
        return decoder
    return None


@atexit.register
def _stop_idle_decoders() -> None:
    while decoder := _idle_decoder():
        decoder.stop()


def _leave_decoders_to_the_parent() -> None:
    while _idle:
        _idle.pop().let_go()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_leave_decoders_to_the_parent)
