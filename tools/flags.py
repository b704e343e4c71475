"""Do forgeries pass more often when a signature is cut, small or blurred? That is what earns a quality flag its place.

python tools/flags.py CORPUS...

Takes the last fifth of each corpus's signers, which `paraph train` holds out. Prints the percentages whose score would
be accepted and rejected if there were no flags, with the fault in the questioned signature and in both sides.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from PIL import Image, ImageFilter, ImageOps

import paraph
from paraph.evaluation.corpus import read_corpus
from paraph.ink.find import find_ink
from paraph.judgement import describe

REFERENCES, QUESTIONED, MAX_SIGNERS = 5, 4, 10


def shrunk(diagonal):
    def shrink(image):
        small = image.resize(
            np.rint(np.multiply(image.size, diagonal / np.hypot(*image.size))).astype(int).tolist(), Image.BOX
        )
        return ImageOps.expand(ImageOps.autocontrast(small), 10, 255)

    return shrink


FAULTS = {
    "none": lambda image: ImageOps.expand(image, 10, 255),
    "a sixth cut off": lambda image: image.crop((0, 0, image.width * 5 // 6, image.height)),
    "a third cut off": lambda image: image.crop((0, 0, image.width * 2 // 3, image.height)),
    "160 pixels": shrunk(160),
    "110 pixels": shrunk(110),
    "75 pixels": shrunk(75),
    "blurred": lambda image: ImageOps.expand(image, 20, 255).filter(
        ImageFilter.GaussianBlur(float(np.hypot(*image.size)) / 170)
    ),
}


def signers_of(corpus):
    paths = defaultdict(lambda: defaultdict(list))
    for sample in read_corpus(corpus):
        paths[sample.signer][sample.kind].append(sample.path)
    held_out = [paths[name] for name in sorted(paths)[-len(paths) // 5 :] if paths[name]["skilled"]]
    for kinds in held_out[:MAX_SIGNERS]:
        chosen = kinds["genuine"][: REFERENCES + QUESTIONED], kinds["skilled"][: 2 * QUESTIONED]
        yield [[Image.fromarray(~find_ink(path).pixels) for path in each] for each in chosen]


def templates(verifier, images, fault):
    for image in images:
        try:
            yield describe(verifier.model, find_ink(fault(image)))
        except paraph.UnusableImage:
            continue


def main(corpora):
    verifier = paraph.Verifier()
    signers = [signer for corpus in corpora for signer in signers_of(corpus)]
    reject_below, accept_from = verifier.model.calibration.level(REFERENCES).thresholds(verifier.policy)
    sound = [verifier.enroll(list(templates(verifier, genuine[:REFERENCES], FAULTS["none"]))) for genuine, _ in signers]
    print("fault, in: forged accepted, genuine accepted, genuine rejected")
    for name, fault in FAULTS.items():
        scores = defaultdict(list)
        for (genuine, forged), profile in zip(signers, sound, strict=True):
            alike = list(templates(verifier, genuine[:REFERENCES], fault))
            profiles = {"questioned": profile} | ({"both": verifier.enroll(alike)} if alike else {})
            for kind, images in ("genuine", genuine[REFERENCES:]), ("forged", forged):
                for template in templates(verifier, images, fault):
                    for side, each in profiles.items():
                        scores[side, kind].append(verifier.verify(template, each).score)
        for side in "questioned", "both":
            genuine, forged = np.array(scores[side, "genuine"]), np.array(scores[side, "forged"])
            shares = forged >= accept_from, genuine >= accept_from, genuine < reject_below
            print(f"{name}, {side}:", ", ".join(f"{each.mean():.1%}" for each in shares), f"({len(forged)} forgeries)")


if __name__ == "__main__":
    main([Path(each) for each in sys.argv[1:]])
