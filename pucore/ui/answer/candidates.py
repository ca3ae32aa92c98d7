"""The table of candidates: search, filters, downloads, and a closer look at one gene."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from pucore.api.result import Result
from pucore.auto.evidence import evidence
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import database_name, gene_addresses, gene_matcher
from pucore.evaluation.track_record import track_record
from pucore.formats.papers import paper_address
from pucore.installation import imported
from pucore.records.track_record import TOP
from pucore.sources.literature import LITERATURE
from pucore.tasks.leads import ELECTRONIC, LEADS
from pucore.tasks.method import OF_CANDIDATES
from pucore.tasks.papers import shared_papers
from pucore.tasks.popularity import little_studied_in_words
from pucore.ui.answer.candidate_table import (
    MOST_EXPLAINED,
    candidate_table,
    listed_table,
    marks_legend,
)
from pucore.ui.answer.filters import filtered_by_link, show_electronic
from pucore.ui.runtime.markdown import plain
from pucore.ui.runtime.shell import link_to
from pucore.ui.widgets import url
from pucore.ui.widgets.display import (
    aspect_in_words,
    chosen_row,
    download,
    paper_link,
    picture_format_control,
    table_downloads,
)
from pucore.wording import count, examples, probability_in_words

_ROWS = 13
#: So many shared papers are linked one by one, and so many go into the one link to them all.
_PAPERS_NAMED, _PAPERS_LINKED = 3, 100


def show_candidates(result: Result, columns: Mapping[str, Any]) -> tuple[Result, int | None]:
    """Returns the result as the visitor has filtered it, and the row of the gene to look at."""
    toolbar = st.container(horizontal=True, vertical_alignment="center")
    electronic, said, body = st.empty(), st.empty(), st.container()
    footer = st.container(horizontal=True, vertical_alignment="center")
    with footer:
        about = "Near-identical proteins share one row, marked with +. Tick it to see them all."
        fold = result.task.dataset.has("hits") and url.toggle(
            "Fold copies", "fold", True, help=about
        )
    with toolbar:
        result = filtered_by_link(result).filtered(fold_copies=fold)
        _downloads(result)
    with electronic:
        show_electronic(result)
    total, settled = len(result.candidates), _why_unlisted(result)
    if settled or not total:
        said.info(plain(settled or "No candidate matches. Clear the search or a filter."))
    if not total:
        return result, None
    table, config = candidate_table(result, columns)
    with body:
        chosen = chosen_row(table, config, "candidates", rows=_ROWS)
    cut_short = result.has_evidence and total > MOST_EXPLAINED
    task, horizon, among = result.task, result.scores.horizon, ""
    if result.filters.little_studied:
        among = f" among {little_studied_in_words(task.dataset, task.labels, task.aspect)}"
    footer.caption(
        f"{count(total, 'candidate')}{among}. Tick a row, and look below."
        + f" The best {MOST_EXPLAINED} say why." * cut_short,
        width="stretch",
    )
    if result.has_evidence:
        footer.html(marks_legend(table), width="content")
    if horizon:
        footer.caption(probability_in_words(horizon), width="content")
    return result, chosen.name


def _why_unlisted(result: Result) -> str:
    """Empty unless the search names one gene, which is not listed."""
    if not result.filters.search:
        return ""
    task, matcher = result.task, gene_matcher(result.task.dataset)
    if not (match := matcher.match(result.filters.search)).gene:
        return matcher.explain(match) if match.outcome == "absent" else ""
    row, name = task.dataset.rows([match.gene])[0], matcher.name(match.gene)
    name += f" ({match.text})" * (name.casefold() != match.text.casefold())
    if task.positive[row]:
        what = {"list": "in your list", "regulator": "a known target"}.get(task.kind, "known")
        return f"{name} is already {what}, so it is no candidate. See the tab Known genes."
    if task.known_negative[row]:
        return f"{name} is known not to belong, so it is no candidate."
    if not result.ranks[row]:
        return f"{name} has the term electronically already, so it is left out."
    if row not in result.filtered(fold_copies=False).candidates:
        return f"{name} is candidate {result.ranks[row]:,}, but a filter hides it."
    return ""


def _downloads(result: Result) -> None:
    stem = f"{result.task.title} {result.settings.method_name}"
    with st.popover("Save", icon=":material/download:"):
        st.caption("The table, as searched and filtered, best first")
        table_downloads(lambda: listed_table(result), stem)
        st.caption("Figures, table, methods and how to reproduce them, in one file")
        download(
            "Report", lambda: imported("pucore.api.report").result_report(result), stem, "html"
        )
        picture_format_control()


def gene_details(result: Result, row: int) -> None:
    task, taken = result.task, result.scores.took_as_negative
    gene = task.dataset.genes.iloc[row]
    with st.container(border=True):
        also = f":gray[{plain(gene.name)}] " * (gene.name != gene["name"])
        st.markdown(f"**{plain(gene['name'])}** &nbsp;{also}&nbsp;{plain(gene['description'])}")
        if task.aspect and not task.labels.annotated(task.aspect)[row]:
            st.caption(plain(f"No {aspect_in_words(task.aspect).lower()} is known for this gene."))
        if taken is not None and taken[row]:
            st.caption(
                "The method trained against this gene as a negative, which lowers its score."
            )
        show_evidence(result, row)
        if copies := result.copies.get(row):
            _show_copies(result, copies)
        with st.container(horizontal=True):
            view = "regulators" if task.kind == "regulator" else None
            link_to("gene", f"All about {gene['name']}", gene=gene.name, view=view)
            database_link(task.dataset, row)


def database_link(dataset: Dataset, row: int) -> None:
    if address := gene_addresses(dataset)[row]:
        st.page_link(address, label=database_name(dataset), icon=":material/open_in_new:")


def _record_of_kind(result: Result, kind: str) -> str:
    """Only where the record is at hand: no gene's details are to wait for a fit."""
    if result.scores.probability is None:
        return ""
    record = track_record(result.filtered(with_electronic=kind == ELECTRONIC or None))
    # The rates by kind of lead are of lists that no filter has narrowed.
    if record.narrowed or not (tally := record.by_lead().get(kind)):
        return ""
    rate = record.rate_in_words(tally)
    return f" Of such leads in a top {TOP}, strong or not, {rate} were confirmed."


def _show_copies(result: Result, copies: list[int]) -> None:
    genes = result.task.dataset.genes.iloc[copies]
    title = "1 near-identical copy" if len(copies) == 1 else f"{len(copies)} near-identical copies"
    with st.expander(title, expanded=True):
        table = {
            "#": result.ranks[copies],
            "Gene": genes["name"],
            "Description": genes["description"],
        }
        st.dataframe(pd.DataFrame(table), hide_index=True)


def show_evidence(result: Result, row: int) -> None:
    if kind := result.leads[row]:
        lead = LEADS[kind]
        st.markdown(f"**{lead.title}.** {lead.meaning}{_record_of_kind(result, kind)}")
    if result.has_evidence:
        _show_reasons(result, row)
    if result.task.dataset.has(LITERATURE):
        _show_papers(result, row)


def _show_papers(result: Result, row: int) -> None:
    papers = shared_papers(result.task, row)
    known = "a known target" if result.task.kind == "regulator" else "a known gene"
    if papers.empty:
        st.markdown(f"**No shared paper.** None in this dataset names it together with {known}.")
        return
    lines = [
        f"- [PMID {paper}]({paper_address(str(paper))}), with {plain(examples(names, 4))}"
        for paper, names in papers.head(_PAPERS_NAMED).items()
    ]
    if len(papers) > _PAPERS_NAMED:
        linked = papers.index[:_PAPERS_LINKED].astype(str)
        which = "All" if len(linked) == len(papers) else "The most specific"
        lines.append(f"- [{which} {len(linked)} in PubMed]({paper_address('|'.join(linked))})")
    verb = "names" if len(papers) == 1 else "name"
    title = f"**{count(len(papers), 'paper')}** {verb} it together with {known}:"
    st.markdown("\n".join([title, *lines]))


def _show_reasons(result: Result, row: int) -> None:
    reasons = evidence(result, row)
    if reasons.empty:
        st.caption("No single known gene stands behind this score.")
        return
    lines = [
        f"- **{_speaker(reason, row)}**: "
        f"{plain(reason.detail)} ({reason.share:.0%} of the support) "
        f"{paper_link(reason.papers)}".strip()
        for reason in reasons.itertuples()
        if reason.share >= 0.005
    ]
    st.markdown("\n".join(["What counts most for it:", *lines]))


def _speaker(reason: Any, row: int) -> str:
    is_own = reason.source in OF_CANDIDATES and reason.row == row
    return f"Its {reason.source}" if is_own else plain(reason.name)
