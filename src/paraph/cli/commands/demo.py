import shlex
from pathlib import Path
from typing import TYPE_CHECKING

import click

from paraph.cli import options
from paraph.cli.commands.serve import port_option
from paraph.service.settings import Address, Limits, sign_in_link

if TYPE_CHECKING:
    from paraph.demo import Demo

STYLES = {"accept": "bold blue", "review": "bold yellow", "reject": "bold red", "unusable": "bold"}


@click.command()
@click.option("--out", type=options.PATH, default="paraph-demo", metavar="FOLDER", help="For the images and reports.")
@click.option("--serve", is_flag=True, help="Serve the review page, with a queue of cases.")
@port_option
def demo(out: Path, serve: bool, port: int) -> None:
    """See Paraph work on generated signatures."""
    from paraph.demo import claim_folder, run_demo

    if serve:
        claim_folder(out)
        _serve(out, Address(port=port))
    else:
        _print(run_demo(out))
        _clear(out / "day")
        print("\nTo review such a day on the page:\n  paraph demo --serve")


def _clear(folder: Path) -> None:
    from paraph.demo_day import RESULTS, clear_day, write_day
    from paraph.registry import Registry
    from paraph.synthesis.cash_letter import CASH_LETTER, TRUTH

    print("\nClearing a bank's X9 cash letter of generated cheques, a quarter of them faulty.", flush=True)
    write_day(folder)
    with Registry(folder / "paraph.db", audit_share=0) as registry:
        done = clear_day(registry, folder)
    accepted, path = done.decisions["accept"], folder / CASH_LETTER
    print(f"Of the {done.rows} in {path}, {accepted} were accepted and {done.waiting} wait for a person.")
    print(f"Compare {folder / RESULTS} with the truth in {folder / TRUTH}.")


def _serve(folder: Path, address: Address) -> None:
    from paraph.registry import Role
    from paraph.service.demo import demo_secret, open_demo_registry
    from paraph.service.server import Service

    with open_demo_registry(folder) as registry:
        service = Service(registry, address, Limits(), workers=0)
        first = demo_secret(registry, folder, "you", Role.ADMIN)
        second = demo_secret(registry, folder, "colleague", Role.REVIEWER)
        print(f"{registry.queue.backlog()} generated cases wait for review. Open this link, and stop with Ctrl-C:")
        print(f"  {sign_in_link(service.url, first)}")
        print("To take an escalated case as a second reviewer, open this one in a private window:")
        print(f"  {sign_in_link(service.url, second)}", flush=True)
        service.run()


def _print(tour: "Demo") -> None:
    from rich.text import Text

    from paraph.reports.terminal import print_table

    print(f"Enrolled a generated signer from {len(tour.references)} references, and questioned five images.\n")
    rows: list[list[str | Text]] = [
        [
            each.title,
            Text(each.result.decision, STYLES[each.result.decision]),
            each.score,
            " ".join(reason.message for reason in each.result.reasons),
        ]
        for each in tour.exhibits
    ]
    print_table(["Questioned", "Decision", "Score", "Why"], rows, numbers=[2])
    print("\nA score of +2 is 100 times as probable for a genuine signature as for a forgery.")
    print("\nOpen a report in your browser to see why:")
    for each in tour.exhibits:
        print(f"  {each.report.resolve().as_uri()}")
    command = ["paraph", "verify", str(tour.exhibits[0].image), "--reference", str(tour.references[0].parent)]
    print(f"\nThen put your own scans in place of these:\n  {shlex.join(command)}")
