"""A learner's way to its answer on real genes, step by step: which side each gene was on."""

from dataclasses import dataclass

import numpy as np

from pucore.learners.base import PULearner
from pucore.learners.spe_rne import SpeRne
from pucore.learners.trace import Trace
from pucore.methods.sampled import sample_of
from pucore.tasks.ranking import Ranking
from pucore.wording import count, examples

_NAMED = 4


@dataclass(frozen=True, eq=False)
class Step:
    """Its arrays run over all of the dataset's genes."""

    #: In a link, and on the player.
    name: str
    label: str
    title: str
    sentence: str
    negative: np.ndarray
    negative_earlier: np.ndarray
    #: None for a starting step, which only picks the first negatives.
    decision: np.ndarray | None = None
    #: The candidates that are on another side than in the step before.
    crossed: np.ndarray | None = None


def learned_rows(ranking: Ranking) -> np.ndarray:
    """The gene in each row of the learner's trace."""
    sample = sample_of(ranking.task, ranking.settings)
    return sample.rows if sample else np.arange(len(ranking.task.dataset))


def steps_of(ranking: Ranking, learner: PULearner) -> list[Step]:
    """The last one is the answer itself."""
    trace, rows = learner.trace_, learned_rows(ranking)
    everyone = np.arange(len(ranking.task.dataset))
    candidate = np.isin(everyone, ranking.candidates)
    names = ranking.task.dataset.genes["name"].to_numpy()
    steps: list[Step] = []

    def add(at: int | None, decision: np.ndarray | None, negatives: np.ndarray, words: str) -> None:
        last = trace.chosen if at is None else at
        before = [one.negatives for one in trace.rounds[: last or 0]]
        crossed = None
        name, label, title = _called(learner, at)
        if decision is not None:
            called = candidate & (decision > 0)
            title += f" · {count(called.sum(), 'candidate')} on the positive side"
            if steps and steps[-1].decision is not None:
                crossed = called != (candidate & (steps[-1].decision > 0))
                words += " " + _crossings(names[crossed & ~called], names[crossed & called])
        negative = np.isin(everyone, rows[negatives])
        earlier = np.isin(everyone, rows[np.concatenate([negatives, *before])]) & ~negative
        steps.append(Step(name, label, title, words, negative, earlier, decision, crossed))

    shown = trace.shown if len(trace.rounds) > 1 else []
    for at, decision in zip(shown, _decisions(ranking, trace, shown), strict=True):
        starting = at == 0 and trace.has_start
        add(at, None if starting else decision, trace.rounds[at].negatives, _in_words(trace, at))
    add(None, ranking.scores.score, learner.negatives_, _answer_in_words(learner))
    return steps


def four_of(steps: list[Step], trace: Trace) -> list[Step]:
    """The first step, two rounds on the way to the chosen one, and the answer."""
    if len(steps) <= 4:
        return steps
    last = max(trace.shown.index(trace.chosen or trace.shown[-1]), 2)
    return [steps[0], steps[1], steps[last], steps[-1]]


def _decisions(ranking: Ranking, trace: Trace, shown: list[int]) -> list[np.ndarray]:
    rounds = [trace.rounds[at] for at in shown]
    if rounds and (sample := sample_of(ranking.task, ranking.settings)):
        decisions = sample.decisions([one.machine for one in rounds])
        decisions[:, sample.rows] = [one.decision for one in rounds]
        return list(decisions)
    return [one.decision for one in rounds]


def _called(learner: PULearner, at: int | None) -> tuple[str, str, str]:
    trace = learner.trace_
    if at is None:
        return "final", "Final", "Final SVM" if isinstance(learner, SpeRne) else "The answer"
    title, star = trace.rounds[at].title, " ★" * (at == trace.chosen)
    if at == 0 and trace.has_start:
        return "start", "Start", title
    return title.split()[-1], title.split()[-1] + star, title + star


def _in_words(trace: Trace, at: int) -> str:
    one = trace.rounds[at]
    negatives = count(len(one.negatives), "negative")
    if at == 0 and trace.has_start:
        return (
            f"The first {negatives} are picked, before any boundary is drawn against them. "
            f"{one.unlabeled_left:,} unlabeled genes are left."
        )
    words = f"An SVM is trained against {negatives}."
    if trace.chosen is None:
        return words
    if at == len(trace.rounds) - 1:
        words += f" {trace.stop_reason}"
    else:
        words += f" It takes {len(one.taken):,} more, leaving {one.unlabeled_left:,} unlabeled."
    return words + " No round did better in validation (★)." * (
        trace.validated and at == trace.chosen
    )


def _answer_in_words(learner: PULearner) -> str:
    trace = learner.trace_
    if trace.chosen is None or len(trace.rounds) == 1:
        return trace.stop_reason
    kept = trace.rounds[trace.chosen].title.lower()
    if isinstance(learner, SpeRne):
        return f"An RBF SVM on all known genes and the negatives of {kept} gives the answer."
    return f"The SVM of {kept} gives the answer."


def _crossings(out: np.ndarray, into: np.ndarray) -> str:
    moves = (("Left the positive side", out), ("Joined the positive side", into))
    said = [f"{move}: {examples(names, _NAMED)}." for move, names in moves if len(names)]
    return " ".join(said) or "No candidate changed sides."
