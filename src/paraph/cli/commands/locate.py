import json
import sys
from dataclasses import asdict
from pathlib import Path

import click

from paraph.cli import options
from paraph.ink.zone import Zone


@click.command()
@click.argument("document", type=options.FILE, help="A page, a cheque or a whole document.")
@options.page
@options.zone
@click.option("--crops", type=options.PATH, metavar="FOLDER", help="Save each signature here.")
@click.option("--marked", type=options.PATH, metavar="FILE.png", help="Save the page with its boxes.")
@options.as_json
def locate(
    document: Path, page: int | None, zone: Zone | None, crops: Path | None, marked: Path | None, as_json: bool
) -> None:
    """Find signatures. Exits 0 if there are any, 1 if there are none, and 2 on an error."""
    import paraph
    from paraph.ink.locate.pictures import save_pictures

    boxes = paraph.locate(document, page=page, zone=zone)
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
    sys.exit(0 if boxes else 1)
