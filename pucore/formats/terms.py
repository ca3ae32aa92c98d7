"""Lists that an evaluation or a ranking comes with: of terms, and of each gene's fold."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import PADDING, is_missing
from pucore.formats.files import File, Known, Reading, TextFile, reader
from pucore.formats.identifiers import gene_column
from pucore.formats.layout import AUTO, Layout
from pucore.formats.table import Table
from pucore.wording import count, examples, left_out

_GO_ID = r"[Gg][Oo][:_]\d{7}"


@reader
def read_terms(path: File, layout: Layout = AUTO) -> Reading[list[str]]:
    """Every GO id in the file; without any, the names in its column of terms."""
    file = TextFile(path, layout.sheet)
    lines = [line.strip(PADDING) for line in file.head if not line.startswith("#")]
    with_ids = sum(bool(re.search(_GO_ID, line)) for line in lines)
    tabular = file.is_workbook or any("\t" in line for line in lines) or ".csv" in path.name.lower()
    if not tabular and any(re.fullmatch(rf"(?:{_GO_ID}\W*){{2,}}", line) for line in lines):
        with file.open() as stream:
            terms = pd.Series(re.findall(_GO_ID, stream.read()))
    else:
        # Names of terms hold commas and spaces.
        table = Table(file, layout if tabular or with_ids else replace(layout, separator="\t"))
        coded = (c for c in table.columns if table.peek(c).str.fullmatch(_GO_ID).mean() > 0.5)
        column = next(coded, None)
        if column is None and not tabular:
            table = Table(file, replace(layout, separator="\t"))
        column = column or table.find("(go)?term(id)?|go(id)?|id|(gene)?set") or table.columns[0]
        terms = table.read([column])[column]
    terms = terms[terms != ""].str.replace(r"(?i)^go[:_](\d{7})\b.*", r"GO:\1", regex=True)
    listed = terms.drop_duplicates().tolist()
    return Reading(listed, (*file.notes, f"Found {count(len(listed), 'term')}."))


@reader
def read_folds(
    path: File, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`gene` and its `fold`. Folds with names are numbered from 0 in the order of the names."""
    table = Table(path, layout, known)
    table.check_paired("Give a gene and its fold on each row.")
    fold = table.find("(cv|test)?folds?|split")
    gene = gene_column(table, known, [column for column in table.columns if column != fold])
    fold = fold or next(column for column in table.columns if column != gene)
    rows = table.read([gene, fold]).set_axis(["gene", "fold"], axis=1)
    whole_rows = (rows["gene"] != "") & ~is_missing(rows["fold"])
    table.notes += left_out(rows["gene"][~whole_rows], "row", "lacking a gene or a fold")
    rows = rows[whole_rows]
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
