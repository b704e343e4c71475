"""Assemble the commands, and turn a user's mistakes into messages."""

import os
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from paraph import __version__
from paraph.cli import commands
from paraph.errors import ParaphError

ERROR_EXIT = 2
EXTRAS = {
    "torch": "train",
    "onnx": "train",
    "onnxscript": "train",
    "dask": "cluster",
    "distributed": "cluster",
    "psycopg": "postgresql",
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"paraph {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
) -> None:
    """Tell whether a scanned signature was made by the person whose references are on file."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_root,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f"{commands.__name__}.{module.name}").register(app)
    return app


def main() -> None:
    # The matrices are small: BLAS threads cost start-up time and fight the worker processes.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        build_app()(prog_name="paraph")
    except ParaphError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except ModuleNotFoundError as error:
        if error.name not in EXTRAS:
            raise
        _fail(f'This needs {error.name}. In a clone of Paraph, run: pip install ".[{EXTRAS[error.name]}]"')


def _fail(message: str) -> None:
    print(f"Error: {message}", file=sys.stderr)
    sys.exit(ERROR_EXIT)
