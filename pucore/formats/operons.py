"""Which genes are transcribed together."""

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import File, Known, Reading, reader
from pucore.formats.identifiers import NO_ID, gene_column, one_spelling
from pucore.formats.layout import AUTO, Layout
from pucore.formats.table import Table
from pucore.wording import Change, count, examples, left_out

_LARGEST_OPERON = 30
_SEVERAL_GENES = r"[A-Za-z][\w.'-]*(?:(?:[,;|]|//) ?[A-Za-z][\w.'-]*)+[,;]?"


@reader
def read_operons(
    path: File, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`gene` and `operon`, from a row for each gene or a row for each operon listing its genes."""
    table = Table(path, layout, known, "operons")
    table.check_paired("Give a gene and its operon on each row.")
    gene, operon = _columns(table, known)
    cells = table.read([gene, operon, *table.roles("name")])
    operons = one_spelling(cells[operon])
    if name := table.role("name"):
        # RegulonDB gives some operons no name, and some the same.
        own = (cells[name] != "") & (operons.groupby(cells[name]).transform("nunique") == 1)
        operons = cells[name].where(own, operons)
    rows = pd.DataFrame({"gene": cells[gene].str.findall(r"[^,;|/\s]+"), "operon": operons})
    rows = rows.explode("gene").fillna("").astype("str")
    no_gene, no_operon = rows["gene"].isin(NO_ID), rows["operon"].isin([*NO_ID, "NA"])
    notes = [f"Genes are in {gene!r} and operons in {operon!r}."]
    notes += left_out(rows["operon"][no_gene], "operon", "with no gene")
    notes += left_out(rows["gene"][no_operon & ~no_gene], "gene", "with no operon")
    rows = rows[~no_gene & ~no_operon].drop_duplicates()
    if rows.empty:
        raise InputError("No row has both a gene and an operon.")
    shared = rows["gene"][rows["gene"].duplicated()].unique()
    notes += Change.about(shared, "gene", "Put {} of several operons in the largest")
    if len(shared):
        sizes = rows.groupby("operon")["gene"].transform("size").to_numpy()
        rows = rows.iloc[np.argsort(-sizes, kind="stable")].drop_duplicates("gene")
    notes.append(
        f"Found {count(len(rows), 'gene')} in {count(rows['operon'].nunique(), 'operon')}."
    )
    return table.reading(rows.reset_index(drop=True), *notes)


def _columns(table: Table, known: Known | None) -> tuple[str, str]:
    operon = table.role("operon") or table.find(r"operon(name|id)?|tu(name|id)?|transcriptionunit")
    others = [column for column in table.columns if column != operon]
    lists = (c for c in others if table.peek(c).str.fullmatch(_SEVERAL_GENES).mean() > 0.1)
    named = table.find("genes?(id|name)?|locustag")
    gene = table.role("genes") or (None if named else next(lists, None))
    gene = gene or gene_column(table, known, others)
    rest = [column for column in table.columns if column != gene]
    # A chromosome or a strand is shared by far more genes than an operon is.
    fine = (c for c in rest if table.peek(c).nunique() > len(table.sample) / _LARGEST_OPERON)
    if not (operon := operon or next(fine, None)):
        raise InputError(
            f"The columns beside the genes ({examples(rest)}) have too few different values to be "
            "operons. Name the right one 'operon'."
        )
    return gene, operon
