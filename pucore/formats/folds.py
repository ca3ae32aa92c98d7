"""Tables that assign genes to cross-validation folds."""

from pathlib import Path

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.identifiers import gene_column
from pucore.formats.layout import AUTO, Layout
from pucore.formats.numbers import is_missing
from pucore.formats.reading import Known, Reading, count, examples, reader
from pucore.formats.table import Table


@reader
def read_folds(
    path: Path, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`gene` and its `fold`. Folds with names are numbered from 0 in the order of the names."""
    table = Table(path, layout, known)
    if len(table.columns) < 2:
        raise InputError("There is only one column. Give a gene and its fold on each row.")
    fold = table.find("(cv|test)?folds?|split")
    gene = gene_column(table, known, [column for column in table.columns if column != fold])
    fold = fold or next(column for column in table.columns if column != gene)
    rows = table.read([gene, fold]).set_axis(["gene", "fold"], axis=1)
    rows = rows[(rows["gene"] != "") & ~is_missing(rows["fold"])]
    numbers = rows["fold"].str.replace(r"[.,]0+$", "", regex=True)
    whole = numbers.str.fullmatch(r"\+?\d{1,9}").all()
    rows["fold"] = numbers.astype(np.int64) if whole else pd.factorize(numbers, sort=True)[0]
    rows = rows.drop_duplicates()
    if len(twice := rows["gene"][rows["gene"].duplicated()]):
        raise InputError(f"A gene can be in only one fold, unlike {examples(twice)}.")
    folds = rows["fold"].nunique()
    if folds < 2:
        raise InputError("At least two folds are needed.")
    note = f"Found {count(len(rows), 'gene')} in {folds:,} folds."
    return table.reading(rows.reset_index(drop=True), note)
