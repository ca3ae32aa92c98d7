"""The Gene page: finding a gene, and its terms, regulators and neighbours."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pucore.analysis.assignments import about_electronic, about_probability, aspect_named
from pucore.analysis.gene import (
    BEST,
    FURTHER_MATCH,
    FURTHER_PROBABILITY,
    MOST_GENES,
    as_table,
    evidence_codes,
    gene_regulators,
    gene_terms,
)
from pucore.analysis.similarity_network import gene_graph, neighbour_table
from pucore.analysis.term_graph import MOST_TERMS, term_graph
from pucore.api.result import rank
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import Match, gene_matcher
from pucore.datasets.labels import Labels
from pucore.datasets.releases import predicted_from_sequence
from pucore.regulation.links import link_papers, regulator_labels
from pucore.regulation.regulators import regulator_rows
from pucore.sources.base import LEAST_CORRELATION
from pucore.sources.sequence import LARGEST_EVALUE
from pucore.tasks.method import Settings
from pucore.tasks.task import Task
from pucore.ui.answer.candidates import database_link, show_evidence
from pucore.ui.assignments import aspect_titles, aspects_with_probability
from pucore.ui.runtime import link
from pucore.ui.runtime.markdown import message, plain
from pucore.ui.runtime.queues import compute
from pucore.ui.runtime.shell import link_to, link_to_answer
from pucore.ui.widgets import url
from pucore.ui.widgets.controls import auto_controls, electronic_toggle, least_control
from pucore.ui.widgets.display import (
    aspect_in_words,
    chosen_row,
    fitted,
    linked_papers,
    number_column,
    paper_link,
    save_table,
    share_columns,
)
from pucore.ui.widgets.network import Expansions, show_network
from pucore.ui.widgets.pickers import annotation_controls, operon_toggle

_OPENING_GENES = ("YJR098C", "ykgM", "CFAP299")
_MOST_OFFERS = 8
_ONE_OF: dict[str, Any] = {"required": True, "label_visibility": "collapsed"}
_ONLY_OF_PREDICTED = ("shares_operon", "electronic")
_columns = st.column_config


def pick_gene(dataset: Dataset) -> int:
    """The row of the gene searched for. If there is no such gene, offers some and ends the page."""
    matcher = gene_matcher(dataset)
    found = (name for name in _OPENING_GENES if matcher.match(name).gene)
    opening = next(found, dataset.genes.index[0])
    search, about = st.columns([1, 3], gap="medium")
    with search:
        query = url.bound(
            st.text_input,
            "Gene",
            "gene",
            opening,
            str,
            icon=":material/search:",
            help="A name, id or alias, or words from a description.",
        )
    match = matcher.match(query.strip() or opening)
    with about:
        if not match.gene:
            _offer(dataset, match)
            st.stop()
        row = int(dataset.rows([match.gene])[0])
        _introduce(dataset, row, matcher.explain(match) if match.outcome == "date" else "")
    return row


def _offer(dataset: Dataset, match: Match) -> None:
    genes, matcher, text = dataset.genes, gene_matcher(dataset), match.text.strip()
    words = genes["name"] + "\t" + genes["description"]
    described = genes.index[words.str.contains(text, case=False, regex=False)]
    offers = list(dict.fromkeys(match.candidates or [*matcher.suggest(text), *described]))
    why = matcher.explain(match) if match.candidates else f"No gene of {dataset.name} is called so."
    st.warning(plain(f"{text[:80]}: {why}{' These come closest.' if offers else ''}"))
    for gene in offers[:_MOST_OFFERS]:
        label = f"{matcher.name(gene)}: {genes.at[gene, 'description'][:90]}".strip(": ")
        link_to("gene", label, gene=gene)


def _introduce(dataset: Dataset, row: int, note: str) -> None:
    gene = dataset.genes.iloc[row]
    names = [name for name in (gene.name, *gene["aliases"].split("|")) if name != gene["name"]]
    also = ", ".join(list(filter(None, names))[:5])
    with st.container(gap="xsmall"):
        st.markdown(f"**{plain(gene['name'])}**" + (f" &nbsp;:gray[{plain(also)}]" if also else ""))
        st.caption(plain(f"{note} {gene['description']}"))
        with st.container(horizontal=True):
            database_link(dataset, row)
            if dataset.has("regulators"):
                for regulator, rows in regulator_rows(dataset).items():
                    if row in rows:
                        link_to_answer(f"Targets of {regulator}", "regulator", regulator)


def show_terms(dataset: Dataset, row: int) -> None:
    with st.sidebar:
        about = (
            f"Beyond the best {BEST} of each aspect, hide a term if a narrower one is known too, "
            f"or about as likely, and a predicted one with over {MOST_GENES:,} genes."
        )
        specific = url.toggle("Most specific only", "specific", True, help=about)
    labels, aspect = annotation_controls(dataset), None
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    if len(aspects := aspect_titles(labels)) > 1:
        with toolbar:
            titles = {"all": "All"} | {key: plain(title) for key, title in aspects.items()}
            chosen = url.choice("Aspect", "of", titles, "all", st.segmented_control, **_ONE_OF)
        aspect = None if chosen == "all" else aspect_named(labels, chosen)
    settings, terms = _terms(dataset, labels, row, toolbar, aspect, specific)
    if left_out := about_electronic(terms):
        toolbar.caption(message(left_out), width="stretch")
    columns = {"aspect": _columns.TextColumn("Aspect", width=80)} if terms["aspect"].any() else {}
    if terms["electronic"].any():
        about = "The gene already has this term by an unreviewed electronic annotation."
        columns = {"electronic": _columns.CheckboxColumn("IEA", width=45, help=about)} | columns
    shown = terms.assign(aspect=terms["aspect"].map(aspect_in_words))
    order = (
        f"The {BEST} terms of each aspect that would tell most come first, however unlikely: a "
        "term tells more if few genes have it, and if it is unlike those above it."
    )
    _known_and_predicted(dataset, labels, settings, row, shown, columns, order)
    if len(terms):
        save_table(as_table(dataset, row, terms), f"{dataset.genes['name'].iloc[row]} terms")


def show_term_graph(dataset: Dataset, row: int) -> None:
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    _, terms = _terms(dataset, annotation_controls(dataset), row, toolbar)
    aspects = {aspect: aspect_in_words(aspect) for aspect in sorted(set(terms["aspect"]))}
    if not aspects:
        st.info("No term is known or predicted for this gene.")
        return
    # The aspect may come from another gene's link.
    if link.current().get("aspect") not in aspects:
        link.write(aspect=None)
    with st.container(horizontal=True, vertical_alignment="center"):
        first = terms["aspect"].iloc[0]
        aspect = url.choice("Aspect", "aspect", aspects, first, st.segmented_control, **_ONE_OF)
        st.caption(
            f"Up to {MOST_TERMS} known and {MOST_TERMS} predicted terms, under broader ones. "
            + about_probability(terms)
        )
    title = f"{aspects[aspect]} terms of {dataset.genes['name'].iloc[row]}"
    show_network(term_graph(dataset, terms[terms["aspect"] == aspect], title))


def show_regulators(dataset: Dataset, row: int) -> None:
    gene = dataset.genes.index[row]
    if not dataset.has("regulations"):
        st.info("There are no known links to learn from, so this gene's regulators are not ranked.")
        link_to("networks", "See what expression alone suggests", regulators="", gene=gene)
        return
    labels = regulator_labels(dataset)
    with st.sidebar:
        hide_mates = operon_toggle(dataset)
    settings, least, _ = _controls(dataset, labels)
    table = compute(
        "Scoring all regulators", lambda: gene_regulators(dataset, labels, row, least, settings)
    )
    if hide_mates and (mates := table["shares_operon"].astype(bool)).any():
        st.caption(
            plain(
                f"Hidden, since an operon mate is a known target: {', '.join(table.index[mates])}."
            )
        )
        table = table[~mates]
    columns = {
        "effect": _columns.TextColumn("Effect", help="For a prediction, the likely effect."),
        "shares_operon": _columns.CheckboxColumn(
            "Operon mate", help="Another gene of this operon is a known target."
        ),
    }
    _known_and_predicted(dataset, labels, settings, row, table, columns)
    if len(table):
        saved = table.drop(columns="aspect").reset_index(names="regulator")
        save_table(saved, f"{dataset.genes['name'].iloc[row]} regulators")
    link_to("networks", "See them as a network", regulators="", gene=gene, cut=least)


def show_neighbours(dataset: Dataset, row: int) -> None:
    gene = dataset.genes.index[row]
    table = compute("Finding neighbours", lambda: neighbour_table(dataset, gene))
    rule = (
        f"A neighbour interacts, aligns with E ≤ {LARGEST_EVALUE:g}, or has an expression profile "
        f"or embedding that correlates by {LEAST_CORRELATION} or more."
    )
    if table.empty:
        st.info(f"This gene has no neighbour in this data. {rule}")
        return
    expansions = Expansions()
    show_network(gene_graph(dataset, gene, expansions.nodes), expansions=expansions)
    st.caption(rule)
    table, papers = linked_papers(table)
    config = {"name": "Neighbour", "evidence": "Link", **papers}
    config |= {"description": "Description", "gene": "Id"}
    other = chosen_row(table, config, "neighbours")
    link_to("gene", f"More on {other['name']}", gene=other["gene"])


def _terms(
    dataset: Dataset,
    labels: Labels,
    row: int,
    toolbar: DeltaGenerator,
    aspect: str | None = None,
    specific_only: bool = False,
) -> tuple[Settings, pd.DataFrame]:
    """Return the settings and the gene's terms. The `toolbar` offers the electronic ones."""
    settings, least, least_match = _controls(dataset, labels)
    if predicted_from_sequence(dataset, labels):
        st.caption("Known terms with the evidence SEQ were themselves predicted from sequence.")
    with toolbar:
        choices: dict[str, Any] = {"aspect": aspect, "specific_only": specific_only}
        choices["with_electronic"] = electronic_toggle(labels)
    terms = compute(
        "Scoring all terms",
        lambda: gene_terms(dataset, labels, row, least, settings, least_match, **choices),
    )
    return settings, terms


def _controls(dataset: Dataset, labels: Labels) -> tuple[Settings, float, float | None]:
    """Return the settings and the limit, and a limit for the match if only some terms need it."""
    above = st.sidebar.container()
    settings = auto_controls(dataset, labels)
    recorded = aspects_with_probability(dataset, labels, settings)
    with above:
        least = least_control("least", recorded.any(), FURTHER_PROBABILITY, FURTHER_MATCH)
        if labels.kind == "term":
            st.caption(f"The best {BEST} terms of each aspect are shown even below the limit.")
        if recorded.all() or not recorded.any():
            return settings, least, None
        least_match = least_control("least_match", False, FURTHER_PROBABILITY, FURTHER_MATCH)
        st.caption("The match stands in for terms that have no track record.")
        return settings, least, least_match


def _known_and_predicted(
    dataset: Dataset,
    labels: Labels,
    settings: Settings,
    row: int,
    table: pd.DataFrame,
    extra: Mapping[str, Any],
    order: str = "",
) -> None:
    kind = labels.kind
    table = table.reset_index(names=kind)
    predicted, known = table[~table["known"]], table[table["known"]]
    shares = share_columns(predicted)
    # The best terms are shown however unlikely, and with two digits many would read as 0.
    for share in shares.keys() & {"probability", "match"}:
        shares[share]["type_config"]["format"] = "%.3f"
    # The table's edge may cut words, but a number that it cuts reads as another number.
    widest = 220 if {"probability", "match"} <= shares.keys() else 280
    name = {"name": _columns.TextColumn(kind.capitalize(), width=fitted(table["name"], widest))}
    size = {"genes": number_column("Genes", table["genes"], help="How many are known.")}
    listing, reasons = st.container(key="wrapping-predicted").columns([7, 3], gap="medium")
    with listing:
        st.markdown(f"**Predicted {kind}s**")
        if predicted.empty:
            st.caption("None is likely enough. Lower the limit in the sidebar to see more.")
        else:
            columns = name | shares | size | dict(extra)
            chosen = chosen_row(predicted, columns, "predicted", rows=BEST)
            if note := f"{order} {about_probability(predicted)}".strip():
                st.caption(note)
            with reasons:
                _why(Task(dataset, labels, chosen[kind]), settings, row)
    listing, links = st.container(key="wrapping-known").columns([7, 3], gap="medium")
    with listing:
        st.markdown(f"**Known {kind}s**")
        if known.empty:
            st.caption("None.")
        else:
            columns = name | size | {k: v for k, v in extra.items() if k not in _ONLY_OF_PREDICTED}
            chosen = chosen_row(known, columns, "known", rows=8)
            with links:
                _how_known(Task(dataset, labels, chosen[kind]), row, chosen.get("learnable", True))


def _why(task: Task, settings: Settings, row: int) -> None:
    st.markdown(f"**Why {plain(task.title)}?** :gray[Tick a row for another.]")
    show_evidence(rank(task, settings), row)
    _link_to_class(task)


def _how_known(task: Task, row: int, learnable: bool) -> None:
    st.markdown(f"**{plain(task.title)}**")
    if task.kind == "term" and (codes := evidence_codes(task, row)):
        st.caption(plain(f"{task.key}, with the evidence {', '.join(codes)}."))
    if task.kind == "regulator" and (
        cited := paper_link(link_papers(task.dataset, task.key, [row])[0])
    ):
        st.markdown(f"Reported in {cited}.")
    if learnable:
        _link_to_class(task)


def _link_to_class(task: Task) -> None:
    if task.kind == "term":
        link_to_answer("All candidates, and how far to trust them", "term", task.key)
    else:
        link_to_answer("All targets, and how far to trust them", "regulator", task.key)
