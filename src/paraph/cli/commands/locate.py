import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from paraph.cli import options
from paraph.ink.zone import parse_zone


def register(app: typer.Typer) -> None:
    app.command()(locate)


def locate(
    document: Annotated[Path, typer.Argument(help="A page, a cheque or a whole document.")],
    page: options.Page = None,
    zone: options.Zone = None,
    crops: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Save each signature here.")] = None,
    marked: Annotated[Path | None, typer.Option(metavar="FILE.png", help="Save the page with its boxes.")] = None,
    as_json: options.Json = False,
) -> None:
    """Find signatures. Exits 0 if there are any, 1 if there are none, and 2 on an error."""
    import paraph
    from paraph.ink.locate.pictures import save_pictures

    boxes = paraph.locate(document, page=page, zone=None if zone is None else parse_zone(zone))
    saved = list(save_pictures(document, boxes, crops=crops, marked=marked)) if crops or marked else []
    if as_json:
        print(json.dumps([asdict(box) for box in boxes], indent=2))
    elif boxes:
        print("  #  page   left    top  right bottom  confidence")
        for rank, box in enumerate(boxes, 1):
            print(f"{rank:3}{box.page:6}{''.join(f'{side:7}' for side in box.sides)}{box.confidence:12.0%}")
        for path in saved:
            print(f"Saved {path}")
    else:
        print("No signature was found.")
    raise typer.Exit(0 if boxes else 1)
