"""Networks: edge lists, matrices, SIF, STRING, BioGRID and MITAB."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import MAX_GENES, File, Known, Reading, check_genes, reader
from pucore.formats.identifiers import NO_ID, known_share
from pucore.formats.layout import AUTO, Layout
from pucore.formats.matrix import read_values
from pucore.formats.papers import paper_column, papers_in, with_pooled_papers
from pucore.formats.publishers import biogrid, string_db
from pucore.formats.table import Table
from pucore.wording import Change, count, left_out

_SIDES = "gene|protein|node|interactor|orf|id|symbol|name|partner"
_FIRST = rf"({_SIDES})*(a|1)(id|name|symbol)?|source|from|bait|query"
_SECOND = rf"({_SIDES})*(b|2)(id|name|symbol)?|target|to|prey|hit|array"
_WEIGHT = r".*(weight|score|confidence|probability|strength|correlation|similarity)|lls|pcc"
_NO_WEIGHT = r".*(pval(ue)?|qval(ue)?|fdr|padj|evalue|pmid|pubmed.*|year|id|distance|rank)|p|q"
_RELATIONS = (
    r"(?i)p[pdrm]|gi|mp|cr|rc|gl|[-+?]|\+-|-[>|]|genetic|physical|binds?|interact.*|regulat.*"
    r"|activat.*|repress.*|inhibit.*|controls.*|in-complex-with"
)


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
    if weight_column is None and table.is_a("string"):
        links = string_db.read_links(table, columns, min_score)
    elif columns is None and table.is_a("biogrid"):
        links = biogrid.read_tab(table, known, genetic)
    elif columns is None and table.is_a("mitab"):
        links = biogrid.read_mitab(table, known, genetic)
    elif columns is None and _is_adjacency(table):
        links = _scaled(_from_adjacency(table), min_score, table.notes)
    elif columns is None and is_sif(table, known):
        links = sif_edges(table).set_axis(["gene_a", "kind", "gene_b"], axis=1)
        links = biogrid.physical(table, links, links["kind"].isin(["gi", "genetic"]), genetic)
    else:
        links = _edge_list(table, known, columns, weight_column, min_score, genetic)
    links = _each_pair_once(links, table.notes)
    genes = len(set(links["gene_a"].unique()).union(links["gene_b"].unique()))
    return table.reading(links, f"Found {count(len(links), 'link')} among {count(genes, 'gene')}.")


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


def _weight_column(table: Table, a: str, b: str) -> str:
    numeric = [column for column in table.numeric if column not in (a, b)]
    named = table.role("score") or table.find(_WEIGHT)
    if named and named in numeric:
        return named
    lone = numeric and len(table.columns) == 3 and not table.find(_NO_WEIGHT)
    # A column of long whole numbers holds PubMed ids.
    return numeric[0] if lone and not table.peek(numeric[0]).str.fullmatch(r"\d{6,}").all() else ""


def _edge_list(
    table: Table,
    known: Known | None,
    columns: tuple[str, str] | None,
    weight: str | None,
    min_score: float | None,
    genetic: bool,
) -> pd.DataFrame:
    a, b = columns or format_ends(table, known) or pair_columns(table, known, (_FIRST,), (_SECOND,))
    weight = _weight_column(table, a, b) if weight is None else weight
    kind = table.find("(interaction|experimentalsystem)?type|interaction|kind")
    papers = paper_column(table)
    table.notes.append(
        f"Links join {a!r} and {b!r}, " + (f"weighted by {weight!r}." if weight else "unweighted.")
    )
    parts, ids = [], set[str]()
    for block in table.blocks():
        ends = {"gene_a": table.cells(block, a), "gene_b": table.cells(block, b)}
        ids.update(*(end.unique().tolist() for end in ends.values()))
        if len(ids) > MAX_GENES and known_share(ids, known) < 0.2:
            check_genes(len(ids))
        weights = table.numbers(block, [weight])[:, 0] if weight else 1.0
        is_genetic = kind and table.cells(block, kind).str.lower() == "genetic"
        cited = {"papers": papers_in(table.cells(block, papers))} if papers else {}
        parts.append(pd.DataFrame({**ends, "weight": weights, "genetic": is_genetic, **cited}))
    links = pd.concat(parts, ignore_index=True)
    links = biogrid.physical(table, links, links["genetic"].astype(bool), genetic)
    if min_score is not None and not weight:
        raise InputError("A lowest score was given, but the links have no scores.")
    return _scaled(links, min_score, table.notes) if weight else links


def _scaled(links: pd.DataFrame, min_score: float | None, notes: list[str]) -> pd.DataFrame:
    weights = links["weight"].replace([np.inf, -np.inf], np.nan)
    if blank := int(weights.isna().sum()):
        notes.append(Change(f"Gave the median weight to {count(blank, 'link')} without one."))
        weights = weights.fillna(weights.median() if blank < len(weights) else 1.0)
    if (largest := weights.max()) > 1:
        notes.append(f"Weights were divided by the largest, {largest:g}.")
    notes += left_out((weights <= 0).sum(), "link", "with a weight of zero or less")
    kept = weights > 0
    if min_score is not None:
        notes += left_out((kept & (weights < min_score)).sum(), "link", f"below {min_score:g}")
        kept &= weights >= min_score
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
    """SIF has neither header nor titles, and its lines differ in length."""
    if ".sif" in path.name.lower():
        layout = replace(layout, skip_rows=layout.skip_rows or 0)
    return Table(path, layout, known, kind)


def format_ends(table: Table, known: Known | None) -> tuple[str, str] | None:
    """The regulator's and the target's column, as the table's format has them."""
    a, b = (_best(table, known, table.roles(role)) for role in ("regulator", "target"))
    return (a, b) if a and b else None


def pair_columns(
    table: Table, known: Known | None, first: Sequence[str], second: Sequence[str]
) -> tuple[str, str]:
    """The two ends of a link: by the patterns of their names, by their ids, or the first two."""
    table.check_paired("Each row should name two genes.")
    a, b = (
        _best(table, known, list(filter(None, map(table.find, end)))) for end in (first, second)
    )
    text = table.text
    genes = [column for column in text[:12] if known_share(table.peek(column), known) > 0.3]
    if a and b and a != b:
        recognised = any(known_share(table.peek(end), known) > 0.05 for end in (a, b))
        return (a, b) if recognised or len(genes) < 2 else (genes[0], genes[1])
    whole = [c for c in table.columns[:3] if table.peek(c).str.fullmatch(r"\d*").all()]
    usable = [column for column in table.columns[:12] if column in text or column in whole]
    candidates = next((c for c in (genes, text) if len(c) >= 2), usable)
    if len(candidates) < 2 or len(table.numeric) > (20 if len(text) > 1 else 2 if text else 3):
        raise InputError("This is a table of numbers. Each row should name two genes.")
    named = a or b
    other = next(column for column in candidates if column != (named or candidates[0]))
    return (other, b) if b and not a else (named or candidates[0], other)


def _best(table: Table, known: Known | None, found: Sequence[str]) -> str | None:
    """Of several columns that name one end, such as an id and a symbol, the first that is known."""
    shares = {column: known_share(table.peek(column), known) for column in found}
    return next((column for column in found if shares[column] >= max(shares.values()) / 2), None)


def is_sif(table: Table, known: Known | None) -> bool:
    """Whether rows are a gene, a kind of link, and one or more genes."""
    if len(table.columns) < 3:
        return False
    if ".sif" in table.file.name.lower():
        return True
    kinds = table.peek(table.columns[1])
    kinds = kinds[kinds != ""]
    if table.has_header and len(table.columns) > 3:
        return False
    genes_follow = known_share(table.peek(table.columns[2]), known) > 0.5
    unknown_kinds = kinds.nunique() <= 5 and genes_follow and known_share(kinds, known) == 0
    return unknown_kinds or kinds.str.fullmatch(_RELATIONS).mean() > 0.9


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
