"""Doing many fits on all cores, resuming from those that the store holds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pucore import progress
from pucore.cache.keys import digest
from pucore.errors import InputError
from pucore.evaluation import store
from pucore.evaluation.contenders import Contender
from pucore.evaluation.protocols import Protocol, Split
from pucore.evaluation.store import Scored
from pucore.parallel import parallel_map

STEP = "Testing on held-out genes"
#: A method that has refused this many classes, and answered for none, ends the run.
_MOST_REFUSALS = 5


@dataclass(frozen=True, eq=False)
class Fit:
    """One contender on one class and split."""

    protocol: Protocol
    split: Split
    key: str
    contender: Contender
    #: From `Contender.stored_as`.
    stored_as: str | None

    @property
    def rows(self) -> np.ndarray:
        return self.split.scored & self.protocol.tested[self.key]

    @property
    def method(self) -> tuple[object, ...]:
        """What tells apart the code behind two fits. Parameters do not."""
        one = self.contender
        return (one.settings.method_name, *one.variant[:1]) if one.settings else (one.name,)

    @property
    def place(self) -> tuple[str, str] | None:
        """Where the store keeps it, if it does."""
        if self.stored_as is None:
            return None
        labels, hidden = self.protocol.labels, self.split.hidden
        return self.stored_as, digest(labels.digest, self.key, hidden, self.rows)

    def do(self) -> Scored | InputError:
        try:
            scores = self.contender.scores(self.protocol.task(self.split, self.key))
        except InputError as refusal:
            return refusal
        score = scores.score[self.rows]
        return Scored(score.astype(np.result_type(score, np.float32)), scores.predicted[self.rows])


def do_all(fits: Sequence[Fit], resume: bool) -> tuple[dict[Fit, Scored], dict[str, str]]:
    """The scores, and a reason for each class that some method refused.

    One such class must not end a long run, but a method that refuses them all does.
    """
    scored = _stored(fits) if resume else {}
    working = {fit.method for fit in scored}
    waiting = [fit for fit in fits if fit not in scored]
    # One fit of each method comes first: it builds the kernels that the others share.
    first = set({fit.method: fit for fit in reversed(waiting)}.values())
    waiting.sort(key=lambda fit: fit not in first)
    answers = parallel_map(Fit.do, waiting, STEP, here=len(first), finished=len(scored))
    refused: dict[str, str] = {}
    reasons: dict[str, str] = {}
    for fit, answer in zip(waiting, answers, strict=True):
        if isinstance(answer, Scored):
            scored[fit] = answer
            working.add(fit.method)
            if place := fit.place:
                store.write(*place, answer)
            continue
        name = fit.contender.name
        refused[fit.key] = reasons.setdefault(name, f'no answer from {name} ("{answer}")')
        hopeless = len(refused) >= _MOST_REFUSALS and fit.method not in working
        if hopeless or refused.keys() >= fit.protocol.tested.keys():
            raise InputError(f"{name} cannot be tested. {answer}")
    store.trim()
    return scored, refused


def _stored(fits: Sequence[Fit]) -> dict[Fit, Scored]:
    """What the store holds. Fits by other code count only if this code can repeat them."""
    found: dict[Fit, Scored] = {}
    doubtful = defaultdict(list)
    for fit in fits:
        progress.report("Looking for finished fits")
        if (place := fit.place) and (entry := store.read(*place)):
            found[fit], maker = entry
            if maker != store.current_maker():
                doubtful[fit.method, maker].append((fit, place))
    for entries in doubtful.values():
        entries.sort(key=lambda entry: entry[0].protocol.labels.sizes[entry[0].key])
        smallest_and_largest = dict.fromkeys([entries[0][0], entries[-1][0]])
        repeated = all(found[fit].agrees_with(fit.do()) for fit in smallest_and_largest)
        for fit, place in entries:
            if repeated:
                store.write(*place, found[fit])
            else:
                del found[fit]
    return found
