"""What the answer for a regulator adds: signs, operons, expression, network and motifs."""

from functools import partial
from typing import Any

import streamlit as st

from pucore.analysis.binding_sites import binding_sites
from pucore.api.result import Result
from pucore.figures.expression import MOST_ROWS, expression_figure
from pucore.figures.logo import logo_figure
from pucore.learners.posonly import LabelFrequency
from pucore.regulation.links import withheld_targets
from pucore.regulation.motifs import LEAST_COUNT, LEAST_Z, NETWORKS, motif_census
from pucore.regulation.pairs import MotifPairs
from pucore.regulation.triads import TRIADS
from pucore.sources.promoters.sites import RARE
from pucore.sources.promoters.words import PROMOTERS
from pucore.ui.answer.tabs import show_answer, show_neighbourhood
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.queues import compute
from pucore.ui.widgets import url
from pucore.ui.widgets.display import chart, download, save_table
from pucore.wording import count

_columns = st.column_config
_COLUMNS = {
    "withheld": _columns.CheckboxColumn(
        "Withheld", width=76, help="A known target that the method was not told about."
    ),
    "sign": _columns.TextColumn(
        "Likely sign",
        width=88,
        help="That of the known targets it is expressed with or, if they have none, from its "
        "correlation with the regulator.",
    ),
    "operon": _columns.TextColumn("Operon", width=100),
}


def show_targets(result: Result) -> None:
    task, model = result.task, result.scores.model
    if withheld_targets(task).any():
        st.markdown(_recovery(result))
    if (frequency := getattr(model, "frequency_", None)) and frequency.estimated:
        st.markdown(_estimate(frequency, result), help="The intervals are 95% intervals.")

    views = {"network": ("Network", partial(show_neighbourhood, result))}
    if task.dataset.has("expression"):
        views = {"expression": ("Expression", partial(_expression, result)), **views}
    if task.dataset.has(PROMOTERS):
        views = {"site": ("Binding site", partial(_binding_site, result)), **views}
    if isinstance(model, MotifPairs):
        views["motifs"] = ("Motifs", partial(_motifs, result, model))
    without_operons = () if task.dataset.has("operons") else ("operon",)
    columns = {name: column for name, column in _COLUMNS.items() if name not in without_operons}
    if task.dataset.has_predicted_operons:
        about = "Predicted from strand and distance."
        columns["operon"] = _columns.TextColumn("Likely operon", width=150, help=about)
    show_answer(result, columns, views)


def _recovery(result: Result) -> str:
    withheld = withheld_targets(result.task)[result.candidates]
    total = int(withheld.sum())
    return (
        f"You withheld **{count(total, 'known target')}**, and "
        f"**{withheld[:total].sum():,}** came back in the top {total:,}. Chance would bring back "
        f"{total * withheld.mean():.1f}. Other pages use all known targets."
    )


def _estimate(frequency: LabelFrequency, result: Result) -> str:
    (low, high), (fewest, most) = frequency.interval, frequency.unknown_interval
    whole_network = result.settings.method_name == "posonly-pairs"
    what = "the network's links" if whole_network else f"the targets of {plain(result.task.title)}"
    return (
        f"PosOnly puts the known share of {what} at **c = {frequency.c:.2g}** ({low:.2g} to "
        f"{high:.2g}), which leaves **{frequency.unknown:,.0f}** unknown ({fewest:,.0f} to "
        f"{most:,.0f}). That number and the matches run high where held-out precision is low."
    )


def _expression(result: Result) -> None:
    st.caption(
        "A good candidate rises and falls with the known targets, or with some of them. Samples "
        "are ordered by the known targets' main pattern. Of more than "
        f"{MOST_ROWS} known targets an even sample is drawn."
    )
    chart(expression_figure(result.task, result.candidates), "expression")


def _binding_site(result: Result) -> None:
    sites = compute("Learning the binding site", lambda: binding_sites(result))
    if not sites.found:
        st.info(plain(sites.summary))
        return
    st.markdown(plain(sites.summary))
    chart(logo_figure(sites.matrix), "binding-site")
    with st.container(horizontal=True, vertical_alignment="center"):
        known = url.toggle("Known targets too", "known_sites")
        table = sites.table(include_known=known)
        save_table(table, f"{result.task.title} sites")
        download("Matrix for MEME", sites.meme, result.task.title, "meme")
    config = {
        "rank": _columns.Column("#", width=56),
        "name": _columns.TextColumn("Gene", width=82),
        "site": _columns.TextColumn("Best site", width=230),
        "share": _columns.NumberColumn(
            "Promoters as good",
            format="%.2f%%",
            help="The share of all promoters whose best site fits at least as well.",
        ),
        "position": _columns.NumberColumn("Position", help="Of its base furthest from the gene."),
        "before": _columns.TextColumn("Before", help="The first gene of the operon."),
        "strand": _columns.TextColumn("Strand", help="Forward is that of the gene."),
        "bits": _columns.NumberColumn("Bits", format="%.1f"),
        "description": _columns.TextColumn("Description", width=420),
    }
    rank = (
        table["rank"].astype("str").mask(table["known"] == 1, "known") if known else table["rank"]
    )
    shown = table.assign(share=100 * table["share"], rank=rank)[list(config)]
    st.dataframe(shown, column_config=config, hide_index=True, placeholder="")
    st.caption(f"Every promoter has a best site. Take it as real only within the best {RARE:.0%}.")


def _motifs(result: Result, model: MotifPairs) -> None:
    st.markdown(
        "Wherever three genes form a motif, the links that they lack are taken as negatives. "
        + plain(model.in_words())
    )
    census = motif_census(result.task.dataset, result.task.labels, result.settings.seed)
    drawn = [", ".join(f"{'ABC'[a]}→{'ABC'[b]}" for a, b in links) for links in TRIADS.values()]
    config: dict[str, Any] = {
        "triad": "Pattern",
        "links": "Its links",
        "count": _columns.NumberColumn("In the known network", format="localized"),
        "expected": _columns.NumberColumn("In rewired networks", format="%,.1f"),
        "z": _columns.NumberColumn("z-score", format="%.1f"),
        "used": _columns.CheckboxColumn("Used"),
    }
    table = census.assign(triad=census.index, links=drawn, used=census.index.isin(model.motifs))
    st.dataframe(
        table.sort_values("z", ascending=False),
        column_config=config,
        column_order=list(config),
        hide_index=True,
        height="content",
    )
    st.caption(
        f"In each of {NETWORKS} rewired networks, every gene keeps its number of links. A pattern "
        f"that occurs {LEAST_COUNT} times or more with a z-score of {LEAST_Z:g} or more is a "
        "motif. Choose others in the sidebar."
    )
