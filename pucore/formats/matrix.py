"""A table of numbers with names down its side: which columns are values, and reading them."""

import re
from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import Cells
from pucore.formats.numbers import is_missing
from pucore.formats.reading import count, examples
from pucore.formats.table import Table

#: Columns of numbers that describe a gene (PCL, featureCounts, Salmon). See `Table.find`.
_ANNOTATIONS = re.compile(
    r"gweight|gorder|chr(om(osome)?)?|strand|(gene|transcript|exonic|effective)?length|width"
    r"|gc(content)?|(entrez|ncbi)(gene)?(id)?|(gene|tax)?id|name|description|unnamed0|index"
)
#: These may also name the samples of a time course.
_POSITIONS = ("start", "end", "stop")
#: Rows that hold no gene: PCL weights, a spreadsheet's sums, the summaries of HTSeq and STAR.
_NOT_A_GENE = r"(?i:eweight|eorder|average|__\w+)|Sum|Mean|Median|N_[a-z][a-zA-Z]+"


def value_columns(table: Table, id_column: str | None, skip: Collection[str]) -> list[str]:
    for name in skip:
        table.position(name)
    others = [name for name in table.columns if name != id_column and name not in skip]
    numeric = set(table.numeric)
    positions = _POSITIONS if table.find("chr(om(osome)?)?|strand|seqnames?") else ()

    def is_value(name: str) -> bool:
        plain = re.sub("[^a-z0-9]", "", name.lower())
        numbering = name == "column 1" and table.has_header
        if numbering or _ANNOTATIONS.fullmatch(plain) or plain in positions:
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
    kept = set(values)
    if dropped := [name for name in others if name not in kept]:
        table.notes.append(f"These columns are not measurements: {examples(dropped, 8)}.")
    return values


def _has_measurements_or_nothing(cells: pd.Series) -> bool:
    present = cells[~is_missing(cells)]
    return present.empty or present.str.fullmatch(r"-?\d+[.,]\d+").mean() > 0.2


def read_values(
    table: Table, id_column: str | None, columns: Sequence[str], only: Collection[str] | None = None
) -> pd.DataFrame:
    """The numbers as float32, indexed by `id_column`; with `only`, just the rows so named."""
    names: list[str] = []
    values, skipped, lengths = [], [], []
    for block in table.blocks():
        _check_lengths(table, block)
        lengths.append(block.lengths[block.lengths > 1])
        if id_column is None:
            ids = pd.Series([f"row {len(names) + at + 1}" for at in range(len(block))], dtype="str")
        else:
            ids = block.column(table.position(id_column))
        unnamed = (ids == "") | ids.str.fullmatch(_NOT_A_GENE)
        skipped += ids[unnamed].replace("", "no name").tolist()
        wanted = (~unnamed if only is None else ~unnamed & ids.isin(only)).to_numpy()
        names += ids[wanted].tolist()
        with np.errstate(over="ignore"):
            numbers = table.numbers(block[wanted], columns).astype(np.float32)
        numbers[np.isinf(numbers)] = np.nan
        values.append(numbers)
    *others, last = np.concatenate(lengths).tolist() or [0]
    if len(others) > 1 and last < min(others) == max(others) == len(table.columns):
        raise InputError("The last row has fewer cells than all the others. The file is cut off.")
    if skipped:
        table.notes.append(f"Left out {count(len(skipped), 'row')}: {examples(skipped)}.")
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
