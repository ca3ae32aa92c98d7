"""Scoring a model against the truth that it never saw, in numbers and in words."""

from dataclasses import dataclass

import numpy as np

from pucore.formats.reading import count
from pucore.learners.scoring import f1
from pucore.playground.points import Points


@dataclass(frozen=True)
class Tally:
    """How the calls on the unlabeled points compare with the truth."""

    hidden: int
    found: int
    false_alarms: int
    f1: float

    @classmethod
    def of(cls, points: Points, called: np.ndarray) -> "Tally":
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
