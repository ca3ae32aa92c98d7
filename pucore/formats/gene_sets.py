"""Gene sets written out one to a line (GMT) or one to a column (GMX, or ones and zeros)."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.formats.cells import Cells
from pucore.formats.identifiers import GENE_COLUMNS, known_share
from pucore.formats.layout import Layout, find_separator, is_comment, is_header_word
from pucore.formats.matrix import read_values
from pucore.formats.reading import Known, Reading
from pucore.formats.table import Table
from pucore.formats.text import TextFile


def is_gmt(file: TextFile, known: Known | None) -> bool:
    if ".gmt" in file.path.name.lower():
        return True
    rows = [row for row in _rows("".join(file.head[:50]), file) if len(row) > 2]
    if not rows or any(map(is_header_word, rows[0][2:3])) or max(map(len, rows)) < 4:
        return False
    names = [row[0] for row in rows]
    if len(set(names)) < len(names):
        return False
    if known:
        members = (gene for row in rows for gene in row[2:] if gene)
        is_network = known_share(names, known) > 0.5 and not _are_described(rows, known)
        return known_share(members, known) > 0.5 and not is_network
    return len({len(row) for row in rows}) > max(1, len(rows) / 4)


def read_gmt(file: TextFile, known: Known | None) -> Reading[pd.DataFrame]:
    with file.open() as stream:
        rows = _rows(stream.read(), file)
    described = _are_described(rows, known)
    sets = pd.DataFrame(
        {"gene": [row[1 + described :] for row in rows], "term": [row[0] for row in rows]}
    )
    frame = sets.explode("gene").dropna().astype("str")
    # Enrichr gives each member a weight.
    frame["gene"] = frame["gene"].str.replace(r",\d\.\d+$", "", regex=True)
    fields = "name, description, genes" if described else "name, genes"
    return Reading(frame, (*file.notes, f"Each line is a gene set (GMT): {fields}."))


def has_sets_in_columns(table: Table, known: Known | None) -> bool:
    """Whether every column lists genes, once each, under a name that is not a gene."""
    if ".gmx" in table.file.path.name.lower():
        return True
    if known is None or table.find(*GENE_COLUMNS):
        return False
    columns = [cells[cells != ""] for cells in map(table.peek, table.columns[:20])]
    of_genes = all(known_share(c, known) > 0.5 and c.nunique() > 0.9 * len(c) for c in columns)
    return len(columns) > 1 and of_genes


def read_sets_in_columns(table: Table, layout: Layout) -> Reading[pd.DataFrame]:
    table = Table(table.file, replace(layout, header=True))
    described = ".gmx" in table.file.path.name.lower()
    cells = table.read(table.columns).iloc[int(described) :]
    pairs = cells.set_axis(range(cells.shape[1]), axis=1).melt(var_name="term", value_name="gene")
    pairs["term"] = pairs["term"].map(dict(enumerate(table.columns))).astype("str")
    return table.reading(pairs, "Each column is a gene set, with its name at the top.")


def is_membership(table: Table) -> bool:
    """Whether a column of genes is followed by a column of ones and zeros for each set."""
    if not table.has_header or table.text != table.columns[:1] or not table.numeric:
        return False
    cells = table.sample.flat([table.position(column) for column in table.numeric])
    return bool(cells.isin(["", "0", "1", "0.0", "1.0"]).all())


def read_membership(table: Table) -> Reading[pd.DataFrame]:
    matrix = read_values(table, table.columns[0], table.numeric)
    genes, sets = np.nonzero(matrix.to_numpy() > 0)
    pairs = pd.DataFrame({"gene": matrix.index[genes], "term": matrix.columns[sets]})
    return table.reading(pairs, "Each column is a gene set, with 1 for its members.")


def _are_described(rows: list[list[str]], known: Known | None) -> bool:
    """Whether the second cells are descriptions, as they should be, and not the first genes."""
    cells = (row[1] for row in rows if len(row) > 1 and row[1].lower() not in ("", "na"))
    return known_share(cells, known) <= 0.5


def _rows(text: str, file: TextFile) -> list[list[str]]:
    """Without comments, and without the empty cells that a spreadsheet pads lines with."""
    rows = Cells.split(text, "\t" if file.is_workbook else find_separator(file.head)).rows()
    return [
        row[:2] + list(filter(None, row[2:])) for row in rows if any(row) and not is_comment(row)
    ]
