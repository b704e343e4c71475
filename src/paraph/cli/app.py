"""Assemble the commands, and turn a user's mistakes into messages."""

import atexit
import gc
import io
import os
import pkgutil
import signal
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from paraph import __version__
from paraph.cli import commands
from paraph.errors import ParaphError

ERROR_EXIT, INTERRUPTED_EXIT, CLOSED_PIPE_EXIT = 2, 130, 141  # never 1, which `verify` and `locate` give as an answer
EXTRAS = {
    "torch": "train",
    "onnx": "train",
    "onnxscript": "train",
    "skimage": "train",
    "dask": "cluster",
    "distributed": "cluster",
    "psycopg": "postgresql",
}


@contextmanager
def _flushed_output() -> Iterator[None]:
    """End as a shell's own tools do when the reader has gone, as `head` does. Click would exit with 1."""
    try:
        try:
            yield
        finally:
            print(end="", flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits
        sys.exit(CLOSED_PIPE_EXIT)


class _Commands(click.Group):
    @_flushed_output()
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        return super().parse_args(ctx, args)

    @_flushed_output()
    def invoke(self, ctx: click.Context) -> Any:
        return super().invoke(ctx)


@click.group(
    cls=_Commands,
    commands=[
        getattr(import_module(f"{commands.__name__}.{module.name}"), module.name)
        for module in pkgutil.iter_modules(commands.__path__)
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 120, "show_default": True},
)
@click.version_option(__version__, message="paraph %(version)s")
def app() -> None:
    """Tell whether a scanned signature was made by the person whose references are on file.

    To see it work, run `paraph demo`.
    """


def main() -> None:
    # The matrices are small: BLAS threads cost start-up time and fight the worker processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # systemd's stop cleans up as Ctrl-C does
    atexit.register(gc.freeze)  # or the interpreter spends 0.1 s collecting the libraries' objects as it exits
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, redirected output has a code page that lacks most names
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="paraph", standalone_mode=False)
        return
    except click.Abort:
        sys.exit(INTERRUPTED_EXIT)
    except click.ClickException as error:
        error.show()
    except Exception as error:
        print(_message(error), file=sys.stderr)
    sys.exit(ERROR_EXIT)


def _message(error: Exception) -> str:
    match error:
        case FileExistsError() | NotADirectoryError():
            return f"Error: A file stands where the path {error.filename} needs a folder. Choose another path."
        case OSError(filename=str() | os.PathLike()):
            return f"Error: {error.filename}: {error.strerror}. Check that path."
        case ParaphError() | OSError():
            return f"Error: {error}"
        case ModuleNotFoundError(name=str(name)) if name in EXTRAS:
            return f'Error: This needs {name}. In a clone of Paraph, run: pip install ".[{EXTRAS[name]}]"'
    return f"{traceback.format_exc()}Error: This is a fault in Paraph. Please report it, with the lines above."
