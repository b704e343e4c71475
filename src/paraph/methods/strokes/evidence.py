"""Measure a signature, and gather the evidence that the fusion weighs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from paraph.inference import Network
from paraph.ink.signature import Ink
from paraph.methods import Features
from paraph.methods.strokes import matching
from paraph.methods.strokes.canvas import canvas_of
from paraph.methods.strokes.cells import SALIENCE_SCALE, inkiest_cells
from paraph.methods.strokes.line_quality import Whitening, line_histograms, mean_bend, quarter_turns
from paraph.methods.strokes.outline import trace_outline

# Turned ink is worth a second look if its line quality is at least this alike, and leads by this much.
TURNED_LINE, TURNED_LEAD = 0.3, 0.05
# As logs of ratios. The change is capped, since honest signers change pens too.
USUAL_PEN_SPREAD, MOST_PEN_CHANGE, OTHER_RESOLUTION = 0.05, 0.25, (0.25, 0.4)


class Evidence(NamedTuple):
    """What one comparison found.

    `likeness` holds three values. Shape: the questioned cells, matched in the references. Habits: the
    references' steadiest cells, matched in the questioned signature. Line: its line quality.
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
    network: Network
    whitening: Whitening

    def describe(self, ink: Ink) -> Features:
        canvas = canvas_of(ink)
        cells, amounts = inkiest_cells(canvas)
        outputs = self.network(canvas[None, None])[0][cells]
        descriptors = outputs[:, :-1] / np.linalg.norm(outputs[:, :-1], axis=1, keepdims=True)
        weights = amounts / (1 + np.exp(-outputs[:, -1] / SALIENCE_SCALE))
        outline = trace_outline(ink)
        line = line_histograms(outline)
        return {
            "cells": cells.astype(np.int16),
            "descriptors": np.rint(matching.DESCRIPTOR_SCALE * descriptors).astype(np.int8),
            "weights": weights / (weights.sum() + 1e-9),
            "line": line,
            "intricacy": np.log([1 + len(outline.points) * mean_bend(line)]),
            "sizes": np.log(np.array([ink.pen, ink.pose.radius]) * ink.scale),
        }

    def enroll(self, references: Sequence[Features]) -> Features:
        count = len(references)
        rows = np.stack([matching.offered(each) for each in references])
        weights = np.stack([each["weights"] for each in references])
        line = self.whitening(np.stack([each["line"] for each in references])).mean(axis=0)
        habits, own = weights, np.zeros(3)
        if count > 1:
            matches = matching.among_references(references, rows)
            steadiness = matches.mean(axis=1)
            habits = matching.habit_weights(weights, steadiness)
            shape = np.vdot(matching.over_references(matches.swapaxes(0, 1)), weights) / count
            own = np.array([shape, np.vdot(habits, steadiness), (count * line @ line - 1) / (count - 1)])
        intricacy = np.mean([each["intricacy"] for each in references], axis=0)
        sizes = np.stack([each["sizes"] for each in references])
        pen = np.append(sizes.mean(axis=0), sizes[:, 0].std() if count > 1 else USUAL_PEN_SPREAD)
        return {"rows": rows, "habits": habits, "line": line, "own": own, "intricacy": intricacy, "pen": pen}

    def evidence(self, questioned: Features, enrolled: Features) -> Evidence:
        forward, backward = matching.best_matches(matching.asking(questioned), enrolled["rows"])
        shape = matching.over_references(forward) @ questioned["weights"]
        line = self.whitening(questioned["line"][quarter_turns()]) @ enrolled["line"]
        likeness = np.array([shape, np.vdot(backward, enrolled["habits"]), line[0]])
        turns = int(line.argmax()) if line.max() > max(TURNED_LINE, line[0] + TURNED_LEAD) else 0
        pen_change = _pen_change(questioned["sizes"], enrolled["pen"])
        return Evidence(likeness, enrolled["own"], enrolled["intricacy"][0], pen_change, len(forward), turns)


def _pen_change(sizes: np.ndarray, usual: np.ndarray) -> float:
    """Slow, careful drawing leaves a wider line. At another resolution, widths say nothing."""
    pen, radius = (sizes - usual[:2]).tolist()
    return min(max(pen - usual[2], 0), MOST_PEN_CHANGE) * float(np.interp(abs(radius), OTHER_RESOLUTION, (1, 0)))
