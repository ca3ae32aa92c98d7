"""Guided lessons. Their findings are computed, so they follow the controls."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

from pucore.learners.posonly import PosOnly
from pucore.methods.table import METHODS
from pucore.playground.leaks import leaky_and_clean
from pucore.playground.motifs import simulate_network
from pucore.playground.points import Calls, simulate
from pucore.playground.precisions import held_out_and_candidates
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
        Calls.of(fitted.points, trace.rounds[at].decision > 0) for at in (1, trace.chosen or 1)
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


def promised_and_delivered(setup: Setup) -> str:
    test, table = held_out_and_candidates(setup)
    return (
        f"Held-out precision is {test.precision:.0%}. Of the top {len(table)} candidates, "
        f"{table.precision:.0%} are truly positive."
    )


def with_the_other_labelling(setup: Setup) -> str:
    other = "random" if setup.labelling == "biased" else "biased"
    test, table = held_out_and_candidates(replace(setup, labelling=other))
    return (
        f"{promised_and_delivered(setup)} With {other} labels the two figures are "
        f"{test.precision:.0%} and {table.precision:.0%}."
    )


@dataclass(frozen=True)
class Part:
    #: What to look at and what to try.
    text: str
    #: Where the controls start. The visitor may move them, and `finding` follows.
    setup: Setup
    finding: Callable[[Setup], str]
    #: The step that SPE-RNE's player opens on.
    step: str = "chosen"


@dataclass(frozen=True)
class Lesson:
    title: str
    parts: tuple[Part, ...]


_FIRST = Setup(view="points", labelled=25)
_FEW = Setup(shape="rings", size=400, labelled=10, kernel="rbf", enlarge=4, m=3, stop_ratio=4)
_SPLIT = Setup(shape="clusters", size=500, kernel="rbf", enlarge=4, k=20)
_RINGS = Setup(shape="rings", kernel="rbf")
_SAMPLED = Setup(view="posonly", size=600, labelled=30, kernel="rbf")
_TESTED = Setup(view="leaks", shape="overlap", enlarge=4, k=2, gamma=16, reveal=False)
_RANKED = Setup(view="precisions", shape="overlap", size=400, labelled=60)

_LESSONS = (
    Lesson(
        "Why unlabeled is not negative",
        (
            Part(
                "Think of each point as a gene. Plus signs are known to have a function. Of the "
                "circles nothing is known: databases do not list what a gene fails to do. Which "
                "circles would you bet on?",
                replace(_FIRST, reveal=False),
                labels_given,
            ),
            Part(
                "The points are simulated, so we can look at the truth. Ringed plus signs are "
                "positives that nobody has labelled yet. They are the very genes we want to find.",
                _FIRST,
                positives_hidden,
            ),
            Part(
                "An ordinary SVM needs two classes, so on the left every unlabeled point is called "
                "negative. Hidden positives then outvote the labelled ones beside them. SPE-RNE, "
                "on the right, chooses its negatives.",
                replace(_FIRST, view="compare"),
                left_against_right,
            ),
            Part(
                "The shortcut is safe only when most positives are labelled already. Drag "
                "**Positives labelled** down, and find where the left side gives up.",
                replace(_FIRST, view="compare", labelled=80),
                left_against_right,
            ),
        ),
    ),
    Lesson(
        "Enlarging the positives",
        (
            Part(
                "With a handful of positives, a few stray negatives among them are enough to "
                "squeeze the boundary. Here SPE-RNE runs without enlarging.",
                replace(_FEW, enlarge=0),
                with_and_without_enlarging,
                "final",
            ),
            Part(
                "SPE-RNE bets that a point between two similar positives is positive too, and adds "
                "some. Move **Enlarging times** and **Neighbours (k)**, then press Play.",
                replace(_FEW, reveal=False),
                with_and_without_enlarging,
                "enlarge",
            ),
            Part(
                "The bet fails when the positives form separate clusters and k reaches across: "
                "segments then run through the negatives. Lower **Neighbours (k)** to stop it.",
                _SPLIT,
                near_and_far_neighbours,
                "enlarge",
            ),
        ),
    ),
    Lesson(
        "Choosing negatives",
        (
            Part(
                "The first negatives are the outliers of a one-class SVM. Contamination is the "
                "share of the hidden positives that end up among the negatives: 100% if all "
                "unlabeled points are taken.",
                _RINGS,
                first_negatives,
                "start",
            ),
            Part(
                "Far-off negatives leave the boundary loose. Each round swaps them for nearer "
                "ones, and it tightens. Drag the player back and forth, and try **Stride (m)**.",
                _RINGS,
                first_and_chosen_round,
            ),
            Part(
                "With a **Stopping ratio** of 0 the rounds go on until nothing looks negative, and "
                "they eat into the hidden positives. Raise it, and watch the last round.",
                Setup(enlarge=1, stop_ratio=0),
                stopping_late,
                "last",
            ),
            Part(
                "In a network, negatives can come from its shape. Where three genes form a common "
                "motif, the links that it lacks are taken as absent. Press Play. Then add "
                "**chain**, which is also how a feed-forward loop looks with one link hidden.",
                Setup(view="motifs"),
                motifs_against_chance,
            ),
        ),
    ),
    Lesson(
        "Elkan and Noto's constant",
        (
            Part(
                "If every positive has the same chance c of a label, then p(positive) = "
                "p(labelled) ÷ c. So learn who is labelled, take c as the mean of that over "
                "labelled points, and divide. The ranking stays; only the cut moves.",
                _SAMPLED,
                hidden_by_c,
            ),
            Part(
                "Now the positives on the right are labelled first, as well-studied genes are. The "
                "assumption is broken, yet nothing in the data says so. Switch **Labelling** and "
                "watch c.",
                replace(_SAMPLED, labelling="biased"),
                hidden_by_c,
            ),
            Part(
                "The estimate also needs a region where all points are positive. Where the classes "
                "overlap, negatives dilute the labels and c errs the other way.",
                replace(_SAMPLED, shape="overlap"),
                hidden_by_c,
            ),
        ),
    ),
    Lesson(
        "How leaks flatter a method",
        (
            Part(
                "Enlarge before splitting, and the test is padded with synthetic points whose "
                "parents were trained on. Lines join kin on opposite sides of the split. Set "
                "**Enlarging times** to 0 and the leak closes.",
                _TESTED,
                flattery,
            ),
            Part(
                "Genes of one operon are near copies, so a fold that splits them tests memory. "
                "Lower **Locality** to make the SVM worse at remembering single points.",
                replace(_TESTED, leak="operons", labelled=50, size=600, gamma=32),
                flattery,
            ),
        ),
    ),
    Lesson(
        "Held-out hits are not candidates",
        (
            Part(
                "Why is held-out precision not the precision of your candidates? Each simulated "
                "point is scored by a model that never saw it, and precision is the share of hits "
                "among the best scored. The held-out test asks: is this point *labelled*? Your "
                "candidates are the points left over, and of them you ask: is it *positive*, "
                "though unlabeled? Even when the two answers are close, they count different "
                "points.",
                _RANKED,
                promised_and_delivered,
            ),
            Part(
                "Now the class is well known. Plenty of labelled positives come back, so the test "
                "looks good. But none of them is a candidate, and few positives are left to find. "
                "Drag **Positives labelled**: the two figures move in opposite directions.",
                replace(_RANKED, labelled=90),
                promised_and_delivered,
            ),
            Part(
                "Known genes are usually the easy, typical ones. Here that is taken to the "
                "extreme: only the positives far from the negatives are labelled. They come back "
                "readily, but the hidden ones lie in the crowd, and the top candidates are "
                "negatives that look like the known points. Switch **Labelling**, which keeps the "
                "number of labels.",
                replace(_RANKED, labelling="biased"),
                with_the_other_labelling,
            ),
            Part(
                "With few positives known, the test errs the other way. The top is full of hidden "
                "positives, and the test counts each as a miss because it has no label. The "
                "candidates are better than it says. Raise **Positives labelled** until the two "
                "figures cross.",
                replace(_RANKED, labelled=10),
                promised_and_delivered,
            ),
            Part(
                "A well-studied class has both troubles at once, as here. And on real genes nobody "
                "can draw the candidates' panel until more is discovered. The pages for real genes "
                "therefore lead with a **track record**: how the candidates of an earlier release "
                "fared in a later one. They call the held-out test **finding hidden known genes**, "
                "for that is all it measures.",
                replace(_RANKED, labelled=80, labelling="biased"),
                promised_and_delivered,
            ),
        ),
    ),
)
#: By the number that their link gives.
LESSONS = {str(number): lesson for number, lesson in enumerate(_LESSONS, 1)}
