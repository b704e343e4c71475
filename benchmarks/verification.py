"""The three methods on crops of every size, with 1 to 50 references, and the cold start."""

import subprocess
import sys
from functools import partial

from PIL import Image, ImageOps

import paraph
from benchmarks.harness import measure, measure_command
from paraph.method_names import MethodName
from paraph.synthesis import Hand

CROPS = {
    "thumbnail, 200 x 80": (200, 80),
    "300 dpi crop, 700 x 280": (700, 280),
    "600 dpi crop, 1400 x 560": (1400, 560),
}


def run(scratch):
    hand, folder = Hand(901), scratch / "references"
    folder.mkdir()
    for index in range(5):
        hand.genuine(index).save(folder / f"{index}.png")
    files, questioned = {}, hand.genuine(99)
    for name, size in CROPS.items():
        files[name] = scratch / f"{size[0]}.png"
        ImageOps.pad(questioned, size, color=questioned.getpixel((0, 0))).save(files[name])
    usual = scratch / "700.png"

    for method in MethodName:
        verifier = paraph.Verifier(method)
        references = [verifier.extract(hand.genuine(index)) for index in range(50)]
        profile, template = verifier.enroll(references[:5]), verifier.extract(usual)
        for name, path in files.items():
            verify = partial(verifier.verify, path, profile)
            measure(f"{method}: verify a {name}", verify, floor=partial(_decode, path), repeats=40)
        measure(f"{method}: extract", partial(verifier.extract, usual), floor=partial(_decode, usual), repeats=40)
        for count in 1, 5, 50:
            enrol = partial(verifier.enroll, references[:count])
            measure(f"{method}: enrol {count} templates", enrol)
            measure(f"{method}: template to decision, {count} references", partial(verifier.verify, template, enrol()))
        measure_command(f"{method}: cold paraph verify", "verify", usual, "-r", folder, "--method", method, repeats=9)

    measure_command("paraph --help", "--help", repeats=9)
    importing = partial(subprocess.run, [sys.executable, "-c", "import paraph"], check=True)
    measure("import paraph", importing, children_only=True)


def _decode(path):
    with Image.open(path) as image:
        image.load()
