"""What a worker process is given to run, and so must be able to import."""

import os


def crash(registry):
    os._exit(1)
