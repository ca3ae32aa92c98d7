"""A sequence logo. The letters are outlines, so they stretch without a font."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from scipy import special

from pucore.figures import style

_COLOURS = {"A": style.PREDICTED, "C": style.NEGATIVE, "G": style.SYNTHETIC, "T": style.KNOWN}
_WIDTH = 0.9


def _arc(start: float, stop: float, radius: float) -> list[tuple[float, float]]:
    turns = np.radians(np.linspace(start, stop, 24))
    return list(zip(0.5 + radius * np.cos(turns), 0.5 + radius * np.sin(turns), strict=True))


#: Each within the unit square. The hole of the A is joined to its outline by a slit of no width.
_OUTLINES = {
    "A": [
        *((0, 0), (0.39, 1), (0.61, 1), (1, 0), (0.78, 0), (0.7, 0.23), (0.5, 0.23), (0.5, 0.4)),
        *((0.64, 0.4), (0.5, 0.78), (0.36, 0.4), (0.5, 0.4), (0.5, 0.23), (0.3, 0.23), (0.22, 0)),
    ],
    "C": [*_arc(35, 325, 0.5), *_arc(325, 35, 0.31)],
    "G": [*_arc(40, 360, 0.5), (0.52, 0.5), (0.52, 0.35), *_arc(331, 40, 0.31)],
    "T": [(0, 1), (1, 1), (1, 0.82), (0.61, 0.82), (0.61, 0), (0.39, 0), (0.39, 0.82), (0, 0.82)],
}


def letter_heights(matrix: pd.DataFrame) -> pd.DataFrame:
    """In bits: each position's information, shared out by the frequency of its bases."""
    return matrix.mul(2 - special.entr(matrix).sum(axis="columns") / np.log(2), axis="index")


def logo_figure(matrix: pd.DataFrame) -> go.Figure:
    """`matrix` is positions by bases."""
    heights, shapes = letter_heights(matrix), {base: list[np.ndarray]() for base in _OUTLINES}
    for position, letters in heights.iterrows():
        stacked = letters.sort_values(kind="stable")
        for (base, height), top in zip(stacked.items(), stacked.cumsum(), strict=True):
            corner = position - _WIDTH / 2, top - height
            shapes[base].append(np.array(_OUTLINES[base]) * (_WIDTH, height) + corner)
    figure = go.Figure()
    for base, outlines in shapes.items():
        x, y = style.joined(outlines).round(3).T
        filled = {"fill": "toself", "fillcolor": _COLOURS[base], "hoverinfo": "skip"}
        figure.add_scatter(x=x, y=y, name=base, mode="none", **filled)
    shares = [", ".join(f"{b} {s:.0%}" for b, s in row.items()) for _, row in matrix.iterrows()]
    unseen = {"opacity": 0, "hovertext": shares, "hoverinfo": "text"}
    figure.add_bar(x=matrix.index, y=np.full(len(matrix), 2), **unseen)
    return style.styled(
        figure,
        230,
        showlegend=False,
        xaxis={"title": "Position in the site", "dtick": 1, "fixedrange": True},
        yaxis={"title": "Bits", "range": (0, 2), "dtick": 1, "fixedrange": True},
    )
