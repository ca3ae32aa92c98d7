"""Curated interactions: BioGRID's TAB2 and TAB3, and PSI-MITAB from any database."""

import pandas as pd

from pucore.formats.files import Known
from pucore.formats.identifiers import NO_ID, choose_ids
from pucore.formats.papers import paper_column, papers_in
from pucore.formats.table import Table
from pucore.wording import count, left_out

_TAB_FIELDS = {
    "systematic": "systematicnameinteractor{}",
    "entrez": "entrezgeneinteractor{}",
    "uniprot": "swissprotaccessionsinteractor{}",
    "symbol": "officialsymbol(interactor)?{}",
    "synonyms": "synonymsinteractor{}",
    "species": "organism(id)?interactor{}",
}
#: MI:0208 is "genetic interaction"; the kinds under it that BioGRID uses all say so by name.
_GENETIC = r"(?i)genetic|MI:0208|synthetic|phenotypic|dosage|suppress"


def physical(table: Table, links: pd.DataFrame, is_genetic: pd.Series, keep: bool) -> pd.DataFrame:
    """`links` without the genetic ones, unless those are to be kept."""
    number = int(is_genetic.sum())
    if keep and number:
        table.notes.append(f"Kept {count(number, 'genetic interaction')} with the physical ones.")
    if keep:
        return links
    table.notes += left_out(number, "genetic interaction", "and kept the physical ones")
    return links[~is_genetic.to_numpy()]


def read_tab(table: Table, known: Known | None, genetic: bool) -> pd.DataFrame:
    kind = table.find("experimentalsystemtype")
    sides = [{role: table.find(p.format(s)) for role, p in _TAB_FIELDS.items()} for s in "ab"]
    cited = paper_column(table)
    cells = table.read([c for c in (kind, cited, *sides[0].values(), *sides[1].values()) if c])
    if kind:
        cells = physical(table, cells, cells[kind].str.lower() == "genetic", genetic)
    ends = pd.concat(
        [pd.DataFrame({role: cells[c] if c else "" for role, c in side.items()}) for side in sides],
        ignore_index=True,
    )
    # Yeast genes all have a systematic name; few human genes do, and theirs is a clone's.
    unnamed = ends["systematic"].isin(NO_ID)
    first, second = ("systematic", "symbol") if unnamed.mean() < 0.3 else ("symbol", "systematic")
    default = ends[first].mask(ends[first].isin(NO_ID), ends[second])
    default = default.mask(default.isin(NO_ID), ends["entrez"])
    links = _within_species(table, ends, default, known)
    return _with_papers(links, cells[cited]) if cited else links


def read_mitab(table: Table, known: Known | None, genetic: bool) -> pd.DataFrame:
    names = table.columns
    cells = table.read([*names[:6], *names[8:12]])
    cells = physical(table, cells, cells[names[11]].str.contains(_GENETIC), genetic)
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
    return _with_papers(_within_species(table, ends, default, known), cells[names[8]])


def _with_papers(links: pd.DataFrame, cells: pd.Series) -> pd.DataFrame:
    return links.assign(papers=papers_in(cells).array[links.index])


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
