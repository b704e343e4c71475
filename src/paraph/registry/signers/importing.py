"""Enrol many signers from a folder or a CSV file."""

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future
from contextlib import closing
from itertools import starmap
from pathlib import Path

from paraph.decision.forms import parse_page
from paraph.errors import ParaphError
from paraph.images.folders import images_in, is_hidden
from paraph.ink.zone import Zone, parse_zone
from paraph.progress import track
from paraph.references import ReferenceImage
from paraph.registry.errors import Unavailable
from paraph.registry.records import Enrolment
from paraph.registry.registry import Registry
from paraph.registry.signers.enrolment import enrol
from paraph.registry.storage.originals import checked_place
from paraph.registry.text import actor, signer_id
from paraph.registry.workers import Workers, usable_cores
from paraph.tables import Row, named_file, read_rows

Outcome = tuple[str, Enrolment | ParaphError]

MAX_WORKERS = 8  # more only wait for their turn to write
SIGNERS_WORTH_A_WORKER = 10


def read_offers(source: Path, page: int | None = None, zone: Zone | None = None) -> dict[str, list[ReferenceImage]]:
    """Each signer's images, from one subfolder for each, or from the columns `signer` and `image`."""
    offers: dict[str, list[ReferenceImage]] = {}
    if source.is_dir():
        for folder in sorted(each for each in source.iterdir() if each.is_dir() and not is_hidden(each)):
            offers[folder.name] = [ReferenceImage(str(file), page=page, zone=zone) for file in images_in(folder)]
    else:
        for row in read_rows(source, ["signer", "image"]):
            try:
                check_filled(row, "signer", "image")
                own_page, own_zone = place_of(row)
                signer = signer_id(row.cells["signer"])
            except ParaphError as error:
                raise ParaphError(f"{source}, line {row.line}: {error}") from error
            file = str(named_file(source, row.cells["image"]))
            offers.setdefault(signer, []).append(ReferenceImage(file, page=own_page or page, zone=own_zone or zone))
    if not offers:
        raise ParaphError(f"{source} holds no signers. Give a folder with a subfolder for each, or a CSV with rows.")
    return offers


def check_filled(row: Row, *columns: str) -> None:
    if empty := [column for column in columns if not row.cells[column]]:
        raise ParaphError(f"The row has no {' and no '.join(empty)}. Fill it in, or remove the row.")


def place_of(row: Row) -> tuple[int | None, Zone | None]:
    """The optional columns `page` and `zone`."""
    page, zone = row.cells.get("page", ""), row.cells.get("zone", "")
    return checked_place(parse_page(page), parse_zone(zone) if zone else None)


def enrol_all(
    registry: Registry, offers: dict[str, list[ReferenceImage]], *, by: str | None = None, progress: bool = False
) -> Iterator[Outcome]:
    """Each signer's enrolment, or the reason why that signer was left as they were."""
    count = min(usable_cores(), MAX_WORKERS, len(offers) // SIGNERS_WORTH_A_WORKER)
    with closing(Workers(registry, count if count > 1 else 0)) as workers:
        outcomes = _outcomes(workers, offers, actor(by))
        yield from track(outcomes, "Enrolling", total=len(offers)) if progress else outcomes


def _outcomes(workers: Workers, offers: dict[str, list[ReferenceImage]], by: str) -> Iterator[Outcome]:
    running: deque[tuple[str, Future[Enrolment]]] = deque()
    for signer, own in offers.items():
        running.append((signer, workers.submit(_enrol, signer, own, by)))
        if len(running) > 2 * workers.count:
            yield _outcome(*running.popleft())
    yield from starmap(_outcome, running)


def _enrol(registry: Registry, signer: str, offers: list[ReferenceImage], by: str) -> Enrolment:
    if not offers:
        raise ParaphError(
            "The folder holds no images. Put the references directly in it, since subfolders are not read."
        )
    try:
        return enrol(registry.database, registry.verifier, registry.identifier, signer_id(signer), offers, by)
    except ParaphError:
        raise
    except OSError as error:
        raise ParaphError(f"{error.filename}: {error.strerror}. A CSV's paths start at its own folder.") from error
    except UnicodeEncodeError as error:
        raise ParaphError(f"This locale cannot spell the path {error.object!r}. Set PYTHONUTF8=1.") from error
    except Exception as error:  # one odd image must not stop the other signers
        raise ParaphError(f"Paraph failed with {type(error).__name__}: {error}. Please report it.") from error


def _outcome(signer: str, future: Future[Enrolment]) -> Outcome:
    try:
        return signer, future.result()
    except Unavailable:
        raise
    except ParaphError as error:
        return signer, error
