"""Learners as scenes: SPE-RNE step by step (Chen et al. 2010, Figs 2-5), or two side by side."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from pucore.learners.posonly import PosOnly
from pucore.methods.table import METHODS
from pucore.playground.points import Points
from pucore.playground.runs import Run, run
from pucore.playground.scene import Scene, probes
from pucore.playground.setup import Setup
from pucore.wording import count

_MOST_EARLIER = 10


def steps(run: Run, rounds: Sequence[int]) -> list[Scene]:
    """The points, the enlarging, these rounds of the trace (0 is the start) and the final SVM."""
    products = run.learner.inner_products(probes(run.points))
    decisions = {at: run.learner.trace_.rounds[at].machine.decide(*products) for at in rounds}
    enlarged = _enlarging(run)
    scenes = [bare_points(run.points), enlarged]
    for at in rounds:
        earlier = tuple(decisions[before] for before in rounds if 0 < before < at)
        scene = replace(
            enlarged,
            decision=decisions[at],
            earlier=earlier[-_MOST_EARLIER:],
            negatives=run.learner.trace_.rounds[at].negatives,
            segments=enlarged.segments[:0],
        )
        scenes.append(_round(run, at, scene) if at else _start(scene))
    return [*scenes, _final(run, run.learner.machine_.decide(*products))]


def four_steps(run: Run) -> list[Scene]:
    """The start and three rounds on the way to the chosen one. Other steps fill a short run."""
    trace = run.learner.trace_
    last = max(trace.chosen or 0, min(3, len(trace.rounds) - 1))
    _, enlarging, *rounds, final = steps(run, sorted({0, 1, last // 2 + 1, last}))
    chosen = rounds if len(rounds) == 4 else [enlarging, *rounds, final][-4:]
    # In a small panel the squares would bury the negatives.
    return [replace(scene, support=scene.support[:0]) for scene in chosen]


def step_named(run: Run, name: str) -> str:
    """Lessons ask for the "chosen" or the "last" round, whatever its number is in this run."""
    trace = run.learner.trace_
    return str({"chosen": trace.chosen, "last": len(trace.rounds) - 1}.get(name, name))


def bare_points(points: Points) -> Scene:
    labelled, wrong = points.labelled.sum(), (points.labelled & ~points.truth).sum()
    sentence = (
        f"The learner gets {count(labelled, 'labelled positive')}, "
        f"{count(len(points) - labelled, 'unlabeled point')} and no negative at all. The "
        f"unlabeled points hide {count(points.hidden.sum(), 'more positive')}."
    )
    if wrong:
        sentence += f" You have labelled {count(wrong, 'true negative')}, which will mislead it."
    return Scene(points, "The points", sentence, "points", "Points")


def stray_synthetic(run: Run) -> int:
    """How many synthetic positives have a true negative as their nearest real point."""
    xy = run.points.xy
    made = run.learner.trace_.synthetic.mix(xy)
    return int((~run.points.truth[((made[:, None] - xy) ** 2).sum(axis=2).argmin(axis=1)]).sum())


def _enlarging(run: Run) -> Scene:
    points, trace = run.points, run.learner.trace_
    made, spared = trace.synthetic, points.labelled.sum() - len(trace.positives)
    held_back = len(points) - len(trace.positives) - len(trace.unlabeled)
    sentence = f"Validation holds back {held_back} points, {spared} of them labelled. "
    if len(made):
        each = count(len(made) // len(trace.positives), "synthetic positive")
        sentence += (
            f"Each other labelled point gets {each}, on segments to its neighbours; "
            f"{stray_synthetic(run)} of the {len(made)} landed among the true negatives."
        )
    else:
        sentence += "No synthetic positive is made."
    return Scene(
        points,
        f"Enlarging: {len(trace.positives)} positives become {len(trace.positives) + len(made)}",
        " ".join([sentence, *run.learner.notes_]),
        "enlarge",
        "Enlarge",
        synthetic=made.mix(points.xy),
        segments=np.stack([points.xy[made.first], points.xy[made.second]], axis=1),
    )


def _start(scene: Scene) -> Scene:
    sentence = (
        f"A one-class SVM draws a boundary around the bulk of all points. The "
        f"{len(scene.negatives)} unlabeled ones that it scores lowest, mostly outliers, become "
        "the first negatives. "
        f"{scene.contaminated}"
    )
    title = scene.scored("One-class start")
    return replace(scene, title=title, sentence=sentence, step="start", label="Start")


def _round(run: Run, at: int, scene: Scene) -> Scene:
    trace = run.learner.trace_
    one, star = trace.rounds[at], " ★" if at == trace.chosen else ""
    sentence = (
        f"Trained against {count(len(one.negatives), 'negative')}, the SVM "
        f"{scene.tally}. {scene.contaminated} "
    )
    if at == len(trace.rounds) - 1:
        sentence += trace.stop_reason
    else:
        sentence += (
            f"It keeps its support vectors and takes {count(len(one.taken), 'new negative')}, "
            f"leaving {one.unlabeled_left} unlabeled."
        )
    if star and trace.validated:
        sentence += " No round did better in validation, so this one is kept (★)."
    return replace(
        scene,
        title=scene.scored(one.title + star),
        sentence=sentence,
        step=str(at),
        label=f"{at}{star}",
        dropped=np.concatenate([before.taken for before in trace.rounds[:at]]),
        support=np.intersect1d(one.support, one.negatives),
    )


def _final(run: Run, decision: np.ndarray) -> Scene:
    trace = run.learner.trace_
    scene = Scene(run.points, "", decision=decision, negatives=run.learner.negatives_)
    sentence = (
        f"An RBF SVM is trained on all the positives, enlarged afresh, against the negatives of "
        f"round {trace.chosen}. It {scene.tally}."
    )
    title = scene.scored("Final SVM")
    return replace(scene, title=title, sentence=sentence, step="final", label="Final")


def two_learners(setup: Setup) -> list[Scene]:
    return [_answer(setup, method) for method in (setup.left, setup.right)]


def dividing_by_c(setup: Setup) -> list[Scene]:
    """PosOnly's probability of a label, and of being positive. Both are cut at one half."""
    fitted = run(setup, "posonly")
    points, learner = fitted.points, cast(PosOnly, fitted.learner)
    where = probes(points)
    before = Scene(points, "", decision=2 * learner.labelled_probability(where) - 1)
    after = Scene(points, "", decision=2 * learner.predict_proba(where)[:, 1] - 1)
    low, high = learner.c_interval_
    name, estimate = "After: no c to divide by", "c cannot be estimated from these labels."
    if learner.frequency_.estimated:
        name = f"After: p(labelled) ÷ {learner.c_:.2f}"
        estimate = (
            f"c is estimated at {learner.c_:.2f} (95% interval {low:.2f} to {high:.2f}) and is "
            f"truly {points.labelled[points.truth].mean():.2f}. Divided by the estimate, it "
            f"{after.tally}."
        )
    return [
        replace(
            before,
            title=before.scored("Before: p(labelled)"),
            sentence=f"Cut at one half, the chance of a label {before.tally}.",
        ),
        replace(after, title=after.scored(name), sentence=estimate),
    ]


def _answer(setup: Setup, method: str) -> Scene:
    fitted, name = run(setup, method), METHODS[method].title
    decision = fitted.learner.decision_function(probes(fitted.points))
    scene = Scene(fitted.points, "", decision=decision, negatives=fitted.learner.negatives_)
    return replace(scene, title=scene.scored(name), sentence=f"{name} {scene.tally}.")
