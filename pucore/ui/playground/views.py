"""The Playground's tabs: which controls each needs, and what it draws."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pucore.figures.motif_steps import motif_figure
from pucore.figures.playground import panels_figure, steps_figure
from pucore.playground.leaks import leaky_and_clean
from pucore.playground.motifs import motif_steps
from pucore.playground.points import simulate
from pucore.playground.precisions import two_precisions
from pucore.playground.runs import run
from pucore.playground.scene import Scene
from pucore.playground.setup import Setup
from pucore.playground.steps import (
    bare_points,
    dividing_by_c,
    four_steps,
    step_named,
    steps,
    two_learners,
)
from pucore.ui.runtime import link

#: A figure, and its sentences by step.
Drawing = tuple[dict[str, Any], dict[str, str]]

_POINTS = ("shape", "size", "noise", "labelled", "labelling", "seed", "reveal")
_SPE_RNE = ("kernel", "enlarge", "k", "m", "stop_ratio", "gamma")


@dataclass(frozen=True)
class PlaygroundView:
    #: Empty for a view that only lessons open.
    title: str
    #: From a setup, and the step that a lesson opens on.
    draw: Callable[[Setup, str], Drawing]
    method_controls: tuple[str, ...]
    data_controls: tuple[str, ...] = _POINTS
    #: Two panels need the whole width, so the controls go above them.
    wide: bool = False
    #: Behind a button, where the row has no room.
    more_controls: tuple[str, ...] = ()


def side_by_side(scenes: Sequence[Scene], setup: Setup, sentence: str = "") -> Drawing:
    sentence = sentence or " ".join(scene.sentence for scene in scenes)
    return panels_figure(scenes, setup.reveal), {"": sentence}


def _steps(setup: Setup, step: str) -> Drawing:
    fitted = run(setup)
    scenes = steps(fitted, fitted.learner.trace_.shown)
    sentences = {scene.step: scene.sentence for scene in scenes}
    opening = _opening(list(sentences), step_named(fitted, step))
    return steps_figure(scenes, setup.reveal, opening), sentences


def _motifs(setup: Setup, _: str) -> Drawing:
    scenes = motif_steps(setup)
    sentences = {scene.step: scene.sentence for scene in scenes}
    return motif_figure(scenes, setup.reveal, _opening(list(sentences), scenes[1].step)), sentences


def _still(setup: Setup, _: str) -> Drawing:
    sentence = (
        "Four steps of this run, after Figures 2 to 5 of Chen et al. 2010. ★ marks the round that "
        "is kept. The saved picture has its legend, on white, in a slide's proportions."
    )
    return side_by_side(four_steps(run(setup)), setup, sentence)


def _leaks(setup: Setup, _: str) -> Drawing:
    scenes = [test.scene for test in leaky_and_clean(setup)]
    results = " ".join(scene.sentence for scene in scenes)
    return side_by_side(scenes, setup, f"A mistake, made on purpose. One fold is drawn. {results}")


def _opening(names: list[str], usual: str) -> int:
    """The link's step, which the player writes there. A changed run may no longer have it."""
    linked = link.current().get("step")
    return names.index(linked if linked in names else usual)


VIEWS = {
    "points": PlaygroundView(
        "", lambda setup, _: side_by_side([bare_points(simulate(setup))], setup), (), wide=True
    ),
    "steps": PlaygroundView("SPE-RNE step by step", _steps, _SPE_RNE),
    "still": PlaygroundView("Four-panel still", _still, _SPE_RNE),
    "compare": PlaygroundView(
        "Two learners",
        lambda setup, _: side_by_side(two_learners(setup), setup),
        ("left", "right", "kernel", "gamma"),
        wide=True,
        more_controls=("enlarge", "k", "m", "stop_ratio"),
    ),
    "posonly": PlaygroundView(
        "Dividing by c",
        lambda setup, _: side_by_side(dividing_by_c(setup), setup),
        ("kernel", "gamma"),
        wide=True,
    ),
    "motifs": PlaygroundView(
        "Motif negatives", _motifs, ("motifs",), ("known_links", "seed", "reveal")
    ),
    "leaks": PlaygroundView("Leaks", _leaks, ("leak", "enlarge", "k", "gamma"), wide=True),
    "precisions": PlaygroundView(
        "",
        lambda setup, _: side_by_side(two_precisions(setup), setup),
        ("labelled", "labelling", "top", "kernel", "gamma"),
        ("shape", "size", "noise", "seed"),
        wide=True,
    ),
}
TABS = {name: view.title for name, view in VIEWS.items() if view.title}
