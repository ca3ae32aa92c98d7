"""Pictures of a track record."""

import plotly.graph_objects as go

from pucore.evaluation.track_record import OUTCOMES, Record
from pucore.figures import style
from pucore.figures.style import styled
from pucore.records.track_record import Outcome, Tally
from pucore.tasks.leads import LEADS
from pucore.wording import percent

_COLOURS = {
    Outcome.EXPERIMENT: style.PREDICTED,
    Outcome.HOMOLOGY: style.SERIES[4],
    Outcome.OTHER: style.SYNTHETIC,
}


#: A bar's label, and its tally, or else the rate of a baseline.
_Bar = tuple[str, Tally | float]
_BETWEEN_GROUPS = 0.5


def record_figure(record: Record) -> go.Figure:
    """Draw each tally above the baselines that were measured on the same classes."""
    groups: list[list[_Bar]] = []
    for title, tally in record.tallies.items():
        popular = [(f"vs most {name}", rate) for name, rate in tally.popular.items()]
        groups.append([(f"<b>{title}</b>", tally), *popular, ("vs any gene", tally.chance)])
    return _confirmed(record, groups)


def leads_figure(record: Record) -> go.Figure:
    tallies = sorted(record.by_lead().items(), key=lambda item: -item[1].rate)
    bars: list[_Bar] = [(LEADS[kind].title, tally) for kind, tally in tallies]
    return _confirmed(record, [[*bars, ("Any gene", tallies[0][1].chance)]])


def _confirmed(record: Record, groups: list[list[_Bar]]) -> go.Figure:
    """Draw groups of bars from the top down. A tally's bar is split by evidence."""
    numbered = [(number, *bar) for number, group in enumerate(groups) for bar in group]
    bars = {at + number * _BETWEEN_GROUPS: bar for at, (number, _, bar) in enumerate(numbered)}
    tallies = {place: bar for place, bar in bars.items() if isinstance(bar, Tally)}
    baselines = {place: bar for place, bar in bars.items() if not isinstance(bar, Tally)}
    figure = go.Figure()
    told = [o for o in _COLOURS if any(tally.outcomes[o] for tally in tallies.values())]
    for outcome in told or [Outcome.OTHER]:
        name = OUTCOMES[outcome].removeprefix("by ").removesuffix(" evidence").capitalize()
        alone = told in ([], [Outcome.OTHER])
        figure.add_bar(
            y=list(tallies),
            x=[tally.outcomes[outcome] / tally.listed for tally in tallies.values()],
            customdata=[(tally.outcomes[outcome], tally.listed) for tally in tallies.values()],
            name="Confirmed" if alone else name,
            showlegend=not alone,
            marker_color=style.PREDICTED if alone else _COLOURS[outcome],
            hovertemplate="%{customdata[0]:,} of %{customdata[1]:,}",
        )
    figure.add_bar(
        y=list(baselines),
        x=list(baselines.values()),
        marker_color=style.GUIDE,
        showlegend=False,
        hoverinfo="skip",
    )
    figure.update_traces(orientation="h", width=0.8)
    totals = {place: tally.rate for place, tally in tallies.items()} | baselines
    for place, rate in totals.items():
        text = percent(rate)
        if place in tallies and tallies[place].confirmed and record.tells_experiments:
            text += f" ({percent(tallies[place].by_experiment)})"
        figure.add_annotation(x=rate, y=place, text=text, xanchor="left", showarrow=False)
    title = "Confirmed later" + "<br>In brackets: by experiment" * record.tells_experiments
    widest = (1.3 + 0.6 * record.tells_experiments) * max(*totals.values(), 0.05)
    labels = {"tickvals": list(bars), "ticktext": [label for _, label, _ in numbered]}
    return styled(
        figure,
        95 + 16 * record.tells_experiments + 24 * len(totals),
        barmode="stack",
        xaxis={"title": title, "tickformat": ".0%", "range": (0, widest)},
        yaxis={"range": (max(bars) + 0.6, -0.6), "showgrid": False, "zeroline": False, **labels},
        legend={"traceorder": "normal", "x": 1, "xanchor": "right", "font_size": 11},
    )
