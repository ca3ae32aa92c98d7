"""One sentence on what a changed control did to an answer, or why it did nothing."""

import numpy as np

from pucore.analysis.comparison import differing_choices
from pucore.cache.keys import digest
from pucore.tasks.ranking import Ranking
from pucore.tasks.track_record import TOP
from pucore.wording import count, examples


def what_changed(before: Ranking, after: Ranking) -> str:
    """Empty if the same was chosen for both."""
    choices = differing_choices([before, after])
    if choices.empty:
        return ""
    # What another method or release brings with it was not chosen.
    chosen = choices.loc[["Method"]] if "Method" in choices.index else choices
    chosen = chosen.drop("Known genes", errors="ignore") if len(chosen) > 1 else chosen
    change = " and ".join(_change(*row) for row in chosen.itertuples())
    if np.array_equal(before.scores.score, after.scores.score):
        return f"{change} changed nothing{_why_not(before, after)}."
    effects = [_rounds(before, after), _cut(before, after), _top(before, after)]
    return f"{change}: {'; '.join(filter(None, effects))}."


def _change(label: str, old: str, new: str) -> str:
    if label == "Sources":
        was, now = (text.split(", ") for text in (old, new))
        added, gone = [s for s in now if s not in was], [s for s in was if s not in now]
        if not (added and gone):
            return f"{'Adding' if added else 'Leaving out'} {', '.join(added or gone)}"
        old, new = ", ".join(gone), ", ".join(added)
    return f"{label} {old} → {new}"


def _why_not(before: Ranking, after: Ranking) -> str:
    old, new = before.settings.parameters, after.settings.parameters
    changed = {name for name in new if new[name] != old.get(name)}
    if not changed and before.settings.seed != after.settings.seed:
        return ": nothing here is drawn at random"
    if not (learner := after.scores.learner):
        return ""
    trace = learner.trace_
    if changed == {"enlarge"}:
        return f": {new['enlarge'] or old['enlarge'] or 0} is what this many known genes get anyway"
    if changed == {"k"}:
        if not len(trace.synthetic):
            return ": k only places synthetic positives, and none are made"
        return f": a known gene has only {count(len(trace.positives) - 1, 'neighbour')} to use"
    if changed and changed <= {"C", "gamma"} and None in (*old.values(), *new.values()):
        return ": the search picks that value, or the fit is the same with it"
    if trace.validated and trace.chosen and changed <= {"m", "stop_ratio"}:
        best = trace.rounds[trace.chosen].title.lower()
        return f": {best} is still the best, {_of_rounds(before, after)}"
    return ": the fit comes out the same"


def _of_rounds(before: Ranking, after: Ranking) -> str:
    was, now = (
        len(one.trace_.rounds) - one.trace_.has_start
        for one in (before.scores.model, after.scores.model)
    )
    return f"of the same {count(now, 'round')}" if was == now else f"now of {now}, not {was}"


def _rounds(before: Ranking, after: Ranking) -> str:
    old, new = before.scores.learner, after.scores.learner
    if not (old and new and type(old) is type(new) and new.trace_.validated):
        return ""
    if before.settings.parameters.get("k") != after.settings.parameters.get("k"):
        machines = ([step.machine for step in one.trace_.rounds] for one in (old, new))
        if len({digest(*(machine.weights for machine in own)) for own in machines}) == 1:
            return "the rounds are the same, as no synthetic positive lies on their margin"
    was, now = (one.trace_.rounds[one.trace_.chosen or 0].title.lower() for one in (old, new))
    return f"{now} is still the best" if was == now else f"{now} is now the best, not {was}"


def _cut(before: Ranking, after: Ranking) -> str:
    was, now = before.count_above_cut, after.count_above_cut
    return f"{'still ' * (was == now)}{now:,} above the cut" + f", not {was:,}" * (was != now)


def _top(before: Ranking, after: Ranking) -> str:
    was, now = before.candidates[:TOP], after.candidates[:TOP]
    names = after.task.dataset.genes["name"].array[now[~np.isin(now, was)]]
    if not len(names):
        return f"the top {TOP} are the same genes"
    return f"new in the top {TOP}: {examples(names, 3)}"
