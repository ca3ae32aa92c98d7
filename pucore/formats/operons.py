"""Which genes are transcribed together."""

from pathlib import Path

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.identifiers import NO_ID, gene_column, one_spelling
from pucore.formats.layout import AUTO, Layout
from pucore.formats.reading import Known, Reading, count, examples, reader
from pucore.formats.table import Table

_SEVERAL_GENES = r"[A-Za-z][\w.-]*(?:[,;|] ?[A-Za-z][\w.-]*)+,?"


@reader
def read_operons(
    path: Path, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`gene` and `operon`, from a row for each gene or a row for each operon listing its genes."""
    table = Table(path, layout, known)
    if len(table.columns) < 2:
        raise InputError("There is only one column. Give a gene and its operon on each row.")
    operon = table.find(r"\d*operon(name|id)?|tu(name|id)?|transcriptionunit")
    others = [column for column in table.columns if column != operon]
    lists = (c for c in others if table.peek(c).str.fullmatch(_SEVERAL_GENES).mean() > 0.1)
    named = table.find("genes?(id|name)?|locustag")
    gene = (None if named else next(lists, None)) or gene_column(table, known, others)
    operon = operon or next(column for column in table.columns if column != gene)
    cells = table.read([gene, operon])
    genes = cells[gene].str.split(r"[,;|\s]+", regex=True)
    rows = (
        pd.DataFrame({"gene": genes, "operon": one_spelling(cells[operon])})
        .explode("gene")
        .astype("str")
    )
    rows = rows[~rows["gene"].isin(NO_ID) & ~rows["operon"].isin([*NO_ID, "NA"])].drop_duplicates()
    if rows.empty:
        raise InputError("No row has both a gene and an operon.")
    notes = [f"Genes are in {gene!r} and operons in {operon!r}."]
    if len(shared := rows["gene"][rows["gene"].duplicated()]):
        notes.append(f"A gene in several operons was put in the largest: {examples(shared)}.")
        sizes = rows.groupby("operon")["gene"].transform("size").to_numpy()
        rows = rows.iloc[np.argsort(-sizes, kind="stable")].drop_duplicates("gene")
    operons = count(rows["operon"].nunique(), "operon")
    notes.append(f"Found {count(len(rows), 'gene')} in {operons}.")
    return table.reading(rows.reset_index(drop=True), *notes)
