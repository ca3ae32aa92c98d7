"""Finding a gene by any of its names, and saying what it is."""

import streamlit as st

from pucore.datasets.databases import database_name, gene_addresses
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import Match, gene_matcher
from pucore.regulation.regulators import regulator_rows
from pucore.ui import url
from pucore.ui.shell import link_to
from pucore.ui.text import plain

_OPENING_GENES = ("YJR098C", "ykgM")
_MOST_OFFERS = 8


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
            if address := gene_addresses(dataset)[row]:
                st.page_link(address, label=database_name(dataset), icon=":material/open_in_new:")
            if dataset.has("regulations"):
                for regulator, rows in regulator_rows(dataset).items():
                    if row in rows:
                        link_to("regulation", f"Targets of {regulator}", regulator=regulator)
