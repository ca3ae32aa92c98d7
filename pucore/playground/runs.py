"""Fitting a learner to the points."""

from dataclasses import dataclass
from inspect import signature

from pucore.cache.decorator import cached
from pucore.errors import InputError
from pucore.learners.base import PULearner
from pucore.learners.spe_rne import SpeRne
from pucore.playground.points import Calls, Points, simulate
from pucore.playground.setup import LEARNERS, Setup

_OF_LEARNERS = ("kernel", "gamma", "enlarge", "k", "m", "stop_ratio")
#: Fixed rather than searched, so that moving a control changes one thing.
_FINAL_ERROR_COST = 10.0
#: The error cost of SPE-RNE's linear rounds, shared out over the positives. In a plane a narrow
#: margin is pinned by the first negatives, and the boundary would never be seen to move.
_LINEAR_ERROR_BUDGET = 2.0


@dataclass(frozen=True, eq=False)
class Run:
    points: Points
    learner: PULearner

    @property
    def tally(self) -> Calls:
        return Calls.of(self.points, self.learner.decision_function(self.points.xy) > 0)


def run(setup: Setup, method: str = "spe-rne") -> Run:
    """One of `LEARNERS` on the setup's points, with those of its settings that the method has."""
    points = simulate(setup)
    if points.labelled.sum() < 2 or (~points.labelled).sum() < 10:
        raise InputError(
            "Learning needs two labelled points and ten unlabeled ones. Click or circle some "
            "points to change their labels."
        )
    learner = LEARNERS[method]
    return _fitted(learner, _settings(setup, learner, points), points)


@cached(keep=128)
def _fitted(learner: type[PULearner], settings: dict[str, object], points: Points) -> Run:
    return Run(points, learner(**settings).fit(points.xy, points.labelled))


def _settings(setup: Setup, learner: type[PULearner], points: Points) -> dict[str, object]:
    offered = {name: getattr(setup, name) for name in _OF_LEARNERS}
    offered |= {"random_state": setup.seed, "round_gamma": setup.gamma}
    if learner is SpeRne:
        offered["C"] = _FINAL_ERROR_COST
    if setup.kernel == "linear":
        offered["round_C"] = _LINEAR_ERROR_BUDGET / (points.labelled.sum() * (1 + setup.enlarge))
    taken = signature(learner).parameters
    return {name: value for name, value in offered.items() if name in taken}
