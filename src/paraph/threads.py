"""Keep the numerical libraries on the calling thread while Paraph works.

Its matrices are small. Spread over threads that spin while they wait, they take ten times as long on a busy machine.
"""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import cv2
from threadpoolctl import LibController, OpenBLASController, ThreadpoolController


class _SharedLimit:
    """For settings that hold for the whole process: the first call in sets them, and the last out puts them back."""

    def __init__(self) -> None:
        self.forget_holders()

    def forget_holders(self) -> None:
        self._lock, self._holders = threading.Lock(), 0

    def acquire(self, libraries: list[LibController]) -> None:
        with self._lock:
            if not self._holders:
                self._before = {library: library.num_threads for library in libraries}, cv2.getNumThreads()
                _set_threads(dict.fromkeys(libraries, 1), 1)
            self._holders += 1

    def release(self) -> None:
        with self._lock:
            self._holders = max(0, self._holders - 1)
            if not self._holders:
                _set_threads(*self._before)


_LIMIT = _SharedLimit()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=_LIMIT.forget_holders)  # their threads do not cross a fork


@contextmanager
def single_threaded() -> Iterator[None]:
    """A block, or a decorator, in which BLAS and OpenCV use one thread. It may nest, and overlap between threads."""
    process_wide, per_thread = _blas(len(sys.modules))
    _LIMIT.acquire(process_wide)
    try:
        with per_thread.limit(limits=1):
            yield
    finally:
        _LIMIT.release()


def _set_threads(blas: dict[LibController, int], opencv: int) -> None:
    cv2.setNumThreads(opencv)
    for library, count in blas.items():
        library.set_num_threads(count)
    OpenBLASController.clear_controlling_thread()  # or threadpoolctl would let no other thread put them back


@lru_cache(maxsize=1)
def _blas(modules_imported: int) -> tuple[list[LibController], ThreadpoolController]:
    """Finding the loaded libraries takes milliseconds, so it is done again only after an import."""
    blas = ThreadpoolController().select(user_api="blas")
    shared = blas.select(threading_layer="pthreads").lib_controllers  # MKL and OpenMP builds are set thread by thread
    return shared, blas.select(filepath=[each.filepath for each in blas.lib_controllers if each not in shared])
