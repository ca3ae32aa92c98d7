"""The one engine of held-out tests: it fits contenders on a protocol's splits, and pools scores."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from pucore import progress
from pucore.cache import disk
from pucore.cache.decorator import entry_name
from pucore.cache.keys import NoKey
from pucore.errors import InputError
from pucore.evaluation.contenders import Contender, trivial_baselines
from pucore.evaluation.metrics import Metrics
from pucore.evaluation.protocols import Protocol, Split
from pucore.evaluation.tables import Evaluation
from pucore.parallel import parallel_map
from pucore.tasks.method import Settings

if TYPE_CHECKING:
    from sklearn.base import BaseEstimator

#: Contenders that all meet the same held-out genes.
Comparison = tuple[Protocol, Sequence[Contender]]

STEP = "Testing on held-out genes"
#: A method that has refused this many classes, and answered for none, ends the run.
_MOST_REFUSALS = 5


def evaluate(
    protocol: Protocol,
    methods: Sequence["str | BaseEstimator | Settings | Contender"],
    *,
    baselines: bool = True,
    resume: bool = True,
) -> Evaluation:
    """The held-out scores of `methods` and the trivial baselines, for each class.

    With `resume=False` everything is fitted again, whatever the cache holds.
    """
    contenders = [Contender.of(method) for method in methods]
    contenders += trivial_baselines(protocol) if baselines else []
    return evaluate_all([(protocol, contenders)], resume=resume)[0]


def evaluate_all(comparisons: Sequence[Comparison], *, resume: bool = True) -> list[Evaluation]:
    """As one run, with one measure of progress."""
    if any(len({one.name for one in rivals}) < len(rivals) for _, rivals in comparisons):
        raise InputError("Each method of a comparison needs a name of its own.")
    # Split by split, so that a method which fits all classes at once does so once a split.
    planned = [
        [_Fit(protocol, s, key, one) for s in protocol.splits for key in s.keys for one in rivals]
        for protocol, rivals in comparisons
    ]
    scored, refused = _fit_all([fit for fits in planned for fit in fits], resume)
    evaluations = []
    for (protocol, contenders), fits in zip(comparisons, planned, strict=True):
        protocol, parts = protocol.without(refused), defaultdict(list)
        for fit in fits:
            parts[fit.contender.name, fit.key].append(fit)
        metrics = {
            one.name: {key: _pooled(parts[one.name, key], scored) for key in protocol.keys}
            for one in contenders
        }
        evaluations.append(Evaluation(protocol, metrics))
    return evaluations


@dataclass(frozen=True, eq=False)
class _Fit:
    """One contender on one class and split."""

    protocol: Protocol
    split: Split
    key: str
    contender: Contender

    @property
    def rows(self) -> np.ndarray:
        return self.split.scored & self.protocol.tested[self.key]

    @cached_property
    def entry(self) -> str | None:
        """Its name in the cache. Nothing about a gene list is stored."""
        protocol = self.protocol
        if self.contender.stored and protocol.labels.kind != "list":
            shown = (protocol.dataset, protocol.labels, self.split.hidden, protocol.leaves_one_out)
            with suppress(NoKey):
                return entry_name(_Fit.scores, self.contender.score, shown, self.key, self.rows)
        return None

    def scores(self) -> dict[str, np.ndarray] | InputError:
        try:
            scores = self.contender.scores(self.protocol.task(self.split, self.key))
        except InputError as refusal:
            return refusal
        if self.protocol.leaves_one_out:
            if not scores.held_out:
                return InputError("Its scores have seen their own labels, so it needs folds.")
            scores = scores.tested or scores
        score = scores.score[self.rows]
        score = score.astype(np.result_type(score, np.float32))
        return {"score": score, "predicted": scores.predicted[self.rows]}


def _fit_all(fits: list[_Fit], resume: bool) -> tuple[dict[_Fit, dict], dict[str, str]]:
    """The scores, and a reason for each class that some method refused.

    One such class must not end a long run, but a method that refuses them all does. Fits are
    stored here and not where they ran, since a cluster's workers share no disk with us.
    """
    scored = {}
    for fit in fits:
        if resume and fit.entry:
            progress.report("Looking for finished fits")
            if stored := disk.read(fit.entry):
                scored[fit] = stored
    working = {fit.contender.name for fit in scored}
    waiting = [fit for fit in fits if fit not in scored]
    # One fit of each contender comes first: it builds the kernels that the others share.
    first = set({fit.contender.name: fit for fit in reversed(waiting)}.values())
    waiting.sort(key=lambda fit: fit not in first)
    answers = parallel_map(_Fit.scores, waiting, STEP, here=len(first), finished=len(scored))
    refused: dict[str, str] = {}
    reasons: dict[str, str] = {}
    for fit, answer in zip(waiting, answers, strict=True):
        name = fit.contender.name
        if isinstance(answer, dict):
            scored[fit] = disk.write(fit.entry, answer) if fit.entry else answer
            working.add(name)
            continue
        refused[fit.key] = reasons.setdefault(name, f'no answer from {name} ("{answer}")')
        hopeless = len(refused) >= _MOST_REFUSALS and name not in working
        if hopeless or refused.keys() >= fit.protocol.tested.keys():
            raise InputError(f"{name} cannot be tested. {answer}")
    return scored, refused


def _pooled(fits: list[_Fit], scored: dict[_Fit, dict]) -> Metrics:
    """One class's scores in the order of the genes. They leave `scored`, to spare memory."""
    protocol, key = fits[0].protocol, fits[0].key
    order = np.argsort(np.concatenate([np.flatnonzero(fit.rows) for fit in fits]))
    parts = list(map(scored.pop, fits))
    score, predicted = (
        np.concatenate([part[name] for part in parts])[order] for name in ("score", "predicted")
    )
    return Metrics(protocol.truth.positives(key)[protocol.tested[key]], score, predicted)
