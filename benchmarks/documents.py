"""Whole pages, photos and long documents, and files that are refused."""

import io
import subprocess
import sys

import pypdfium2 as pdfium
from PIL import Image

import paraph
from benchmarks.harness import measure, measure_command
from paraph.images import MAX_BYTES
from paraph.images.limits import MAX_PAGES
from paraph.synthesis import Hand, documents
from tests.images.files import deflated, pdf
from tests.locate.documents import cheque, contract, photograph, signature


def run(scratch):
    _refusals(scratch)  # first, while this process is still small
    verifier, reference = paraph.Verifier(), scratch / "reference.png"
    Hand(0).genuine(1).save(reference)
    profile = verifier.enroll(reference)
    for name, path in _pages(scratch).items():
        paraph.locate(path)
        floor = lambda path=path: Image.open(path).load()  # noqa: E731
        measure(f"Locate: {name}", lambda path=path: _located(path), floor=floor, repeats=7)
        measure(f"Verify: {name}", lambda path=path: verifier.verify(path, profile), floor=floor, repeats=7)
        measure_command(f"paraph locate: {name}", "locate", path, repeats=3)

    long = _long_pdf(scratch)
    measure("Locate: 200-page scanned PDF", lambda: _located(long), floor=lambda: _decode_pdf(long), repeats=1)
    measure("Verify: its last page", lambda: verifier.verify(long, profile, page=200), repeats=7)
    measure_command("paraph verify: 200-page scanned PDF", "verify", long, "--reference", reference, repeats=1)


def _located(path):
    if len(paraph.locate(path)) != 1:
        raise RuntimeError(f"{path.name} has one signature")


def _pages(scratch):
    page, _ = contract(signature(0))
    _bitonal(page).save(scratch / "page.tif", compression="group4")
    page.save(scratch / "page.png")
    cheque(signature(0))[0].save(scratch / "cheque.jpg")
    documents.cheque([signature(0)], seed=1, bitonal=True).save(scratch / "cheque.tif", compression="group4")
    photograph(page).save(scratch / "photo.jpg", quality=90)
    page.resize((2 * page.width, 2 * page.height), Image.Resampling.BILINEAR).save(scratch / "fine.jpg")
    return {
        "A4 at 300 dpi, Group 4": scratch / "page.tif",
        "A4 at 300 dpi, grey PNG": scratch / "page.png",
        "cheque at 300 dpi, colour JPEG": scratch / "cheque.jpg",
        "cheque at 200 dpi, Group 4": scratch / "cheque.tif",
        "12-megapixel photo": scratch / "photo.jpg",
        "A4 at 600 dpi, grey JPEG": scratch / "fine.jpg",
    }


def _bitonal(page):
    return page.convert("1", dither=Image.Dither.NONE)


def _long_pdf(scratch):
    with pdfium.PdfDocument.new() as long:
        for inks, copies in ([], 199), ([signature(0)], 1):
            _bitonal(contract(*inks)[0]).save(single := io.BytesIO(), "PDF", resolution=300)
            for _ in range(copies):
                with pdfium.PdfDocument(single.getvalue()) as page:
                    long.import_pages(page)
        long.save(scratch / "long.pdf")
    return scratch / "long.pdf"


def _decode_pdf(path):
    with pdfium.PdfDocument(path) as document:
        for page in document:
            next(page.get_objects()).get_bitmap()
            page.close()


def _refusals(scratch):
    bomb = "from PIL import Image; Image.new('1', (30_000, 30_000), 1).save('pixels.png')"
    subprocess.run([sys.executable, "-c", bomb], cwd=scratch, check=True)  # its 900 MB must not count here
    (scratch / "pages.pdf").write_bytes(pdf(pages=20 * MAX_PAGES))
    with (scratch / "bytes.tif").open("wb") as file:
        file.truncate(8 * MAX_BYTES)
    paths = deflated("/Subtype/Form", "0 0 m 9 9 l S\n" * 2_000_000)
    (scratch / "paths.pdf").write_bytes(pdf("/F Do", page="/Resources<</XObject<</F 5 0 R>>>>", objects=[paths]))
    for name, file in {
        "900 megapixels": "pixels.png",
        "10,000 pages": "pages.pdf",
        "2 GB": "bytes.tif",
        "6 million drawing instructions": "paths.pdf",
    }.items():
        measure(f"Refuse: {name}", lambda file=file: _refused(scratch / file))
        measure(
            f"paraph locate refuses {name}",
            lambda file=file: _refused_cold(scratch / file),
            children_only=True,
            repeats=3,
        )


def _refused(path):
    try:
        paraph.locate(path)
    except paraph.UnusableImage:
        return
    raise RuntimeError(f"{path.name} was read")


def _refused_cold(path):
    if subprocess.run([sys.executable, "-m", "paraph", "locate", path], capture_output=True).returncode != 2:
        raise RuntimeError(f"{path.name} was read")
