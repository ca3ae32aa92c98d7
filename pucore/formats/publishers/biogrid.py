"""Curated interactions: BioGRID's TAB2 and TAB3, and PSI-MITAB from any database."""

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import Known
from pucore.formats.identifiers import NO_ID, choose_ids
from pucore.formats.link_evidence import evidence_columns, stated_links
from pucore.formats.papers import paper_column, papers_in
from pucore.formats.table import Table
from pucore.wording import Change, left_out

_TAB_FIELDS = {
    "systematic": "systematicnameinteractor{}",
    "entrez": "entrezgeneinteractor{}",
    "uniprot": "swissprotaccessionsinteractor{}",
    "symbol": "officialsymbol(interactor)?{}",
    "synonyms": "synonymsinteractor{}",
    "species": "organism(id)?interactor{0}|organism{0}id",
}
#: Scores that a database gives all its links, unlike an author's, the best first.
_CONFIDENCE = ("(?:intact-)?miscore", "mint-score", "mentha-score", "(?:confidence|score)?")


def read_tab(table: Table, known: Known | None, genetic: bool) -> pd.DataFrame:
    """Return the links of TAB2 or TAB3, indexed by their rows."""
    sides = [{role: table.find(p.format(s)) for role, p in _TAB_FIELDS.items()} for s in "ab"]
    cited = paper_column(table)
    named = [column for column in (cited, *sides[0].values(), *sides[1].values()) if column]
    cells = _stated_rows(table, named, genetic)
    ends = pd.concat(
        [pd.DataFrame({role: cells[c] if c else "" for role, c in side.items()}) for side in sides],
        ignore_index=True,
    )
    # Yeast genes all have a systematic name; few human genes do, and theirs is a clone's.
    unnamed = ends["systematic"].isin(NO_ID)
    first, second = ("systematic", "symbol") if unnamed.mean() < 0.3 else ("symbol", "systematic")
    default = ends[first].mask(ends[first].isin(NO_ID), ends[second])
    default = default.mask(default.isin(NO_ID), ends["entrez"])
    return _by_row(_within_species(table, ends, default, known), cells, cited)


def read_mitab(table: Table, known: Known | None, genetic: bool) -> pd.DataFrame:
    """Return the links of MITAB 2.5 to 2.8, indexed by their rows."""
    names = table.columns
    cells = _stated_rows(table, [*names[:6], *names[8:11]], genetic)
    if _is_from_biogrid(table) and not table.role("first_type"):
        table.notes.append(
            Change(
                "BioGRID's MITAB does not say which partners are RNA, so links between a protein "
                "and an RNA may be among these. Its TAB3 file does say, and is the better choice."
            )
        )
    fields = ("id", "other_ids", "aliases", "species")
    raw = pd.concat(
        [
            cells[[names[at + side] for at in (0, 2, 4, 9)]].set_axis(fields, axis=1)
            for side in (0, 1)
        ],
        ignore_index=True,
    )
    which = raw.groupby(list(fields), sort=False).ngroup().to_numpy()
    each = raw.drop_duplicates()
    listed = each["other_ids"] + "|" + each["aliases"]
    symbol = listed.str.extract(r'(?:locuslink:([^|(]+)(?:\||$))|:"?([^|(:"]+)"?\(gene name\)')
    ends = (
        pd.DataFrame(
            {
                "id": _bare(each["id"]).str.split("|").str[0],
                "locus": listed.str.extract(r':"?([^|(:"]+)"?\((?:locus|orf) name\)')[0].fillna(""),
                "symbol": symbol[0].fillna(symbol[1]).fillna(""),
                "synonyms": _bare(listed),
                "species": each["species"].str.extract(r"taxid:(-?\d+)")[0].fillna(""),
            }
        )
        .iloc[which]
        .reset_index(drop=True)
    )
    default = ends["symbol"].mask(ends["symbol"] == "", ends["id"])
    return _by_row(_within_species(table, ends, default, known), cells, names[8])


def confidence(table: Table) -> np.ndarray | None:
    """Return the database's score of each MITAB row, or None if it has none.

    BioGRID's scores are those of each paper, on scales that cannot be compared.
    """
    if (column := table.role("confidence")) is None:
        return None
    cells = table.read([column])[column]
    for kind in _CONFIDENCE[:-1] if _is_from_biogrid(table) else _CONFIDENCE:
        found = cells.str.extract(rf'(?i)(?:^|\|)({kind}):?"?(-?\d*\.?\d+(?:e[-+]?\d+)?)').dropna()
        if len(found):
            table.notes.append(f"Links are scored by {found[0].iloc[0] or column!r}.")
            return found[1].astype(float).reindex(cells.index).to_numpy()
    return None


def _is_from_biogrid(table: Table) -> bool:
    sources = (table.peek(column) for column in table.roles("database"))
    return any(cells.str.contains("(?i)biogrid").any() for cells in sources)


def _stated_rows(table: Table, columns: list[str], genetic: bool) -> pd.DataFrame:
    telling = evidence_columns(table, columns)
    cells = table.read([*columns, *telling])
    cells = cells[stated_links(table, cells[telling], genetic)]
    if cells.empty:
        raise InputError(" ".join(["No link between two genes is left.", *table.notes]))
    return cells


def _by_row(links: pd.DataFrame, cells: pd.DataFrame, cited: str | None) -> pd.DataFrame:
    links = links.set_axis(cells.index[links.index])
    return links.assign(papers=papers_in(cells[cited])) if cited else links


def _bare(references: pd.Series) -> pd.Series:
    """`uniprotkb:P00546(gene name)|...` without databases, remarks and quotes."""
    return references.str.replace(r'\([^|]*\)|"', "", regex=True).str.replace(
        r"(^|\|)[^|:]*:", r"\1", regex=True
    )


def _within_species(
    table: Table, ends: pd.DataFrame, default: pd.Series, known: Known | None
) -> pd.DataFrame:
    """Links from `ends`, which lists all first ends and then all second ones.

    The species is the one with the most known genes, or else the most links.
    """
    species = ends.pop("species")
    score = species.value_counts()
    if known and len(score) > 1:
        each = ends.iloc[:, :-1].assign(species=species).drop_duplicates()
        matched = [any(n not in NO_ID and known(n) for n in row[:-1]) for row in each.to_numpy()]
        score = each["species"][matched].value_counts() if any(matched) else score
    own = species == next(iter(score.index), "")
    ids = choose_ids(ends[own], known, default[own]).reindex(ends.index)
    half = len(ids) // 2
    links = pd.DataFrame({"gene_a": ids.array[:half], "gene_b": ids.array[half:]}).dropna()
    table.notes += left_out(half - len(links), "link", "involving another species")
    return links
