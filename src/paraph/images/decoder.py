"""The process that decodes for `paraph.images.isolation`. It ends with its input, or when its time runs out."""

import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import cv2

from paraph.errors import UnusableImage
from paraph.images import limits
from paraph.images.formats import Reader, decoding

OUT_OF_TIME = 124  # an exit status
WATCH_SECONDS = 0.1


def serve() -> None:
    """Answer ("open", format, data) with a page count, ("read", number, long_side) with a page, and None with None."""
    for each in signal.SIGINT, signal.SIGTERM:  # the parent answers them, and may first finish its work
        signal.signal(each, signal.SIG_IGN)
    answers = os.fdopen(os.dup(1), "wb")
    _confine()
    reader: Reader | None = None
    name = ""
    with suppress(EOFError, BrokenPipeError, pickle.UnpicklingError):
        while True:
            request = pickle.load(sys.stdin.buffer)
            answer: object = None
            try:
                if request is None:
                    reader = None
                elif request[0] == "open":
                    with _time_limit(), decoding(name := request[1].name):
                        reader = request[1].open(request[2])
                        answer = reader.page_count
                elif reader:
                    with _time_limit(), decoding(name):
                        answer = reader.read(*request[1:])
            except UnusableImage as error:
                answer = error
            pickle.dump(answer, answers, protocol=5)
            answers.flush()


def _confine() -> None:
    """What decoders print about a file is of no use to the caller, and may quote the file."""
    silence = os.open(os.devnull, os.O_WRONLY)
    for descriptor in 1, 2:
        os.dup2(silence, descriptor)
    warnings.simplefilter("ignore")
    cv2.setNumThreads(1)
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # a lower limit holds already
            resource.setrlimit(resource.RLIMIT_DATA, (limits.MAX_DECODER_MEMORY,) * 2)


@contextmanager
def _time_limit() -> Iterator[None]:
    """In processor time, so that a busy machine gives the same answer as an idle one."""
    start, done = time.process_time(), threading.Event()
    limits.allowance.reset()

    def watch() -> None:
        while not done.wait(WATCH_SECONDS):
            if time.process_time() - start > limits.allowance.seconds:
                os._exit(OUT_OF_TIME)

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
