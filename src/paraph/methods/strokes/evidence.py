"""Measure a signature, and gather the evidence that the fusion weighs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from paraph.inference import Network
from paraph.ink.signature import Ink
from paraph.methods import Features
from paraph.methods.strokes.anchors import survey
from paraph.methods.strokes.canvas import canvas_of
from paraph.methods.strokes.line_quality import Whitening, line_histograms, mean_bend, quarter_turns
from paraph.methods.strokes.matching import Gallery, Spots
from paraph.methods.strokes.outline import trace_outline

Part = TypeVar("Part", Spots, Gallery)

# Two networks see the signature: one as the cells of a picture, one as anchors along its outline.
CELLS, ANCHORS = VIEWS = "cells", "anchors"
# Turned ink is worth a second look if its line quality is at least this alike, and leads by this much.
TURNED_LINE, TURNED_LEAD = 0.2, 0.05
# As logs of ratios. The change is capped, since honest signers change pens too.
USUAL_PEN_SPREAD, MOST_PEN_CHANGE, OTHER_RESOLUTION = 0.05, 0.25, (0.25, 0.4)


class Evidence(NamedTuple):
    """What one comparison found.

    `likeness` holds three values: of the cells, of the anchors, and of the line quality.
    `own` is what each comes to among the references themselves, or 0 for a single one.
    """

    likeness: np.ndarray
    own: np.ndarray
    intricacy: float  # the log of how much the references' outlines bend in all
    pen_change: float  # how far the log of the strokes' width lies above the references' spread
    references: int
    turns: int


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
            "sizes": np.log(np.array([ink.pen, ink.pose.radius]) * ink.scale),
        }
        for view, seen in (CELLS, canvas_of(ink)[None]), (ANCHORS, survey(outline)):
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
        return enrolled

    def evidence(self, questioned: Features, enrolled: Features) -> Evidence:
        galleries = {view: part(Gallery, enrolled, view) for view in VIEWS}
        local = [gallery.likeness(part(Spots, questioned, view)) for view, gallery in galleries.items()]
        each_way = questioned["line"][quarter_turns()] - self.whitening.mean
        # The upright length serves the turned histograms too, which only have to raise a suspicion.
        line = each_way @ enrolled["line"] / questioned["distinctness"]
        return Evidence(
            likeness=np.array([*local, line[0]]),
            own=np.concatenate([*(gallery.own for gallery in galleries.values()), enrolled["line/own"]]),
            intricacy=enrolled["intricacy"][0],
            pen_change=_pen_change(questioned["sizes"], enrolled["pen"]),
            references=len(galleries[CELLS].rows),
            turns=int(line.argmax()) if line.max() > max(TURNED_LINE, line[0] + TURNED_LEAD) else 0,
        )


def part(kind: type[Part], features: Features, view: str) -> Part:
    return kind._make(features[f"{view}/{name}"] for name in kind._fields)


def _stored(arrays: Spots | Gallery, view: str) -> Features:
    return {f"{view}/{name}": value for name, value in arrays._asdict().items()}


def _pen_change(sizes: np.ndarray, usual: np.ndarray) -> float:
    """Slow, careful drawing leaves a wider line. At another resolution, widths say nothing."""
    pen, radius = (sizes - usual[:2]).tolist()
    return min(max(pen - usual[2], 0), MOST_PEN_CHANGE) * float(np.interp(abs(radius), OTHER_RESOLUTION, (1, 0)))
