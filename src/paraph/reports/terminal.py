"""Tables on standard output."""

from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text


def print_table(columns: Sequence[str], rows: Iterable[Sequence[str | Text]], *, numbers: Iterable[int] = ()) -> None:
    """Print cells as they are, never as markup. The columns at the indexes in `numbers` align to the right."""
    table, right = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True), set(numbers)
    for index, column in enumerate(columns):
        table.add_column(column, justify="right" if index in right else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    console = Console(markup=False, emoji=False, highlight=False)
    with console.capture() as text:
        console.print(table)
    print(text.get(), end="")  # Rich itself would answer a closed pipe by exiting with 1
