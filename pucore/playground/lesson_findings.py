"""What a lesson's run came to, in a sentence. Each stays true wherever the controls are moved."""

from dataclasses import replace
from typing import cast

from pucore.learners.posonly import PosOnly
from pucore.methods.table import METHODS
from pucore.playground.leaks import leaky_and_clean
from pucore.playground.motifs import simulate_network
from pucore.playground.points import Tally, simulate
from pucore.playground.runs import run
from pucore.playground.setup import Setup
from pucore.playground.steps import stray_synthetic
from pucore.wording import count

_USUAL_ENLARGING = 4
_NEAR, _FAR = 2, 20


def labels_given(setup: Setup) -> str:
    points = simulate(setup)
    return f"Only {points.labelled.sum()} of the {len(points)} points have a label."


def positives_hidden(setup: Setup) -> str:
    points = simulate(setup)
    hidden = points.hidden.sum()
    return (
        f"Calling every unlabeled point negative would mislabel {hidden} of the "
        f"{points.truth.sum()} positives."
    )


def left_against_right(setup: Setup) -> str:
    left, right = (run(setup, method).tally for method in (setup.left, setup.right))
    return (
        f"{METHODS[setup.left].title} finds {left.found} of the "
        f"{count(left.hidden, 'hidden positive')}, and {METHODS[setup.right].title} finds "
        f"{right.found}."
    )


def with_and_without_enlarging(setup: Setup) -> str:
    times = setup.enlarge or _USUAL_ENLARGING
    without, enlarged = (run(replace(setup, enlarge=n)).tally for n in (0, times))
    return (
        f"The final SVM has {without.headline} without enlarging, and {enlarged.headline} after "
        f"enlarging {count(times, 'time')}."
    )


def near_and_far_neighbours(setup: Setup) -> str:
    other = _NEAR if setup.k > _NEAR else _FAR
    here, there = run(setup), run(replace(setup, k=other))
    return (
        f"Synthetic points among the negatives: {stray_synthetic(here)} at k = {setup.k}, and "
        f"{stray_synthetic(there)} at k = {other}. Final false alarms: {here.tally.false_alarms} "
        f"against {there.tally.false_alarms}."
    )


def first_negatives(setup: Setup) -> str:
    fitted = run(setup)
    negatives, hidden = fitted.learner.trace_.rounds[0].negatives, fitted.points.hidden
    by_chance = len(negatives) * hidden[~fitted.points.labelled].mean()
    return (
        f"The {len(negatives)} first negatives include "
        f"{count(hidden[negatives].sum(), 'hidden positive')}; as many picked at random would "
        f"include about {by_chance:.0f}."
    )


def first_and_chosen_round(setup: Setup) -> str:
    fitted = run(setup)
    trace = fitted.learner.trace_
    first, chosen = (
        Tally.of(fitted.points, trace.rounds[at].decision > 0) for at in (1, trace.chosen or 1)
    )
    return (
        f"Round 1 raises {count(first.false_alarms, 'false alarm')} ({first.headline}), and the "
        f"chosen round {trace.chosen} raises {chosen.false_alarms} ({chosen.headline})."
    )


def stopping_late(setup: Setup) -> str:
    def swallowed(stop_ratio: float) -> int:
        fitted = run(replace(setup, stop_ratio=stop_ratio))
        return fitted.points.hidden[fitted.learner.trace_.rounds[-1].negatives].sum()

    other = 0 if setup.stop_ratio else 4
    return (
        f"At a ratio of {setup.stop_ratio:g} the last round takes "
        f"{count(swallowed(setup.stop_ratio), 'hidden positive')} as negatives; at {other} it "
        f"takes {swallowed(other)}."
    )


def motifs_against_chance(setup: Setup) -> str:
    network = simulate_network(setup)
    chosen = network.negatives(setup.motifs)
    by_chance = chosen.sum() * network.hidden.sum() / network.unlabeled.sum()
    return (
        f"The {count(chosen.sum(), 'negative')} from motifs include "
        f"{count((chosen & network.hidden).sum(), 'hidden link')}; as many picked at random "
        f"would include about {by_chance:.1f}."
    )


def hidden_by_c(setup: Setup) -> str:
    fitted = run(setup, "posonly")
    learner, hidden = cast(PosOnly, fitted.learner), fitted.points.hidden.sum()
    if not learner.frequency_.estimated:
        return "c cannot be estimated from these labels."
    return (
        f"An estimated c of {learner.c_:.2f} implies about "
        f"{count(round(learner.unknown_), 'hidden positive')}. The true number is {hidden}."
    )


def flattery(setup: Setup) -> str:
    leaky, clean = leaky_and_clean(setup)
    return (
        f"The leak changes the reported F1 by {leaky.reported - clean.reported:+z.2f}, and the F1 "
        f"on fresh points by {leaky.fresh - clean.fresh:+z.2f}."
    )
