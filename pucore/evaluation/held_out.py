"""How far to trust one ranking: its held-out test, in figures and in a biologist's words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from pucore.cache.decorator import cached
from pucore.errors import InputError
from pucore.evaluation.contenders import Contender
from pucore.evaluation.metrics import Metrics
from pucore.evaluation.protocols import FOLDS, Protocol, cross_validation, draw_folds, leave_one_out
from pucore.evaluation.run import evaluate
from pucore.learners.validation import average_precision
from pucore.methods.run import method_scores
from pucore.regulation.links import regulator_labels, withheld_targets
from pucore.sources.positions import operon_numbers
from pucore.tasks.gene_lists import MODULE
from pucore.tasks.method import Settings
from pucore.tasks.popularity import beside_popular, popularity
from pucore.tasks.ranking import Ranking
from pucore.tasks.task import Task
from pucore.wording import count

_FEWEST_TO_JUDGE = 3
_CHOSEN_ALIKE = "A module's genes were chosen for being alike, which flatters this test."


@dataclass(frozen=True, eq=False, repr=False)
class HeldOut(Metrics):
    """Pooled held-out scores of the genes in `rows`, and how they were held out, in words."""

    rows: np.ndarray
    protocol: str
    kind: str
    #: The AP of ranking the same genes by their number of "partners", or of "annotations".
    popular: dict[str, float]
    of_module: bool

    def __repr__(self) -> str:
        return f"<HeldOut: AP {self.ap:.2f}, against {self.chance:.2g} by chance>"

    @property
    def top_counts(self) -> str:
        depths = [depth for depth in (10, 20, 50) if depth <= len(self.truth)] or [len(self.truth)]
        *first, last = (f"{self.right_in_top(depth)} of the top {depth}" for depth in depths)
        counts = f"{', '.join(first)} and {last}" if first else last
        return f"When hidden, the {count(self.truth.sum(), 'known gene')} took {counts} places."

    @property
    def caveat(self) -> str:
        if self.of_module:
            return _CHOSEN_ALIKE
        if self.kind == "list":
            return "Only listed genes count as right here. The candidates may fare better or worse."
        return (
            "This test is about genes that are known already. The candidates are those left over, "
            "and usually fare far worse."
        )

    @property
    def warning(self) -> str:
        """Empty if the ranking beats chance."""
        if self.beats_chance:
            return ""
        why = "Too few genes are known to test this ranking"
        if self.truth.sum() >= _FEWEST_TO_JUDGE:
            why = (
                f"This data cannot predict this {self.kind}: on held-out genes the ranking was no "
                "better than chance"
            )
        return f"{why}, so do not rely on these candidates."

    @property
    def beside_popular(self) -> str:
        """Empty if the dataset tells nothing of how well studied genes are."""
        aps = {measure: f"{ap:.2g}" for measure, ap in self.popular.items()}
        beaten = bool(aps) and self.ap <= max(self.popular.values())
        return beside_popular(aps) + " This ranking does no better." * beaten

    @property
    def summary(self) -> str:
        chance = f"Average precision was {self.ap:.3f}, against {self.chance:.2g} by chance."
        said = self.warning, self.top_counts, chance, self.beside_popular
        return " ".join(filter(None, [*said, _CHOSEN_ALIKE * self.of_module]))


def held_out(result: Ranking) -> HeldOut:
    """Test how well a result's method finds known genes whose labels it was not shown.

    This is what `pucore evaluate` finds for the one class and seed. It leaves one gene out at a
    time where the method's own scores do that, and otherwise cross-validates.

    Parameters
    ----------
    result : Result
        Its method and known genes are tested, without its filters or your outcomes.

    Returns
    -------
    HeldOut
        It has `ap`, `auroc`, `precision`, `recall`, `f1`, `chance`, `beats_chance` and
        `right_in_top(n)`, and a `summary` in words.

    Examples
    --------
    >>> test = pucore.held_out(pucore.predict_function("yeast", "protein kinase activity"))
    >>> bool(test.ap > test.chance)
    True
    """
    if before := result.task.before:
        # Genes are tested because they ranked high, so the confirmed ones would flatter a test.
        return held_out(Ranking(before, result.settings, method_scores(result.settings, before)))
    if not result.task.positive.any():
        raise InputError("There is no known gene to test the method on.")
    if not result.scores.held_out:
        return cross_validated(result.task, result.settings)
    own = Contender(result.settings.method_name, lambda _: result.scores, stored=False)
    if result.settings.method.supervised:
        return _tested(result.task, own, leave_one_out)
    unused = "This method does not use the known genes, so all of them test it."
    return _tested(result.task, own, leave_one_out, unused)


@cached(keep=128)
def cross_validated(task: Task, settings: Settings) -> HeldOut:
    folds = draw_folds(task.labels, task.groups, FOLDS[task.kind], settings.seed)
    if len(set(folds[task.positive])) < 2:
        units = len(set(operon_numbers(task.dataset)[task.positive]))
        why = f"are all one {'gene' if task.groups is None else 'operon'}"
        why = why if units == 1 else "are so few that they all fall in one fold"
        raise InputError(f"The known genes {why}, so none can be held out for a test.")
    return _tested(task, Contender.of(settings), partial(cross_validation, seed=settings.seed))


def _tested(
    task: Task, contender: Contender, protocol_of: Callable[..., Protocol], how: str = ""
) -> HeldOut:
    withheld = task.kind == "regulator" and withheld_targets(task).any()
    truth = regulator_labels(task.dataset) if withheld else None
    protocol = protocol_of(task.dataset, task.labels, [task.key], truth=truth)
    found = evaluate(protocol, [contender], baselines=False).metrics[contender.name][task.key]
    how = how or protocol.description
    how += " The targets that you withheld count as right." if withheld else ""
    rows = np.flatnonzero(protocol.tested[task.key])
    counts = popularity(task.dataset, task.labels, task.aspect)
    popular = {name: average_precision(found.truth, count[rows]) for name, count in counts.items()}
    about = how, task.kind, popular, (task.kind, task.key) == ("list", MODULE)
    return HeldOut(found.truth, found.score, found.predicted, rows, *about)
