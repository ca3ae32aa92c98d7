"""Simulating points and their labels, and scoring a model against the truth that it never saw."""

from dataclasses import dataclass, replace

import numpy as np

from pucore.learners.contamination import contamination
from pucore.learners.validation import f1
from pucore.playground.setup import MOST_POINTS, Setup
from pucore.playground.shapes import EXTENT, SHAPES
from pucore.wording import count

ONE_POSITIVE_IN = 4
#: Blurs the edge of biased labelling, in the picture's units.
_BIAS_BLUR = 0.1


@dataclass(frozen=True, eq=False)
class Points:
    """`truth` marks the real positives. Learners see only `xy` and `labelled`."""

    xy: np.ndarray
    truth: np.ndarray
    labelled: np.ndarray

    def __len__(self) -> int:
        return len(self.xy)

    @property
    def hidden(self) -> np.ndarray:
        return self.truth & ~self.labelled

    def contamination(self, negatives: np.ndarray) -> float:
        """The share of the hidden positives that are among these rows; NaN if none is hidden."""
        return contamination(np.isin(np.arange(len(self)), negatives), self.hidden)


def simulate(setup: Setup, batch: int = 0) -> Points:
    """The setup's points. Another `batch` gives fresh ones from the same source.

    Every random number is drawn whatever the settings, so more points, noise or labels add to the
    picture rather than reshuffle it.
    """
    rng, shape = np.random.default_rng([setup.seed, batch]), SHAPES[setup.shape]
    jitter, luck = rng.normal(size=(MOST_POINTS, 2)), rng.normal(size=MOST_POINTS)
    truth = np.arange(MOST_POINTS) % ONE_POSITIVE_IN == 0
    xy = np.where(
        truth[:, None], shape.positive(rng, MOST_POINTS), shape.negative(rng, MOST_POINTS)
    )
    xy = inside(xy + setup.noise * jitter)[: setup.size]
    truth, luck = truth[: setup.size], luck[: setup.size]

    appeal = luck if setup.labelling == "random" else xy[:, 0] + _BIAS_BLUR * luck
    positives = np.flatnonzero(truth)
    count = max(2, round(len(positives) * setup.labelled / 100))
    chosen = set(positives[np.argsort(-appeal[positives])[:count]].tolist())
    if batch == 0:
        chosen = (chosen | setup.label) - setup.unlabel
    return Points(xy, truth, np.isin(np.arange(setup.size), list(chosen)))


def inside(xy: np.ndarray) -> np.ndarray:
    """Points beyond the picture's edge are mirrored back, so that none is fitted unseen."""
    edge = EXTENT - 0.06
    return (2 * xy.clip(-edge, edge) - xy).clip(-edge, edge)


def relabelled(setup: Setup, rows: list[int], to: bool | None) -> Setup:
    """The setup with these points labelled, unlabeled or, if `to` is None, switched over."""
    labelled = simulate(setup).labelled
    rows = [row for row in rows if 0 <= row < setup.size]
    labelled[rows] = ~labelled[rows] if to is None else to
    untouched = simulate(replace(setup, label=frozenset(), unlabel=frozenset())).labelled
    return replace(
        setup,
        label=frozenset(np.flatnonzero(labelled & ~untouched).tolist()),
        unlabel=frozenset(np.flatnonzero(untouched & ~labelled).tolist()),
    )


@dataclass(frozen=True)
class Calls:
    """How the calls on the unlabeled points compare with the truth."""

    hidden: int
    found: int
    false_alarms: int
    f1: float

    @classmethod
    def of(cls, points: Points, called: np.ndarray) -> "Calls":
        hidden, called = points.hidden, called & ~points.labelled
        right, wrong = called & hidden, called & ~hidden
        return cls(int(hidden.sum()), int(right.sum()), int(wrong.sum()), f1(hidden, called))

    @property
    def headline(self) -> str:
        return f"true F1 {self.f1:.2f}" if self.hidden else "true F1 undefined"

    def __str__(self) -> str:
        alarms = count(self.false_alarms, "false alarm")
        if not self.hidden:
            return f"has no hidden positive to find, and raises {alarms}"
        hidden = count(self.hidden, "hidden positive")
        return f"finds {self.found} of the {hidden}, with {alarms} ({self.headline})"
