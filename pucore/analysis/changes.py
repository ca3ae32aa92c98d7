"""What a changed control did to the candidates, or why it left them as they were."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.analysis.comparison import defaults_of_method, differing_choices
from pucore.cache.keys import digest
from pucore.records.release_pair import labels_of_pair
from pucore.records.track_record import TOP
from pucore.tasks.ranking import Ranking
from pucore.wording import count, examples


def what_changed(before: Ranking, after: Ranking) -> str:
    """Empty if the same was chosen for both."""
    choices = differing_choices([before, after])
    if choices.empty:
        return ""
    change = " and ".join(_change(*row) for row in _chosen(choices, before, after).itertuples())
    if _same_candidates(before, after):
        why = _why_not(before, after)
        return f"{change} left the candidates as they were{why}. {_fitted_apart(after)}".strip()
    effects = [_rounds(before, after), _cut(before, after), _top(before, after)]
    return f"{change}: {'; '.join(filter(None, effects))}."


def _chosen(choices: pd.DataFrame, before: Ranking, after: Ranking) -> pd.DataFrame:
    """Leave out what another method or release brings with it."""
    if "Method" in choices.index:
        controls = [p.label for one in (before, after) for p in one.settings.method.parameters]
        usual = "Sources" in defaults_of_method(after) or after.settings.method.expression_only
        choices = choices.drop(controls + ["Sources"] * usual, errors="ignore")
    return choices.drop("Known genes", errors="ignore") if len(choices) > 1 else choices


def _same_candidates(before: Ranking, after: Ranking) -> bool:
    """Whether they are the same genes, in the same order, with the same figures and cut."""
    was, now = (
        [one.candidates, one.scores.score, one.scores.predicted, *one.scores.shares().values()]
        for one in (before, after)
    )
    pairs = zip(was, now, strict=False)
    return len(was) == len(now) and all(np.array_equal(*pair, equal_nan=True) for pair in pairs)


def _fitted_apart(result: Ranking) -> str:
    """Return a sentence on the page's other figures, which the same candidates do not settle."""
    task = result.task.without_outcomes
    apart = ["track record"] * bool(labels_of_pair(task.dataset, task.labels, task.aspect))
    apart += ["test on hidden genes"] * (not result.scores.held_out)
    if not apart:
        return ""
    verb = "come from other fits" if len(apart) > 1 else "comes from another fit"
    return f"The {' and the '.join(apart)} {verb}, and may have changed."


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
    as_before = replace(after.settings, values=before.settings.values) == before.settings
    # Each reason below is that of one method's controls, with all else the same.
    if not (learner := after.scores.learner) or not as_before or not changed:
        return ""
    trace = learner.trace_
    if changed == {"enlarge"} and None in (old["enlarge"], new["enlarge"]):
        known = count(int(after.task.positive.sum()), "known gene")
        return f": {new['enlarge'] or old['enlarge'] or 0} is what {known} get anyway"
    if changed == {"k"}:
        if not len(trace.synthetic):
            return ": k only places synthetic positives, and none are made"
        if (others := len(trace.positives) - 1) <= min(old["k"], new["k"]):
            return f": a known gene has only {count(others, 'neighbour')} to use"
    if changed <= {"C", "gamma"} and all(None in (old[name], new[name]) for name in changed):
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
