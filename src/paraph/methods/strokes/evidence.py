"""Measure a signature, and gather the evidence that the fusion weighs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from paraph.inference import Network
from paraph.ink.signature import Ink
from paraph.methods import Features
from paraph.methods.strokes.anchors import survey
from paraph.methods.strokes.canvas import canvas_of
from paraph.methods.strokes.gist import Wordings, thumbnail_of
from paraph.methods.strokes.line_quality import Whitening, line_histograms, mean_bend
from paraph.methods.strokes.matching import Gallery, Spots
from paraph.methods.strokes.orientation import likely_tilt, likely_turns
from paraph.methods.strokes.outline import trace_outline

Part = TypeVar("Part", Spots, Gallery, Wordings)

# Two networks see the signature: one as the cells of a picture, one as anchors along its outline.
CELLS, ANCHORS = VIEWS = "cells", "anchors"
GIST = "gist"  # a third only asks whether the same thing is written
# As logs of ratios. The change is capped, since honest signers change pens too.
USUAL_PEN_SPREAD, MOST_PEN_CHANGE, OTHER_RESOLUTION = 0.05, 0.25, (0.25, 0.4)


class Evidence(NamedTuple):
    """What one comparison found.

    `likeness` holds three values: of the cells, of the anchors, and of the line quality.
    `own` is what each comes to among the references themselves, or 0 for a single one.
    `gist` is how far the two look like the same writing, which a forgery does too.
    """

    likeness: np.ndarray
    own: np.ndarray
    gist: float
    intricacy: float  # the log of how much the references' outlines bend in all
    pen_change: float  # how far the log of the strokes' width lies above the references' spread
    references: int


@dataclass(frozen=True, eq=False)
class Examiner:
    networks: Mapping[str, Network]
    whitening: Whitening

    def describe(self, ink: Ink) -> Features:
        outline = trace_outline(ink)
        line = line_histograms(outline)
        features = {
            "line": line,
            "distinctness": np.atleast_1d(self.whitening.length(line)),
            "intricacy": np.log([1 + len(outline.points) * mean_bend(line)]),
            "aspect": np.atleast_1d(ink.pose.aspect),
            "sizes": np.log(np.array([ink.pen, ink.pose.radius]) * ink.scale),
        }
        for view, seen in (CELLS, canvas_of(ink)[None]), (ANCHORS, survey(outline)), (GIST, thumbnail_of(ink)[None]):
            features |= _stored(Spots.of(self.networks[view](seen[None])[0]), view)
        return features

    def enroll(self, references: Sequence[Features]) -> Features:
        count = len(references)
        line = np.mean([(each["line"] - self.whitening.mean) / each["distinctness"] for each in references], axis=0)
        probe = self.whitening.probe(line)
        sizes = np.stack([each["sizes"] for each in references])
        enrolled = {
            "line": probe,
            "line/own": np.atleast_1d((count * line @ probe - 1) / (count - 1) if count > 1 else 0),
            "intricacy": np.mean([each["intricacy"] for each in references], axis=0),
            "pen": np.append(sizes.mean(axis=0), sizes[:, 0].std() if count > 1 else USUAL_PEN_SPREAD),
        }
        for view in VIEWS:
            enrolled |= _stored(Gallery.of([part(Spots, each, view) for each in references]), view)
        return enrolled | _stored(Wordings.of([part(Spots, each, GIST) for each in references]), GIST)

    def evidence(self, questioned: Features, enrolled: Features) -> Evidence:
        galleries = {view: part(Gallery, enrolled, view) for view in VIEWS}
        local = [gallery.likeness(part(Spots, questioned, view)) for view, gallery in galleries.items()]
        return Evidence(
            likeness=np.array([*local, self._line_likeness(questioned, enrolled, slice(None))]),
            own=np.concatenate([*(gallery.own for gallery in galleries.values()), enrolled["line/own"]]),
            gist=part(Wordings, enrolled, GIST).likeness(part(Spots, questioned, GIST)),
            intricacy=enrolled["intricacy"][0],
            pen_change=_pen_change(questioned["sizes"], enrolled["pen"]),
            references=len(galleries[CELLS].rows),
        )

    def orientation(self, questioned: Features, enrolled: Features) -> tuple[int, float]:
        """The quarter turns, and the tilt, that would likely suit the questioned ink better."""
        # The upright length serves the turned histograms too, which only have to raise a suspicion.
        likenesses = partial(self._line_likeness, questioned, enrolled)
        return likely_turns(likenesses), likely_tilt(likenesses, questioned["aspect"][0])

    def _line_likeness(self, questioned: Features, enrolled: Features, order: np.ndarray | slice) -> np.ndarray:
        return (questioned["line"][order] - self.whitening.mean) @ enrolled["line"] / questioned["distinctness"][0]


def part(kind: type[Part], features: Features, view: str) -> Part:
    return kind._make(features[f"{view}/{name}"] for name in kind._fields)


def _stored(arrays: Spots | Gallery | Wordings, view: str) -> Features:
    return {f"{view}/{name}": value for name, value in arrays._asdict().items()}


def _pen_change(sizes: np.ndarray, usual: np.ndarray) -> float:
    """Slow, careful drawing leaves a wider line. At another resolution, widths say nothing."""
    pen, radius = (sizes - usual[:2]).tolist()
    return min(max(pen - usual[2], 0), MOST_PEN_CHANGE) * float(np.interp(abs(radius), OTHER_RESOLUTION, (1, 0)))
