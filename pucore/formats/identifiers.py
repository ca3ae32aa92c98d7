"""Telling which of a file's columns and names are genes."""

from collections.abc import Iterable, Sequence
from itertools import compress

import pandas as pd

from pucore.formats.files import Known
from pucore.formats.table import Table

#: Names of a column of gene ids, the most specific first. See `Table.find`.
GENE_COLUMNS = (
    "systematic(name|id)?|locustag|y?orf(name|id)?|bnumber|featurename",
    "gene(stable)?id|ensembl(gene)?(id)?|idref|id|uni(q|que)?id",
    "genes?|(gene|hgnc|official|approved)?symbol|genename",
    "name|protein(id)?",
)
NO_ID = ("", "-")


def known_share(ids: Iterable[str], known: Known | None) -> float:
    """The share of the distinct ids that are known genes, judged on at most 500 of them."""
    distinct = list(dict.fromkeys(ids))
    sample = distinct[:: len(distinct) // 500 + 1]
    return sum(map(known, sample)) / len(sample) if known and sample else 0.0


def gene_column(table: Table, known: Known | None, among: Sequence[str]) -> str:
    """The column that holds genes: by its ids if any are known, else by name, else the first."""
    named = [c for c in map(table.find, GENE_COLUMNS) if c and c in among]
    numeric = set(table.numeric)
    named.sort(key=numeric.__contains__)
    text = [column for column in among if column not in numeric]
    # Small whole numbers are also Entrez ids, so a numeric column counts only if first or named.
    candidates = list(dict.fromkeys([*named, *text[:10], among[0]]))
    shares = {column: known_share(table.peek(column), known) for column in candidates}
    if (best := max(shares.values())) > 0:
        return next(column for column in candidates if shares[column] >= 0.9 * best)
    return next(
        (c for c in [*named, among[0], *text[:10]] if _could_be_ids(table.peek(c))), among[0]
    )


def _could_be_ids(cells: pd.Series) -> bool:
    """Not measurements, not sentences, and not a count of the rows."""
    counts_rows = cells.tolist() == [str(number + 1) for number in range(len(cells))]
    unlike = cells.str.fullmatch(r"-?\d*[.,]\d+|.* .* .*|")
    return not counts_rows and unlike.mean() < 0.5


def one_spelling(names: pd.Series) -> pd.Series:
    """Names of groups, with those that differ only in case spelled as they first were."""
    return names.groupby(names.str.lower().to_numpy(), sort=False).transform("first")


def choose_ids(names: pd.DataFrame, known: Known | None, default: pd.Series) -> pd.Series:
    """For each row, the first of its names that is a known gene, or else `default`.

    The columns run from a database's id to the symbol, and the last holds synonyms joined by "|".
    A name is passed over where it could hand one object's data to another gene.
    """
    if known is None:
        return default
    groups = names.groupby(list(names), sort=False).ngroup().to_numpy()
    rows = names.drop_duplicates().to_numpy().tolist()
    by_id = [row[0] not in NO_ID and known(row[0]) for row in rows]
    # If nearly all ids are known, the rest are other objects, such as RNAs, whatever their names.
    ids_suffice = sum(by_id) > 0.85 * len(rows)
    taken = {name for row in compress(rows, by_id) for name in (row[-2], *row[-1].split("|"))}
    taken -= set(NO_ID)
    symbols = {name.casefold() for row in rows for name in row[:-1]}
    owners: dict[str, set[str]] = {}
    for *_, symbol, synonyms in rows:
        for synonym in synonyms.split("|"):
            owners.setdefault(synonym, set()).add(symbol)

    def choose(row: list[str], id_is_known: bool) -> str | None:
        if id_is_known or (row[0] not in NO_ID and (ids_suffice or row[-2] in taken)):
            return row[0]
        own = (s for s in row[-1].split("|") if len(owners[s]) == 1 and s.casefold() not in symbols)
        return next(
            (name for name in (*row[1:-1], *own) if name not in NO_ID and known(name)), None
        )

    chosen = pd.Series(list(map(choose, rows, by_id)), dtype="str")
    return chosen.take(groups).set_axis(names.index).fillna(default)
