"""Tell signer and kind from where an image lies: one small reader for each layout."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

from paraph.errors import ParaphError
from paraph.evaluation.kinds import KIND_WORDS, Kind

# A signer and a kind. An image that the layout knows and leaves out has no kind.
Label = tuple[str, Kind | None]


def label_images(root: Path, paths: Sequence[Path]) -> list[tuple[Path, str, Kind]]:
    """Label the images under `root`. None is dropped in silence: one that fits no layout is an error."""
    for read in PUBLIC_LAYOUTS:
        labels = [read(path.absolute()) for path in paths]
        if all(labels) or any(label and label[1] is Kind.SKILLED for label in labels):
            break
    else:
        labels = [_folder_per_signer(path.relative_to(root)) for path in paths]
    labelled = []
    for path, label in zip(paths, labels, strict=True):
        if label is None:
            raise ParaphError(
                f"Cannot tell whose signature {path} is, or of what kind. Lay the images out as "
                "SIGNER/genuine, SIGNER/skilled and SIGNER/simple, or list them in a CSV of path, signer and kind."
            )
        if label[1]:
            labelled.append((path, label[0], label[1]))
    return labelled


def _cedar(path: PurePath) -> Label | None:
    """full_org/original_12_3.png and full_forg/forgeries_12_3.png"""
    match = re.fullmatch(r"(original|forgeries)_(\d+)_\d+", path.stem)
    return match and _label("cedar", match[2], genuine=match[1] == "original")


def _bhsig260(path: PurePath) -> Label | None:
    """Bengali/012/B-S-12-G-03.tif and Hindi/012/H-S-12-F-03.tif"""
    match = re.fullmatch(r"([BH])-S-(\d+)-([GF])-\d+", path.stem)
    return match and _label("bengali" if match[1] == "B" else "hindi", match[2], genuine=match[3] == "G")


def _utsig(path: PurePath) -> Label | None:
    """Genuine/12/3.tif and Forgery/Skilled/12/3.tif

    Its authors count the Simple folder as skilled too. Opposite Hand was signed by the owner.
    """
    match = re.search(r"/(Genuine|Forgery/(?:Skilled|Simple|Opposite.?Hand))/(\d+)$", path.parent.as_posix())
    if not match:
        return None
    signer, kind = _label("utsig", match[2], genuine=match[1] == "Genuine")
    return signer, None if "Opposite" in match[1] else kind


def _sigcomp2009(path: PurePath) -> Label | None:
    """NFI-01603012.png and NISDCC-016_012_003_6g.png, in which 16 wrote the signature of 12"""
    nfi, nisdcc = r"(NFI)-(\d{3})\d\d(\d{3})", r"(NISDCC)-(\d{3})_(\d{3})_\d{3}_6g"
    match = re.fullmatch(nfi, path.stem) or re.fullmatch(nisdcc, path.stem)
    return match and _label(match[1].lower(), match[3], genuine=match[2] == match[3])


def _sigcomp2011(path: PurePath) -> Label | None:
    """Offline Genuine/012_03.png, Offline Forgeries/0119012_03.png, Reference(646)/012/ and Questioned(1287)/012/

    A forgery's name holds seven digits in a row: the forger's four and the signer's three.
    """
    if re.fullmatch(r"Offline (Genuine|Forgeries)", path.parent.name):
        match = re.fullmatch(r"(?:\d{4})?(\d{3})_\d+", path.stem)
    elif re.fullmatch(r"(Ref|Reference|Questioned) ?\(\d+\)", path.parent.parent.name):
        match = re.fullmatch(r"(\d+)", path.parent.name)
    else:
        return None
    script = next((part.lower() for part in reversed(path.parts) if part in ("Chinese", "Dutch")), "sigcomp2011")
    return match and _label(script, match[1], genuine=not re.search(r"\d{7}", path.stem))


def _folder_per_signer(relative: PurePath) -> Label | None:
    """ada/1.png, ada/skilled/1.png, skilled/ada/1.png, ada_forg/1.png or ada/forged-1.png"""
    folders = [re.sub(r"[_ -]+", " ", part).casefold() for part in relative.parent.parts]
    kinds = [KIND_WORDS[folder] for folder in folders if folder in KIND_WORDS]
    signers = [part for part, folder in zip(relative.parent.parts, folders, strict=True) if folder not in KIND_WORDS]
    if len(signers) != 1:
        return None
    signer = signers[0]
    if marked := re.fullmatch(r"(.+)[_-](forg|forged|forgery|forgeries|genuine)", signer, re.IGNORECASE):
        signer, kinds = marked[1], [KIND_WORDS[marked[2].lower()], *kinds]
    if kinds:
        return signer, kinds[-1]
    words = re.findall(r"[^\W\d_]+", relative.stem.casefold().replace(signer.casefold(), " "))
    named = {KIND_WORDS[word] for word in words if word in KIND_WORDS}
    return signer, next((kind for kind in (Kind.SIMPLE, Kind.SKILLED) if kind in named), Kind.GENUINE)


def _label(corpus: str, number: str, *, genuine: bool) -> Label:
    return f"{corpus}-{int(number):03}", Kind.GENUINE if genuine else Kind.SKILLED


PUBLIC_LAYOUTS: tuple[Callable[[PurePath], Label | None], ...] = (_cedar, _bhsig260, _utsig, _sigcomp2009, _sigcomp2011)
