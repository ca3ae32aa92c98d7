"""Tables of numbers, wide or long: which columns are values, and which axis holds the genes."""

import re
from collections.abc import Collection, Sequence
from typing import Literal

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import Cells, is_missing
from pucore.formats.files import Known, check_genes, check_samples
from pucore.formats.identifiers import UNNAMED, counts_rows, known_share
from pucore.formats.layout import letters
from pucore.formats.table import Table
from pucore.wording import Change, count, examples, left_out

#: Columns of numbers that describe a gene (PCL, featureCounts, Salmon). See `Table.find`.
_ANNOTATIONS = re.compile(
    r"gweight|gorder|(gene)?chr(om(osome)?)?(name)?|strand"
    r"|(gene|transcript|exonic|eff(ective)?)?length|width"
    r"|gc(content)?|(entrez|ncbi)(gene)?(id)?|(gene|tax|hgnc)?id|name|description|unnamed0|index"
)
#: These may also name the samples of a time course.
_POSITIONS = re.compile("(gene|tx)?(start|end|stop)(bp|pos|position)?")
#: Rows that hold no gene: PCL weights, a spreadsheet's sums, the summaries of HTSeq and STAR.
_NOT_A_GENE = r"(?i:eweight|eorder|average|__\w+)|Sum|Mean|Median|N_[a-z][a-zA-Z]+"
_SAMPLE_COLUMN = (
    r"(sample|condition|experiment|array|tissue|treatment|cell(type|line)|run)(id|name)?|variable"
    r"|r?filename"
)
Axis = Literal["rows", "columns"]

#: With no ids to go by, genes are in columns if these are this many times more than the rows.
MUCH_LONGER = 5

_GENE = re.compile(
    r"Y[A-P][LR]\d{3}[WC](-[A-Z])?|b\d{4}|ENS[A-Z]*G\d+(\.\d+)?|AT[1-5CM]G\d{5}|FBgn\d+|WBGene\d+"
    r"|(g|gene|orf)[-_ ]?\d+",
    re.IGNORECASE,
)
#: So are the rows of many a DataFrame, whatever they stand for.
_SHORT_NAME = r"(?i)[sv]\d+"
_SAMPLE = re.compile(
    r"(GSM|[SED]R[RXS]|V|S)\d+|(TCGA|GTEX)-.+"
    r"|(sample|cond(ition)?|exp(eriment)?|array|chip|cell|patient|time|rep)[-_ .]?\d.*",
    re.IGNORECASE,
)
#: A range this many times below the typical one is rounding, and its square would underflow.
NEGLIGIBLE = 1e-12


def value_columns(
    table: Table, id_column: str | None, skip: Collection[str], known: Known | None = None
) -> list[str]:
    """Return the columns of numbers. `known` genes are kept whatever they are called, as GC is."""
    for name in skip:
        table.position(name)
    taken = {id_column, *skip, *table.flags}
    others = [name for name in table.columns if name not in taken]
    numeric = set(table.numeric)
    placed = table.find("(gene)?(chr(om(osome)?)?(name)?|strand)|seqnames?")

    def is_value(name: str) -> bool:
        plain = re.sub("[^a-z0-9]", "", name.lower())
        if known and name in numeric and name.isupper() and name != "ID" and known(name):
            return True
        numbering = name == UNNAMED and table.has_header
        if numbering or _ANNOTATIONS.fullmatch(plain) or (placed and _POSITIONS.fullmatch(plain)):
            return False
        return name in numeric or _has_measurements_or_nothing(table.peek(name))

    values = list(filter(is_value, others))
    if not numeric.intersection(values):
        raise InputError(
            f"There is no column of numbers among {examples(table.columns)}. Expected gene ids in "
            "the first column and numbers in the others."
        )
    if table.has_header and values[-1] == f"column {len(table.columns)}":
        raise InputError(
            "The rows have more cells than the header has names. If the numbers have decimal "
            "commas, save the file with tabs or semicolons between the cells."
        )
    return values


def _has_measurements_or_nothing(cells: pd.Series) -> bool:
    present = cells[~is_missing(cells)]
    return present.empty or present.str.fullmatch(r"-?\d+[.,]\d+").mean() > 0.2


def read_values(
    table: Table,
    ids_in: str | pd.Series | None,
    columns: Sequence[str],
    only: Collection[str] | None = None,
) -> pd.DataFrame:
    """The numbers as float32; with `only`, just the rows so named.

    `ids_in` is the column that names the rows, or the name of each.
    """
    names: list[str] = []
    rows = 0
    values, skipped, lengths = [], [], []
    for block in table.blocks():
        _check_lengths(table, block)
        lengths.append(block.lengths[block.lengths > 1])
        places = range(rows, rows := rows + len(block))
        if isinstance(ids_in, str):
            ids = table.cells(block, ids_in)
        elif ids_in is None:
            ids = pd.Series([f"row {at + 1}" for at in places], dtype="str")
        else:
            ids = ids_in.iloc[places]
        unnamed = (ids == "") | ids.str.fullmatch(_NOT_A_GENE)
        skipped += [ids.iloc[at] or f"row {places[at] + 1}" for at in np.flatnonzero(unnamed)]
        wanted = (~unnamed if only is None else ~unnamed & ids.isin(only)).to_numpy()
        names += ids[wanted].tolist()
        with np.errstate(over="ignore"):
            numbers = table.numbers(block[wanted], columns).astype(np.float32)
        numbers[np.isinf(numbers)] = np.nan
        values.append(numbers)
    *others, last = np.concatenate(lengths).tolist() or [0]
    if len(others) > 1 and last < min(others) == max(others) == len(table.columns):
        raise InputError("The last row has fewer cells than all the others. The file is cut off.")
    table.notes += left_out(skipped, "row", "of no gene")
    return pd.DataFrame(np.concatenate(values), pd.Index(names, dtype="str"), columns, copy=False)


def _check_lengths(table: Table, block: Cells) -> None:
    """Refuse rows whose values would land under the wrong names."""
    end = table.position(table.columns[-1]) + 1
    long = block[block.lengths > end]
    if len(long) and (long.flat(range(end, long.lengths.max())) != "").any():
        row = next(row for row in long.rows() if any(row[end:]))
        raise InputError(f"The row of {row[0]!r} has more cells than the rows above it.")
    if table.separator == " " and len(short := block[(block.lengths > 1) & (block.lengths < end)]):
        raise InputError(
            f"The row of {short.column(0)[0]!r} has fewer cells than the others, and spaces do not "
            "show which are missing. Write NA for a missing value."
        )


def sample_column(table: Table, id_column: str, values: list[str]) -> str | None:
    """The column that names the samples, if the table is in long form."""
    if len(values) > 2:
        return None
    others = [column for column in table.columns if column != id_column]
    named = table.find(_SAMPLE_COLUMN, "time(point)?")
    column = named if named in others else next((c for c in others if c not in values), None)
    if column is None or len(set(values) - {column}) != 1:
        return None
    genes, samples = table.peek(id_column), table.peek(column)
    repeats = min(genes.nunique(), samples.nunique()) <= len(genes) / 2
    return column if repeats and (column == named or genes.nunique() <= len(genes) / 2) else None


def stacked_samples(table: Table, id_column: str, genes: int) -> str | None:
    """Return the column of samples, if each of these many `genes` has a row for several of them."""
    named = [c for c in table.find_all(_SAMPLE_COLUMN) if c != id_column and c in table.text]
    if not named:
        return None
    rows = pd.concat(
        pd.DataFrame({c: block.column(table.position(c)) for c in (id_column, *named)})
        for block in table.blocks()
    )
    pairs = {column: len(rows[[id_column, column]].drop_duplicates()) for column in named}
    finest = max(named, key=pairs.__getitem__)
    return finest if pairs[finest] >= 1.5 * genes else None


def read_long(table: Table, gene: str, sample: str, value: str) -> pd.DataFrame:
    """Genes by samples. Repeated measurements are averaged."""
    table.notes.append(
        f"Each row is one measurement: gene in {gene!r}, sample in {sample!r}, value in {value!r}."
    )
    genes: dict[str, int] = {}
    samples: dict[str, int] = {}
    parts, unnamed = [], 0
    for block in table.blocks():
        named = (table.cells(block, gene) != "").to_numpy()
        block, unnamed = block[named], unnamed + int((~named).sum())
        rows = _numbered(table.cells(block, gene), genes)
        columns = _numbered(table.cells(block, sample), samples)
        check_genes(len(genes), so_far=True)
        check_samples(len(samples))
        numbers = table.numbers(block, [value])[:, 0].astype(np.float32)
        parts.append(pd.Series(numbers, [rows, columns]))
    measurements = pd.concat(parts)
    table.notes += left_out(unnamed, "row", "of no gene")
    if repeats := int(measurements.index.duplicated().sum()):
        table.notes.append(Change(f"Averaged {count(repeats, 'row')} repeating a measurement."))
    frame = measurements.groupby(level=[0, 1]).mean().unstack()
    return frame.set_axis(list(genes)).set_axis(list(samples), axis=1)


def _numbered(names: pd.Series, numbers: dict[str, int]) -> np.ndarray:
    codes, distinct = pd.factorize(names)
    return np.array([numbers.setdefault(name, len(numbers)) for name in distinct], np.int32)[codes]


def names_samples(heading: str) -> bool:
    words = ("sample", "condition", "experiment", "array", "time", "patient", "cell", "treatment")
    return letters(heading).startswith(words)


def find_gene_axis(
    corner: str,
    rows: Sequence[str],
    columns: Sequence[str],
    known: Known | None,
    is_frame: bool = False,
    are_samples: bool = True,
) -> tuple[Axis, str]:
    """Return the axis and the reason for it. `corner` is the heading over the row names.

    A DataFrame is asked for with a row for each gene, so it takes more to turn one. So does a
    table of features, which has no samples to be told by their names.
    """
    down, across = (0 if _are_numbered(n) else known_share(n, known) for n in (rows, columns))
    # In a knock-out series both sides are named after genes.
    if max(down, across) > 0.05 and min(down, across) < max(down, across) / 2:
        return "rows" if down > across else "columns", "judging by the ids"
    down, across = _likeness_to_genes(rows), _likeness_to_genes(columns)
    if not are_samples or (is_frame and all(re.fullmatch(_SHORT_NAME, row) for row in rows)):
        down = max(down, 0)
    if abs(down - across) > 0.6:
        return "rows" if down > across else "columns", "judging by the look of the names"
    # Transposing in a spreadsheet leaves "gene" in the corner, so that only raises the bar.
    of_genes = any(word in letters(corner) for word in ("gene", "orf", "locus"))
    if not are_samples and (is_frame or _are_numbered(columns, r"\D*")):
        return "rows", "as is usual"
    if not is_frame and len(columns) >= MUCH_LONGER * (1 + of_genes) * len(rows):
        return "columns", f"since there are {len(columns):,} of them and only {len(rows):,} rows"
    if names_samples(corner) and len(columns) > len(rows):
        return "columns", f"since the rows are headed {corner!r}"
    return "rows", "as is usual"


def _are_numbered(names: Sequence[str], stem: str = "") -> bool:
    """Say whether these are 0, 1, 2 and so on, each after the same `stem`."""
    found = re.match(stem, names[0]) if names else None
    numbers = pd.Series(names, dtype="str").str.removeprefix(found[0] if found else "")
    return counts_rows(numbers)


def _likeness_to_genes(names: Sequence[str]) -> float:
    """From -1, where all are written like samples, to 1, where all are written like gene ids."""
    some = pd.Series(names[:: len(names) // 500 + 1], dtype=object)
    return some.str.fullmatch(_GENE).mean() - some.str.fullmatch(_SAMPLE).mean() if len(some) else 0


def varying_rows(values: np.ndarray) -> tuple[np.ndarray, float]:
    """Mask of the rows that vary, and the median range of such a row. NaN is no value."""
    highest = np.fmax.reduce(values, axis=1, initial=-np.inf).astype(np.float64)
    ranges = highest - np.fmin.reduce(values, axis=1, initial=np.inf)
    typical = float(np.median(ranges[ranges > 0])) if (ranges > 0).any() else 1.0
    return ranges > NEGLIGIBLE * typical, typical
