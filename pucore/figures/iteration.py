"""A learner's steps on real genes, after Figures 2 to 5 of Chen et al. 2010."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pucore.analysis.rounds import Step, four_of, learned_rows, steps_of
from pucore.figures import style
from pucore.figures.gene_map import Boundaries, gene_map
from pucore.figures.panels import Layer, Paper, Picture, animation, at, dots, line, panels
from pucore.figures.style import as_text
from pucore.learners.base import PULearner
from pucore.tasks.ranking import Ranking

#: Of the genes far from any boundary, so many are drawn. More would make the player stutter.
_FAR_DRAWN, _NEAR = 1300, 150
_MOST_SYNTHETIC, _MOST_EARLIER = 150, 8
#: The margin holds at most so many genes that changed sides, and so many on each side of them.
_MOST_CHANGED, _BESIDE = 48, 12
#: Rings on more of one step's genes would hide them and the boundary.
_MOST_RINGED = 60


def _genes(rank: int, colour: str, symbol: str, size: int) -> Layer:
    return dots(rank, colour, symbol, size) | {"hoverinfo": "text"}


#: From back to front. The first number is the place in the legend.
_STYLES: dict[str, Layer] = {
    "Unlabeled": _genes(4, style.faint(style.UNLABELED, 0.7), style.UNLABELED_MARKER, 5),
    "Negative earlier": _genes(6, style.faint(style.NEGATIVE, 0.5), "circle-open", 5),
    "Chosen as negative": _genes(5, style.NEGATIVE, style.UNLABELED_MARKER, 6),
    "Ruled out": _genes(8, style.GUIDE, "x-open", 7),
    "Synthetic positive": dots(2, style.faint(style.SYNTHETIC, 0.7), style.SYNTHETIC_MARKER, 5),
    "Called positive": _genes(3, style.PREDICTED, style.UNLABELED_MARKER, 8),
    "Known gene": _genes(1, style.KNOWN, style.KNOWN_MARKER, 9),
    "Known, held back": _genes(1, style.KNOWN, f"{style.KNOWN_MARKER}-open", 9),
    "Changed sides": dots(7, style.BOUNDARY, "circle-open", 14),
    "Earlier boundaries": line(10, style.faint(style.BOUNDARY, 0.45), 1.2),
    "Boundary": line(9, style.BOUNDARY, 3),
    "Names": {"mode": "text", "textposition": "bottom center", "textfont": {"size": 11}}
    | {"showlegend": False, "hoverinfo": "skip", "cliponaxis": False},
}


class RoundsMap:
    """The genes stay put, while negatives are taken and the boundary follows.

    With `margin`, only the genes nearest to the boundaries are drawn, by name.
    """

    def __init__(self, ranking: Ranking, learner: PULearner, margin: bool = False) -> None:
        self.steps = steps_of(ranking, learner)
        self._trace, self._margin, task = learner.trace_, margin, ranking.task
        self._paper = Paper("Simulated" * task.dataset.manifest.simulated, to_scale=False)
        decisions = np.array([step.decision for step in self.steps if step.decision is not None])
        places, learned = gene_map(decisions), learned_rows(ranking)
        self._synthetic = self._trace.synthetic.mix(places[learned])
        self._synthetic = self._synthetic[:: 1 + len(self._synthetic) // _MOST_SYNTHETIC]
        sides, order = decisions > 0, np.argsort(-places[:, 0], kind="stable")
        self._changing = int((sides.any(axis=0) != sides.all(axis=0)).sum())
        if margin:
            self.rows = _in_margin(order, sides)
            self.places = gene_map(decisions[:, self.rows], named=True)
        else:
            self.rows = _in_map(order, sides, task.positive, learned)
            self.places = places[self.rows]
        self._total = len(task.dataset)
        self._known = task.positive[self.rows]
        self._held_back = self._known & ~np.isin(self.rows, learned[self._trace.positives])
        still_open = ranking.listed(None, include_known=False)
        self._ruled_out = ~np.isin(self.rows, still_open) & ~self._known
        self._names = np.array(list(map(as_text, task.dataset.genes["name"].array[self.rows])))
        boundaries = Boundaries(self.places)
        self._lines = {
            step: boundaries.around(step.decision[self.rows] > 0)
            for step in self.steps
            if step.decision is not None
        }

    @property
    def note(self) -> str:
        """How to read it."""
        drawn = (
            f"Of the genes far from it, a sample is drawn: {len(self.rows):,} of {self._total:,}."
        )
        if self._margin:
            most = min(self._changing, _MOST_CHANGED)
            drawn = f"Of the {self._changing:,} genes that changed sides, {most} are drawn."
            drawn *= most < self._changing
        return (
            "Genes stand in order, further right the more steps called them positive and the "
            "higher they scored. Each is on its true side of the boundary, which moves only where "
            f"one changes sides. {drawn if len(self.rows) < self._total else ''}"
        ).strip()

    def played(self, opening: str | None = None) -> dict[str, Any]:
        """It opens on the step of that name, or else on the answer."""
        names = [step.name for step in self.steps]
        start = names.index(opening) if opening in names else len(names) - 1
        pictures, labels = self._pictures(self.steps), [step.label for step in self.steps]
        if len(pictures) == 1:
            return panels(pictures, _STYLES, self._paper)
        return animation(pictures, _STYLES, labels, start, self._paper)

    def still(self) -> dict[str, Any]:
        return panels(self._pictures(four_of(self.steps, self._trace)), _STYLES, self._paper)

    def _pictures(self, steps: Sequence[Step]) -> list[Picture]:
        return [Picture(step.title, self._layers(step)) for step in steps]

    def _layers(self, step: Step) -> dict[str, Layer]:
        rows, left = self.rows, np.ones(len(self.rows), bool)
        nobody = np.zeros(self._total, bool)
        called = (nobody if step.decision is None else step.decision > 0)[rows]
        layers = {}
        for name, mask in {
            "Known, held back": self._held_back & (step is not self.steps[-1]),
            "Known gene": self._known,
            "Called positive": called & ~self._ruled_out,
            "Ruled out": called,
            "Chosen as negative": step.negative[rows],
            "Negative earlier": step.negative_earlier[rows],
            "Unlabeled": left,
        }.items():
            if (own := mask & left).any():
                layers[name] = at(self.places[own]) | {"text": self._names[own].tolist()}
                left = left & ~own
        before = self.steps[: self.steps.index(step)]
        earlier = [self._lines[one] for one in before if one in self._lines][-_MOST_EARLIER:]
        in_rounds = not self._margin and step is not self.steps[-1]
        crossed = self.places[(nobody if step.crossed is None else step.crossed)[rows]]
        marks = {
            "Synthetic positive": self._synthetic[: None if in_rounds else 0],
            "Changed sides": crossed[: None if len(crossed) <= _MOST_RINGED else 0],
            "Earlier boundaries": np.vstack([self.places[:0], *earlier]),
            "Boundary": self._lines.get(step, self.places[:0]),
        }
        layers |= {name: at(places) for name, places in marks.items() if len(places)}
        if self._margin:
            layers["Names"] = at(self.places - [0, 0.09]) | {"text": self._names.tolist()}
        return layers


def _in_map(
    order: np.ndarray, sides: np.ndarray, known: np.ndarray, learned: np.ndarray
) -> np.ndarray:
    """In a large genome, only the `learned` genes can be seen to become negatives."""
    near = int(sides.any(axis=0).sum()) + _NEAR
    far = order[near:][np.isin(order[near:], learned)]
    far = np.random.default_rng(0).permutation(far)[:_FAR_DRAWN]
    return np.unique(np.r_[order[:near], far, np.flatnonzero(known)])


def _in_margin(order: np.ndarray, sides: np.ndarray) -> np.ndarray:
    always, ever = int(sides.all(axis=0).sum()), int(sides.any(axis=0).sum())
    changed = order[always:ever]
    kept = np.linspace(0, len(changed) - 1, min(len(changed), _MOST_CHANGED)).astype(int)
    return np.r_[order[:always][-_BESIDE:], changed[kept], order[ever:][:_BESIDE]]
