"""The expression of a regulator, its known targets and its candidates, as one heat map."""

from collections import Counter

import numpy as np
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from pucore.figures import style
from pucore.figures.style import as_text, styled
from pucore.regulation.profiles import gene_profiles, sample_names
from pucore.regulation.regulators import regulator_rows
from pucore.tasks.task import Task

MOST_ROWS = 25
MOST_SAMPLES = 600
_ROW_PIXELS, _GAP_PIXELS = 14, 30


def expression_figure(task: Task, candidates: np.ndarray) -> go.Figure:
    """`candidates` are gene rows, best first. A gene without a profile gets an empty row."""
    dataset = task.dataset
    profiles = gene_profiles(dataset)
    measured = np.count_nonzero(profiles, axis=1) > 0
    own, known = regulator_rows(dataset)[task.key], np.flatnonzero(task.positive)
    candidates = candidates[:MOST_ROWS]
    pattern = _main_pattern(profiles[known if measured[known].any() else candidates])
    samples = _evenly(np.argsort(pattern), MOST_SAMPLES)
    shown = _evenly(known[np.lexsort((-profiles[known] @ pattern, ~measured[known]))], MOST_ROWS)
    titled = {
        "The regulator's own transcript": own,
        f"Known targets ({len(shown)} of {task.positive.sum():,})": shown,
        f"Top {len(candidates)} candidates, best first": candidates,
    }
    panels = {title: rows for title, rows in titled.items() if len(rows)}
    sizes = [len(rows) for rows in panels.values()]
    height = _ROW_PIXELS * sum(sizes) + _GAP_PIXELS * (len(sizes) - 1)
    figure = make_subplots(
        len(panels),
        shared_xaxes=True,
        row_heights=sizes,
        vertical_spacing=_GAP_PIXELS / height,
        subplot_titles=list(panels),
    )
    names = (dataset.genes["name"] + np.where(measured, "", " (no profile)")).to_numpy()
    scale = np.where(measured, np.sqrt(profiles.shape[1]), np.nan).astype(np.float32)
    for place, rows in enumerate(panels.values(), 1):
        heat = go.Heatmap(
            z=profiles[np.ix_(rows, samples)] * scale[rows, None],
            hoverongaps=False,
            x=_distinct(sample_names(dataset)[samples]),
            y=_distinct(names[rows]),
            coloraxis="coloraxis",
            hovertemplate="%{y} in %{x}<br>%{z:.1f} standard deviations<extra></extra>",
        )
        figure.add_trace(heat, place, 1)
    figure.update_annotations(x=0, xanchor="left", font_size=13)
    figure.update_yaxes(
        type="category", autorange="reversed", dtick=1, tickfont_size=11, showgrid=False
    )
    figure.update_xaxes(type="category", showticklabels=False, ticks="")
    figure.update_xaxes(title="Samples", row=len(panels))
    bar = {"title": "Against the<br>gene's mean", "thickness": 10, "lenmode": "pixels", "len": 180}
    bar |= {"y": 1, "yanchor": "top", "tickvals": [-3, 0, 3], "ticktext": ["−3 SD", "0", "+3 SD"]}
    colours = {"colorscale": style.DIVERGING, "cmin": -3, "cmax": 3, "colorbar": bar}
    return styled(figure, height + 70, coloraxis=colours)


def _main_pattern(profiles: np.ndarray) -> np.ndarray:
    """The first principal component over samples, turned so that most genes rise with it."""
    pattern = np.linalg.svd(_evenly(profiles, 200), full_matrices=False)[2][0]
    return pattern if np.sum(profiles @ pattern) >= 0 else -pattern


def _evenly(values: np.ndarray, most: int) -> np.ndarray:
    return values[np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)]


def _distinct(labels: np.ndarray) -> list[str]:
    """Plotly merges the rows or columns that share a label, so repeats get an invisible mark."""
    seen: Counter[str] = Counter()
    distinct = []
    for label in map(as_text, labels):
        distinct.append(label + "\u200b" * seen[label])
        seen[label] += 1
    return distinct
