"""Networks: edge lists, matrices, SIF, GraphML, STRING, BioGRID and MITAB."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.absence import significant_links
from pucore.formats.files import MAX_GENES, File, Known, Reading, TextFile, check_genes, reader
from pucore.formats.identifiers import NO_ID, counts_rows, known_share
from pucore.formats.layout import AUTO, Layout
from pucore.formats.link_ends import (
    LINK_NAME,
    RELATIONS,
    check_ends,
    format_ends,
    link_name_column,
    pair_columns,
)
from pucore.formats.link_evidence import evidence_columns, stated_links
from pucore.formats.matrix import read_values
from pucore.formats.metadata import check_not_numbered
from pucore.formats.options import Unused
from pucore.formats.papers import paper_column, papers_in, with_pooled_papers
from pucore.formats.publishers import biogrid, graphml, string_db
from pucore.formats.statistics import significance_columns
from pucore.formats.table import Table
from pucore.wording import Change, count, left_out

_SIDES = "gene|protein|node|interactor|orf|id|symbol|name|partner"
_FIRST = rf"({_SIDES})*(a|1)(id|name|symbol)?|(source|from|bait|query)(gene)?(name|symbol)?"
_SECOND = rf"({_SIDES})*(b|2)(id|name|symbol)?|(target|to|prey|hit|array)(gene)?(name|symbol)?"
_WEIGHT = r".*(weight|score|confidence|probability|strength|correlation|similarity)|lls|pcc"
_NO_WEIGHT = (
    r".*(pval(ue)?|qval(ue)?|fdr|padj|evalue|pmid|pubmed.*|year|id|distance|rank|index|taxon)|p|q"
    r"|.*directed"
)
_SCORE = r"-?\d*[.,]\d+|[01]"


@reader
def read_interactions(
    path: File,
    known: Known | None = None,
    layout: Layout = AUTO,
    columns: tuple[str, str] | None = None,
    weight_column: str | None = None,
    min_score: float | None = None,
    genetic: bool = False,
) -> Reading[pd.DataFrame]:
    """`gene_a`, `gene_b` and a `weight` in (0, 1]: each pair once, and no gene with itself.

    If the file names them, a pair has its `papers` too.
    An empty `weight_column` means no weights. `min_score` is on the file's own scale. `genetic`
    keeps genetic interactions where the file tells them from physical ones.
    """
    table = link_table(path, layout, known, None if columns else "interactions")
    has_own_layout = columns is None and not weight_column and not table.format
    if weight_column is None and table.is_a("string"):
        links = string_db.read_links(table, columns, min_score)
        table.notes += Unused.of("no link is marked as genetic", genetic=genetic or None)
    elif columns is None and table.is_a("biogrid", "mitab"):
        links = _curated(table, known, weight_column, min_score, genetic)
    elif has_own_layout and _is_adjacency(table):
        links = _scaled(_from_adjacency(table), min_score, table.notes)
        links = links if weight_column is None else links.assign(weight=1.0)
        table.notes += Unused.of("no link is marked as genetic", genetic=genetic or None)
    elif has_own_layout and is_sif(table, known):
        _check_no_cut(min_score)
        links = sif_edges(table).set_axis(["gene_a", "kind", "gene_b"], axis=1)
        links = links[stated_links(table, links[["kind"]], genetic)]
    else:
        links = _edge_list(table, known, columns, weight_column, min_score, genetic)
    links = _each_pair_once(links, table.notes)
    genes = sorted(set(links["gene_a"].unique()).union(links["gene_b"].unique()))
    check_not_numbered(genes, known)
    found = f"Found {count(len(links), 'link')} among {count(len(genes), 'gene')}."
    return table.reading(links, found)


def _curated(
    table: Table, known: Known | None, weight: str | None, min_score: float | None, genetic: bool
) -> pd.DataFrame:
    """Return BioGRID's or MITAB's links, which have no weights unless a column is chosen."""
    read = biogrid.read_mitab if table.is_a("mitab") else biogrid.read_tab
    links = read(table, known, genetic)
    if weight:
        weights = np.concatenate([table.numbers(block, [weight])[:, 0] for block in table.blocks()])
        return _scaled(links.assign(weight=weights[links.index]), min_score, table.notes)
    if min_score is None:
        return links
    if (scores := biogrid.confidence(table)) is None:
        table.notes += Unused.of("these links have no score on one scale", min_score=min_score)
        return links
    return links[_reaching(scores[links.index], min_score, table.notes)]


def _check_no_cut(min_score: float | None) -> None:
    if min_score is not None:
        raise InputError("A lowest score was given (--min-score), but the links have no scores.")


def _is_adjacency(table: Table) -> bool:
    names = table.peek(table.columns[0])
    return table.has_header and len(table.numeric) > 1 and names.isin(table.columns).mean() > 0.9


def _from_adjacency(table: Table) -> pd.DataFrame:
    table.notes.append("This is a matrix of genes by genes.")
    check_genes(len(table.columns) - 1)
    matrix = read_values(table, table.columns[0], table.columns[1:])
    values = matrix.to_numpy()
    a, b = np.nonzero((values != 0) & ~np.isnan(values))
    ends = {"gene_a": matrix.index[a], "gene_b": matrix.columns[b]}
    return pd.DataFrame({**ends, "weight": values[a, b]})


def _weight_column(table: Table, ends: list[str]) -> str:
    numeric = [column for column in table.numeric if column not in ends]
    if named := [c for c in (*table.roles("score"), *table.find_all(_WEIGHT)) if c in numeric]:
        return named[0]
    kinds = [c for c in table.text[:3] if table.peek(c).str.fullmatch(RELATIONS).all()]
    if len(numeric) != 1 or len({*table.columns} - {*ends, *kinds}) > 1 or table.find(_NO_WEIGHT):
        return ""
    # A column of long whole numbers holds PubMed ids.
    cells = table.peek(numeric[0])
    is_id = cells.str.fullmatch(r"\d{6,}").all() or (len(cells) > 4 and counts_rows(cells))
    return "" if is_id else numeric[0]


def _end_columns(table: Table, known: Known | None) -> list[str]:
    """Return the columns of a link's two ends, or the one column that names both."""
    if ends := format_ends(table, known):
        return list(ends)
    named = [table.find(_FIRST), table.find(_SECOND)]
    if not set(named) <= set(table.text) and (both := link_name_column(table)):
        return [both]
    ends = pair_columns(table, known, (_FIRST,), (_SECOND,))
    check_ends(table, known, ends, named=any(named))
    return list(ends)


def _edge_list(
    table: Table,
    known: Known | None,
    columns: tuple[str, str] | None,
    weight: str | None,
    min_score: float | None,
    genetic: bool,
) -> pd.DataFrame:
    ends = list(columns or _end_columns(table, known))
    weight = _weight_column(table, ends) if weight is None else weight
    if not weight:
        _check_no_cut(min_score)
    papers, telling = paper_column(table), evidence_columns(table, [*ends, weight])
    numeric = [column for column in table.numeric if column not in (*ends, weight)]
    tests = significance_columns(numeric)
    # A lowest score is the user's own cut.
    test = tests[0] if tests and min_score is None else None
    joined = f"{ends[0]!r} and {ends[1]!r}" if len(ends) > 1 else f"the two genes in {ends[0]!r}"
    table.notes.append(
        f"Links join {joined}, " + (f"weighted by {weight!r}." if weight else "unweighted.")
    )
    parts, evidence, ids = [], [], set[str]()
    for block in table.blocks():
        a, b = table.cells(block, ends[0]), table.cells(block, ends[-1])
        stated = {column: table.cells(block, column) for column in telling}
        if len(ends) == 1:
            a, stated["kind"], b = (c for _, c in a.str.extract(LINK_NAME).fillna("").items())
        ids.update(a.unique().tolist(), b.unique().tolist())
        if len(ids) > MAX_GENES and known_share(ids, known) < 0.2:
            check_genes(len(ids), so_far=True)
        more = {"weight": table.numbers(block, [weight])[:, 0] if weight else 1.0}
        more |= {"p": table.numbers(block, [test])[:, 0]} if test else {}
        more |= {"papers": papers_in(table.cells(block, papers))} if papers else {}
        parts.append(pd.DataFrame({"gene_a": a, "gene_b": b, **more}))
        evidence.append(pd.DataFrame(stated, a.index))
    links = pd.concat(parts, ignore_index=True)
    links = links[stated_links(table, pd.concat(evidence, ignore_index=True), genetic)]
    links = links[significant_links(links["p"], test, table.notes)] if test else links
    return _scaled(links, min_score, table.notes) if weight else links


def _reaching(scores: np.ndarray, lowest: float, notes: list[str]) -> np.ndarray:
    notes += left_out(np.isnan(scores).sum(), "link", "with no score")
    notes += left_out((scores < lowest).sum(), "link", f"below {lowest:g}")
    return scores >= lowest


def _scaled(links: pd.DataFrame, min_score: float | None, notes: list[str]) -> pd.DataFrame:
    weights = links["weight"].replace([np.inf, -np.inf], np.nan)
    if min_score is None and (blank := int(weights.isna().sum())):
        notes.append(Change(f"Gave the median weight to {count(blank, 'link')} without one."))
        weights = weights.fillna(weights.median() if blank < len(weights) else 1.0)
    if (largest := weights.max()) > 1:
        notes.append(f"Weights were divided by the largest, {largest:g}.")
    notes += left_out((weights <= 0).sum(), "link", "with a weight of zero or less")
    kept = np.array(~(weights <= 0))
    if min_score is not None:
        kept[kept] = _reaching(weights.to_numpy()[kept], min_score, notes)
    return links.assign(weight=weights / max(largest, 1))[kept]


def _each_pair_once(links: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Sorted by id. A pair given several times keeps its largest weight."""
    codes, ids = pd.factorize(pd.concat([links["gene_a"], links["gene_b"]]), sort=True)
    ends = codes.reshape(2, -1)
    low, high = ends.min(axis=0), ends.max(axis=0)
    named = ~ids.isin(NO_ID)[ends].any(axis=0)
    notes += left_out(ids[high[~named]], "row", "lacking one of the two genes")
    notes += left_out(ids[low[named & (low == high)]], "link", "of a gene with itself")
    kept = named & (low != high)
    if not kept.any():
        raise InputError(" ".join(["No link between two genes is left.", *notes]))
    weights = links["weight"].to_numpy() if "weight" in links else np.ones(len(links))
    rows = links.filter(["papers"]).assign(pair=low * len(ids) + high, weight=weights)[kept]
    by_pair = with_pooled_papers(rows, ["pair"]).groupby("pair")
    pairs = by_pair.first().assign(weight=by_pair["weight"].max().astype(np.float32))
    if repeats := int(kept.sum()) - len(pairs):
        notes.append(
            Change(f"Merged {count(repeats, 'row')} repeating a pair, in either direction.")
        )
    a, b = np.divmod(pairs.index.to_numpy(), len(ids))
    more = pairs.filter(["weight", "papers"]).reset_index(drop=True)
    return pd.DataFrame({"gene_a": ids[a], "gene_b": ids[b], **more})


def link_table(path: File, layout: Layout, known: Known | None, kind: str | None) -> Table:
    """Open a table of links. GraphML becomes one."""
    file = TextFile(path, layout.sheet, kind)
    if file.format and file.format.key == "graphml":
        file = graphml.edge_list(file, known, directed=kind == "regulations")
    elif ".sif" in path.name.lower():
        # SIF has neither header nor titles, and its lines differ in length.
        layout = replace(layout, skip_rows=layout.skip_rows or 0)
    return Table(file, layout, known, kind)


def is_sif(table: Table, known: Known | None) -> bool:
    """Whether rows are a gene, a kind of link, and one or more genes."""
    if len(table.columns) < 3:
        return False
    if link_name_column(table) or table.peek(table.columns[-1]).str.fullmatch(_SCORE).mean() > 0.9:
        return False
    if ".sif" in table.file.name.lower():
        return True
    if table.columns[0] in table.numeric and table.columns[2] in table.text:
        return False
    kinds = table.peek(table.columns[1])
    kinds = kinds[kinds != ""]
    if table.has_header and len(table.columns) > 3:
        return False
    genes_follow = known_share(table.peek(table.columns[2]), known) > 0.5
    unknown_kinds = kinds.nunique() <= 5 and genes_follow and known_share(kinds, known) == 0
    return unknown_kinds or kinds.str.fullmatch(RELATIONS).mean() > 0.9


def sif_edges(table: Table) -> pd.DataFrame:
    """`source`, `kind` and `target`. A gene alone on its line has no link."""
    table.notes.append("Each line is a gene, a kind of link, and its partners (SIF).")
    margin = table.position(table.columns[0])
    table.account_for(table.columns)
    frames, alone = [], []
    for block in table.blocks():
        alone += block.column(margin)[(block.column(margin + 2) == "").to_numpy()].tolist()
        for length in np.unique(block.lengths[block.lengths > margin + 2]):
            rows, partners = block[block.lengths == length], range(margin + 2, length)
            source, kind = (rows.column(margin + at).repeat(len(partners)).array for at in (0, 1))
            frames.append(
                pd.DataFrame({"source": source, "kind": kind, "target": rows.flat(partners)})
            )
    if not frames:
        raise InputError("No line has a gene, a kind of link and a partner.")
    table.notes += left_out(alone, "gene", "with no partner")
    edges = pd.concat(frames, ignore_index=True)
    return edges[edges["target"] != ""]
