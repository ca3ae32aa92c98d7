"""The strongest enriched terms of a gene list."""

import textwrap

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from pucore.figures import style

MOST_TERMS = 12


def enrichment_figure(table: pd.DataFrame) -> go.Figure:
    """A bar for each of the first rows of an enrichment, coloured by aspect."""
    shown, figure = table.head(MOST_TERMS).reset_index(drop=True), go.Figure()
    for aspect, some in shown.groupby("aspect", sort=False):
        figure.add_bar(
            y=some.index,
            x=-np.log10(some["q"].clip(lower=1e-300)),
            name=style.as_text(aspect.rpartition("_")[2].capitalize() or "Gene set"),
            orientation="h",
            width=0.75,
            text=[f"{row.shared:,} of {row.genes:,}" for row in some.itertuples()],
            textposition="auto",
            textangle=0,
            cliponaxis=False,
            customdata=some[["q", "expected"]],
            hovertemplate="%{text} genes are on the list, and chance would give "
            "%{customdata[1]:.2g}. q = %{customdata[0]:.1e}<extra></extra>",
        )
    names = [textwrap.shorten(name, 52, placeholder="…") for name in shown["name"]]
    ticks = {"tickvals": shown.index, "ticktext": list(map(style.as_text, names))}
    return style.styled(
        figure,
        110 + 26 * len(shown),
        showlegend=True,
        barmode="overlay",
        xaxis={"title": "Evidence (−log10 q)"},
        yaxis={"autorange": "reversed", "automargin": True, **ticks},
    )
