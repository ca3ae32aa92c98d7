"""Telling which of a file's columns and names are genes."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import compress

import pandas as pd

from pucore.formats.cells import MISSING, is_missing, is_number
from pucore.formats.files import Known
from pucore.formats.known_formats import plain_name
from pucore.formats.table import Table

#: Names of a column of gene ids, the most specific first. See `Table.find`.
GENE_COLUMNS = (
    "systematic(name|id)?|locustag|y?orf(name|id)?|bnumber|featurename",
    "gene(stable)?id|ensembl(gene)?(id)?|idref|id|uni(q|que)?id",
    "(pg|t|prey)?(genes?|genenames?)|(gene|hgnc|official|approved)?symbol",
    "names?|(pg|t|majority)?protein(ids?|groups?|accessions?)?",
)
ENTREZ_COLUMN = "(entrez|ncbi)(gene)?(ids?)?|gene(ids?)?"
UNNAMED = "column 1"
NO_ID = ("", "-")
#: A microarray's spots may be numbered, and their numbers must not be taken for Entrez ids.
SPOT = "spot "
BETWEEN_GENES = re.compile(r"\s*[,;/|]+\s*")
_AFTER_ENSEMBL_ID = re.compile(r"^(ENS[A-Z]*\d+(?:\.\d+)?)[_:](?!PAR_Y)")
#: A word of a sentence. Shorter ones, such as lon, are genes.
_PROSE = re.compile("[a-z]{4,}")


def known_share(ids: Iterable[str], known: Known | None) -> float:
    """The share of the distinct ids that are known genes, judged on at most 500 of them."""
    distinct = list(dict.fromkeys(ids))
    sample = distinct[:: len(distinct) // 500 + 1]
    return sum(bool(known(one)) for one in sample) / len(sample) if known and sample else 0.0


def names_in(cell: str) -> list[str]:
    """The names in a cell such as `abbA ABC_00010` or `TP53|7157`. A sentence is one name."""
    parted = _AFTER_ENSEMBL_ID.sub(r"\1|", cell)
    words = [word for word in re.split(r"[\s,;/|]+", parted) if word]
    words = [re.sub(r"^\((.*)\)$", r"\1", word) for word in words]
    is_prose = re.search(r"\w \w", cell) and any(map(_PROSE.fullmatch, words))
    return [cell] if is_prose or not words else words


def naming_share(cells: pd.Series, known: Known | None) -> float:
    """As `known_share`, of the filled cells that hold a known gene among their first names."""
    if known is None:
        return 0.0
    return known_share(
        cells[cells != ""],
        lambda cell: known(cell) or [name for name in names_in(cell)[:5] if known(name)],
    )


def first_name(names: Sequence[str], known: Known | None) -> str:
    """Of one gene's names, the first that gives exactly one gene, or else the first there is."""
    present = [name for name in names if name not in MISSING or (name and known and known(name))]
    exact = (name for name in present if known and len(known(name)) == 1)
    return next(exact, present[0] if present else "")


def genes_in_cell(cell: str, known: Known | None) -> list[str]:
    """The genes that a cell lists. Of a gene's several names, spaces apart, only one is given."""
    if known and known(cell):
        return [cell]
    genes: list[str] = []
    for part in filter(None, BETWEEN_GENES.split(cell)):
        names = [part] if known is None or known(part) else names_in(part)
        found = {gene for name in names if known and len(known(name)) == 1 for gene in known(name)}
        genes += names if len(found) > 1 else [first_name(names, known) if found else part]
    return genes


def gene_column(table: Table, known: Known | None, among: Sequence[str]) -> str:
    """The column that holds genes: by its ids if any are known, else by name, else the first."""
    named = [c for pattern in GENE_COLUMNS for c in table.find_all(pattern) if c in among]
    numeric = set(table.numeric)
    named.sort(key=numeric.__contains__)
    # R's row names have no heading, and are the ids that the symbols beside them belong to.
    if table.has_header and among[0] == UNNAMED and UNNAMED not in numeric:
        named.insert(0, UNNAMED)
    text = [column for column in among if column not in numeric]
    # Small whole numbers are also Entrez ids, so a numeric column counts only if first or named.
    cells = {column: table.peek(column) for column in (*named, *text[:10], among[0])}
    for column in posing_as_genes(cells, known):
        del cells[column]
    shares = {name: naming_share(c, known) * (c != "").mean() for name, c in cells.items()}
    if (best := max(shares.values(), default=0)) > 0:
        return next(column for column in cells if shares[column] >= 0.9 * best)
    in_order = (column for column in (*named, among[0], *text[:10]) if column in cells)
    return next((column for column in in_order if _could_be_ids(cells[column])), among[0])


def _could_be_ids(cells: pd.Series) -> bool:
    """Return whether the cells are neither measurements nor sentences."""
    return cells.str.fullmatch(r"-?\d*[.,]\d+|.* .* .*|").mean() < 0.5


def posing_as_genes(columns: Mapping[str, pd.Series], known: Known | None) -> list[str]:
    """Return the columns that could pass for genes, though the genes are in another or in none.

    Whole numbers are also Entrez ids. They are not if they count the rows, or if a column of names
    gives other genes. Row names are no genes if R made them by numbering a column's repeats.
    """
    filled = {key: cells[~is_missing(cells)] for key, cells in columns.items()}
    numbers = [key for key, cells in filled.items() if 2 * is_number(cells).sum() > len(cells)]
    names = [
        cells
        for key, cells in columns.items()
        if key not in numbers and naming_share(filled[key], known) > 0.5
        if 2 * filled[key].nunique() > min(len(cells), 10)
    ]

    def poses(key: str) -> bool:
        cells = columns[key]
        if key not in numbers:
            others = (columns[other] for other in columns if other not in (key, *numbers))
            return key == UNNAMED and any(_made_unique(cells, other) for other in others)
        if known and names and not re.fullmatch(ENTREZ_COLUMN, plain_name(key)):
            return not any(name_the_same(cells, other, known, in_doubt=False) for other in names)
        # A gene table of the user's own may number its genes.
        return counts_rows(cells) and known_share(cells, known) < 1

    return list(filter(poses, columns))


def counts_rows(cells: pd.Series) -> bool:
    """Return whether the cells count from 0 or 1, in any order and with few gaps."""
    if len(cells) < 2 or not cells.str.fullmatch(r"\d{1,9}").all() or not cells.is_unique:
        return False
    numbers = cells.astype("int64")
    return bool(numbers.min() <= 1 and numbers.max() <= 1.1 * len(cells))


def _made_unique(row_names: pd.Series, names: pd.Series) -> bool:
    stems = names.str.replace("-", ".")
    pairs = zip(row_names.str.replace("-", "."), stems, strict=True)
    numbered = (stem and re.fullmatch(rf"{re.escape(stem)}\.*\d*", name) for name, stem in pairs)
    # Ensembl ids with their versions, beside the same without, have no repeats.
    return all(numbered) and (not names.is_unique or bool((row_names == names).any()))


def name_the_same(first: pd.Series, second: pd.Series, known: Known, in_doubt: bool) -> bool:
    """Return whether most rows have one gene in both columns, or `in_doubt` if none can tell."""

    def genes(cell: str) -> set[str]:
        return {*known(cell)} or {gene for name in names_in(cell)[:5] for gene in known(name)}

    pairs = ((genes(a), genes(b)) for a, b in zip(first[:200], second[:200], strict=True))
    agreeing = [not a.isdisjoint(b) for a, b in pairs if a and b]
    return 2 * sum(agreeing) > len(agreeing) if agreeing else in_doubt


def one_spelling(names: pd.Series) -> pd.Series:
    """Names of groups, with those that differ only in case spelled as they first were."""
    return names.groupby(names.str.lower().to_numpy(), sort=False).transform("first")


def choose_ids(names: pd.DataFrame, known: Known | None, default: pd.Series) -> pd.Series:
    """For each row, the first of its names that gives exactly one gene, or else `default`.

    The columns run from a database's id to the symbol, and the last holds synonyms joined by "|".
    A name is passed over where it could hand one object's data to another gene.
    """
    if known is None:
        return default
    groups = names.groupby(list(names), sort=False).ngroup().to_numpy()
    rows = names.drop_duplicates().to_numpy().tolist()
    by_id = [known(row[0]) if row[0] not in NO_ID else () for row in rows]
    # An object with an unknown id, such as an RNA, may bear a name that a known one has too.
    symbol_of = {
        genes[0]: row[-2] for row, genes in zip(rows, by_id, strict=True) if len(genes) == 1
    }
    taken = {
        name for row in compress(rows, by_id) for name in row[-1].split("|") if name != row[-2]
    }
    symbols = {name.casefold() for row in rows for name in row[:-1]}
    owners: dict[str, set[str]] = {}
    for *_, symbol, synonyms in rows:
        for synonym in synonyms.split("|"):
            owners.setdefault(synonym, set()).add(symbol)

    def choose(row: list[str], genes: Sequence[str]) -> str | None:
        if len(genes) == 1:
            return row[0]
        own = (s for s in row[-1].split("|") if len(owners[s]) == 1 and s.casefold() not in symbols)
        for name in (*row[1:-1], *own):
            if name in NO_ID or len(found := known(name)) != 1:
                continue
            # Genes with one protein, as the histones, share its accession.
            if found[0] in genes or row[0] in NO_ID:
                return name
            owner = symbol_of.get(found[0])
            if not genes and (owner == row[-2] or (owner is None and name not in taken)):
                return name
        return row[0] if genes or (row[0] not in NO_ID and known(row[-2])) else None

    chosen = pd.Series(list(map(choose, rows, by_id)), dtype="str")
    return chosen.take(groups).set_axis(names.index).fillna(default)
