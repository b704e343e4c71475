"""What a worker process is given to run, and so must be able to import."""

import os
import threading


def crash(registry):
    os._exit(1)


def linger(registry, started):
    started.write_text("now")
    threading.Event().wait()
