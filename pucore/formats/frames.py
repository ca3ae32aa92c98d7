"""DataFrames as the text of a file, so that they pass through the same readers."""

import io
import re

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_bool_dtype, is_integer_dtype, is_list_like, is_numeric_dtype
from pyarrow import csv

from pucore.errors import InputError

_IDS = re.compile(r"(?i)gene|entrez|\bid\b")


def frame_as_tsv(frame: pd.DataFrame, is_matrix: bool) -> bytes:
    """With every digit of each number, and with the index unless it only numbers the rows."""
    if frame.empty:
        raise InputError("The table is empty.")
    names = [" ".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in frame.columns]
    columns, index = [column for _, column in frame.items()], frame.index
    numbered = index.names == [None] and is_integer_dtype(index)
    # Beside measurements, numbers other than 0, 1, 2 and so on may be Entrez ids.
    if not numbered or (is_matrix and not index.equals(pd.RangeIndex(len(frame)))):
        unnamed = "" if numbered or "gene" in names else "gene"
        names = [*(str(name or unnamed) for name in index.names), *names]
        columns = [*(pd.Series(index.get_level_values(n)) for n in range(index.nlevels)), *columns]
    elif is_matrix and all(map(is_numeric_dtype, columns)) and not any(map(_IDS.search, names)):
        raise InputError("There are no gene ids. Put them in the index or in a column 'gene'.")
    content = io.BytesIO()
    table = pa.table(list(map(_cells, columns)), names)
    csv.write_csv(table, content, csv.WriteOptions(delimiter="\t"))
    return content.getvalue()


def frame_as_fasta(frame: pd.DataFrame) -> bytes:
    """From a column `sequence`, or the only one, by the index or a column `gene`."""
    frame = frame.set_index("gene") if "gene" in frame else frame
    if "sequence" not in frame and frame.shape[1] != 1:
        raise InputError("Give the columns 'gene' and 'sequence', or sequences by gene.")
    sequences = frame["sequence"] if "sequence" in frame else frame.iloc[:, 0]
    genes = _cells(pd.Series(frame.index)).cast(pa.string()).fill_null("").to_pylist()
    records = zip(genes, sequences.astype("str").fillna(""), strict=True)
    return "".join(f">{gene}\n{sequence}\n" for gene, sequence in records).encode()


def _cells(column: pd.Series) -> pa.Array:
    if is_bool_dtype(column):
        column = column.astype("Int8")
    elif column.dtype == object:
        column = column.map(lambda cell: ";".join(map(str, cell)) if is_list_like(cell) else cell)
    if isinstance(column.dtype, pd.SparseDtype):
        column = column.sparse.to_dense()
    return pa.array(column if column.dtype.kind in "iuf" else column.astype("str"))
