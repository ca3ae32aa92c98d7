import numpy as np
import plotly.graph_objects as go
import pytest
from scipy.spatial import KDTree

from pucore.figures.motif_steps import motif_figure
from pucore.figures.playground import boundary, enclosure, panels_figure, steps_figure
from pucore.playground.leaks import leaky_and_clean
from pucore.playground.motifs import motif_steps
from pucore.playground.precisions import two_precisions
from pucore.playground.runs import run
from pucore.playground.scene import GRID, on_grid
from pucore.playground.setup import Setup
from pucore.playground.steps import four_steps, steps


@pytest.fixture(scope="module")
def scenes():
    return steps(run(Setup()), [0, 1, 2, 3])


def test_the_dictionaries_are_valid_plotly_figures(scenes):
    assert len(go.Figure(steps_figure(scenes, True)).frames) == len(scenes)
    assert go.Figure(motif_figure(motif_steps(Setup()), True)).frames
    leaks = [test.scene for test in leaky_and_clean(Setup())]
    assert go.Figure(panels_figure(leaks, True)).layout.grid.columns == 2


@pytest.mark.parametrize("reveal", [True, False])
def test_every_point_is_drawn_once_and_the_truth_only_when_revealed(scenes, reveal):
    figure, points = steps_figure(scenes, reveal), scenes[0].points
    names = [trace["name"] for trace in figure["data"]]
    for frame in figure["frames"]:
        rows = {n: list(t.get("customdata", [])) for n, t in zip(names, frame["data"], strict=True)}
        assert sorted(row for some in rows.values() for row in some) == list(range(len(points)))
        ringed = sorted(row for name in rows if name.startswith("Hidden") for row in rows[name])
        assert ringed == np.flatnonzero(points.hidden & reveal).tolist()


def test_the_still_lists_each_mark_once():
    traces = panels_figure(four_steps(run(Setup())), True)["data"]
    listed = [trace["name"] for trace in traces if trace["showlegend"]]
    assert sorted(listed) == sorted({trace["name"] for trace in traces} - {"Shading"})
    assert {trace["xaxis"] for trace in traces} == {"x", "x2", "x3", "x4"}


def test_each_top_is_marked_on_its_own_panel_and_candidates_fade_the_labelled_points():
    scenes = two_precisions(Setup(shape="overlap", labelled=60))
    traces = go.Figure(panels_figure(scenes, True)).data
    drawn = {(trace.name, trace.xaxis): np.c_[trace.x, trace.y] for trace in traces}
    for scene, axis, labelled in zip(
        scenes, ("x", "x2"), ("Labelled positive", "Labelled, left out"), strict=True
    ):
        marked = {"In the top: a hit": scene.hits, "In the top: a miss": scene.misses}
        for name, rows in (marked | {labelled: scene.points.labelled}).items():
            assert np.allclose(drawn[name, axis], scene.points.xy[rows], atol=1e-3)
    assert ("Labelled positive", "x2") not in drawn


def test_the_boundary_of_a_disc_is_its_circle():
    curve = boundary(on_grid(1.5 - np.linalg.norm(GRID - (1, 0), axis=1)))[:-1]
    assert np.allclose(np.linalg.norm(curve - (1, 0), axis=1), 1.5, atol=0.01)


def test_an_enclosure_leaves_out_what_the_negatives_surround():
    angles = np.linspace(0, 2 * np.pi, 60)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    outline = enclosure(ring)
    gaps = np.isnan(outline[:, 0])
    assert gaps.sum() == 2
    assert KDTree(ring).query(outline[~gaps])[0].max() < 0.3
