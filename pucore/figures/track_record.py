"""Pictures of a track record."""

from collections.abc import Mapping

import plotly.graph_objects as go

from pucore.evaluation.track_record import OUTCOMES, Record
from pucore.figures import style
from pucore.figures.style import styled
from pucore.tasks.leads import LEADS
from pucore.tasks.track_record import Outcome, Tally
from pucore.wording import percent

_COLOURS = {
    Outcome.EXPERIMENT: style.PREDICTED,
    Outcome.HOMOLOGY: style.SERIES[4],
    Outcome.OTHER: style.SYNTHETIC,
}


def record_figure(record: Record) -> go.Figure:
    return _confirmed(record.tallies, {f"Most {m}": rate for m, rate in record.popular.items()})


def leads_figure(record: Record) -> go.Figure:
    tallies = sorted(record.by_lead().items(), key=lambda item: -item[1].rate)
    return _confirmed({LEADS[kind].title: tally for kind, tally in tallies}, {})


def _confirmed(tallies: Mapping[str, Tally], baselines: dict[str, float]) -> go.Figure:
    """A bar for each, split by evidence, above the `baselines` and chance for the last."""
    figure, names = go.Figure(), list(tallies)
    told = [o for o in _COLOURS if any(tally.outcomes[o] for tally in tallies.values())]
    for outcome in told or [Outcome.OTHER]:
        name = OUTCOMES[outcome].removeprefix("by ").removesuffix(" evidence").capitalize()
        alone = told in ([], [Outcome.OTHER])
        figure.add_bar(
            y=names,
            x=[tally.outcomes[outcome] / tally.listed for tally in tallies.values()],
            customdata=[(tally.outcomes[outcome], tally.listed) for tally in tallies.values()],
            name="Confirmed" if alone else name,
            showlegend=not alone,
            marker_color=style.PREDICTED if alone else _COLOURS[outcome],
            hovertemplate="%{customdata[0]:,} of %{customdata[1]:,}",
        )
    totals = {name: tally.rate for name, tally in tallies.items()}
    baselines = baselines | {"Any gene": tallies[names[-1]].chance}
    totals |= baselines
    figure.add_bar(
        y=list(baselines),
        x=list(baselines.values()),
        marker_color=style.GUIDE,
        showlegend=False,
        hoverinfo="skip",
    )
    figure.update_traces(orientation="h")
    for name, total in totals.items():
        figure.add_annotation(x=total, y=name, text=percent(total), xanchor="left", showarrow=False)
    widest = 1.3 * max(*totals.values(), 0.05)
    return styled(
        figure,
        95 + 26 * len(totals),
        barmode="stack",
        xaxis={"title": "Confirmed later", "tickformat": ".0%", "range": (0, widest)},
        yaxis={"autorange": "reversed"},
        legend={"traceorder": "normal", "x": 1, "xanchor": "right", "font_size": 11},
    )
