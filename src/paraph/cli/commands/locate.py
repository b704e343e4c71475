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
@click.option("--stages", type=options.PATH, metavar="FOLDER", help="Save a picture of each stage here.")
@options.model
@options.as_json
def locate(
    document: Path,
    page: int | None,
    zone: Zone | None,
    crops: Path | None,
    marked: Path | None,
    stages: Path | None,
    model: Path | None,
    as_json: bool,
) -> None:
    """Find signatures. Exits 0 if there are any, 1 if there are none, and 2 on an error."""
    from paraph.ink import pictures
    from paraph.ink.box import Box
    from paraph.ink.find import extractor_for

    extractor = extractor_for(model)
    inks = extractor.any_signatures(document, page=page, zone=zone)
    boxes = [Box.of(ink) for ink in inks]
    saved = [
        *(pictures.save_marked(document, inks, marked) if marked else []),
        *(pictures.save_crops(document, inks, crops) if crops else []),
        *(pictures.save_stages(extractor, document, stages, page, zone) if stages else []),
    ]
    if as_json:
        print(json.dumps([asdict(box) for box in boxes], indent=2))
    elif boxes:
        print("  #  page   left    top  right bottom  confidence")
        for rank, box in enumerate(boxes, 1):
            print(f"{rank:3}{box.page:6}{''.join(f'{side:7}' for side in box.sides)}{box.confidence:12.0%}")
    else:
        print("No signature was found.")
    for path in [] if as_json else saved:
        print(f"Saved {path}")
    sys.exit(0 if boxes else 1)
