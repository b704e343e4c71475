"""Labelled signatures on disk."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from paraph import images
from paraph.errors import ParaphError
from paraph.evaluation.kinds import KIND_WORDS, Kind
from paraph.evaluation.layouts import label_images
from paraph.images.folders import is_hidden
from paraph.names import clean_name
from paraph.tables import named_file, read_rows

__all__ = ["Kind", "Sample", "genuine_by_signer", "read_corpora", "read_corpus"]

MANIFEST = "manifest.csv"


@dataclass(frozen=True)
class Sample:
    """Signers with the same `name` write the same words, so they are no random forgery of each other."""

    path: Path
    signer: str
    kind: Kind
    name: str


def read_corpus(source: str | os.PathLike[str]) -> list[Sample]:
    """Read a manifest, or a folder in any known layout. A folder's own manifest.csv comes first."""
    source = Path(source)
    if (source / MANIFEST).is_file():
        source /= MANIFEST
    if not source.exists():
        raise ParaphError(f"There is no {source}. Give a manifest, or a folder of labelled signatures.")
    if source.is_dir():
        labelled = label_images(source, _images_under(source))
        samples = [Sample(path, clean_name(signer), kind, clean_name(signer)) for path, signer, kind in labelled]
    elif source.suffix.lower() in images.SUFFIXES:
        raise ParaphError(f"{source} is one image. Give a manifest, or a folder with a subfolder for each signer.")
    else:
        samples = list(dict.fromkeys(_read_manifest(source)))
    if not samples:
        raise ParaphError(f"{source} holds no images. Give a manifest, or a folder with a subfolder for each signer.")
    return samples


def read_corpora(sources: Sequence[Path]) -> list[Sample]:
    """Read several manifests or folders as one corpus."""
    samples: list[Sample] = []
    homes: dict[str, Path] = {}
    for source in dict.fromkeys(sources):
        for sample in read_corpus(source):
            if (home := homes.setdefault(sample.signer, source)) != source:
                raise ParaphError(
                    f"Both {home} and {source} have a signer {sample.signer!r}. "
                    "Rename one of them or, if they are the same person, list all the images in one manifest."
                )
            samples.append(sample)
    return samples


def genuine_by_signer(samples: Iterable[Sample]) -> list[list[Sample]]:
    genuine = defaultdict(list)
    for sample in samples:
        if sample.kind is Kind.GENUINE:
            genuine[sample.signer].append(sample)
    return list(genuine.values())


def _read_manifest(manifest: Path) -> Iterator[Sample]:
    spellings: dict[str, str] = {}
    for row in read_rows(manifest, ["path", "signer", "kind"]):
        where = f"{manifest}, line {row.line}"
        if empty := [column for column in ("path", "signer", "kind") if not row.cells.get(column)]:
            raise ParaphError(f"{where}: the {empty[0]} is empty. Fill it in, or delete the row.")
        signer, word = clean_name(row.cells["signer"]), row.cells["kind"]
        if (kind := KIND_WORDS.get(word.casefold())) is None:
            raise ParaphError(f"{where}: {word!r} is no kind of signature. Use genuine, skilled or simple.")
        if (first := spellings.setdefault(signer.casefold(), signer)) != signer:
            raise ParaphError(f"{where}: is {signer!r} the signer {first!r}? Spell them alike, or further apart.")
        path = named_file(manifest, row.cells["path"])
        if not path.is_file():
            raise ParaphError(f"{where}: there is no file {path}. Paths start from the manifest's folder.")
        yield Sample(path, signer, kind, clean_name(row.cells.get("name", "")) or signer)


def _images_under(folder: Path, parents: tuple[Path, ...] = ()) -> list[Path]:
    """Follow links to folders, but not in circles, and skip what archivers and file managers leave behind."""
    if (real := folder.resolve()) in parents:
        return []
    found = []
    for path in sorted(folder.iterdir()):
        if is_hidden(path):
            continue
        if path.is_dir():
            found += _images_under(path, (*parents, real))
        elif path.suffix.lower() in images.SUFFIXES:
            found.append(path)
    return found
