"""Where genes lie on their chromosomes."""

from dataclasses import replace

import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import File, Known, Reading, TextFile, reader
from pucore.formats.identifiers import NO_ID, gene_column
from pucore.formats.layout import AUTO, Layout
from pucore.formats.publishers.genome_features import annotated_genes, sgd_features
from pucore.formats.table import Table
from pucore.wording import count, left_out

_STRANDS = dict.fromkeys(["+", "w", "1", "+1", "1.0", "forward", "plus"], "+")
_STRANDS |= dict.fromkeys(["-", "−", "c", "-1", "-1.0", "reverse", "minus"], "-")
_POSITION_COLUMNS = {
    "chromosome": "chr(om(osome)?)?(scaffold)?(name)?|seq(id|names?)|contig",
    "start": "(gene|tx|chrom)?(start|begin|left)(bp|pos|position|end)?",
    "end": "(gene|tx|chrom)?(end|stop|right)(bp|pos|position|end)?",
    "strand": "strand|orientation|direction",
}


@reader
def read_positions(
    path: File, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`gene`, `chromosome`, `start` <= `end` (counted from 1, inclusive) and `strand` (+ or -)."""
    reading = annotated_genes(TextFile(path, layout.sheet, "positions"), layout, known)
    if isinstance(reading, Table):
        reading = _in_table(reading, known)
    return placed_genes(reading)


def _in_table(table: Table, known: Known | None) -> Reading[pd.DataFrame]:
    if table.format:
        table.format.check("positions")
    if table.is_a("bed"):
        rows = table.read(table.fields)
        return table.reading(rows.assign(start=_bases(rows["start"]) + 1), "Starts count from 0.")
    rows = sgd_features(table) if table.is_a("sgd") else _positions_in_columns(table, known)
    return table.reading(rows)


def placed_genes(reading: Reading[pd.DataFrame]) -> Reading[pd.DataFrame]:
    """From rows whose positions and strands are written in any way."""
    rows = reading.data
    ends = pd.concat([_bases(rows["start"]), _bases(rows["end"])], axis=1)
    rows = rows.assign(
        start=ends.min(axis=1, skipna=False),
        end=ends.max(axis=1, skipna=False),
        strand=rows["strand"].str.lower().map(_STRANDS),
    )
    named = ~rows["gene"].isin(NO_ID)
    rows = rows.loc[named, ["gene", *_POSITION_COLUMNS]]
    whole = rows.notna().all(axis="columns")
    placed = rows[whole].astype({"start": "int64", "end": "int64"})
    if placed.empty:
        raise InputError("No row has a gene, a start, an end and a strand (+ or -).")
    again = placed["gene"].duplicated()
    notes = [
        f"Found the positions of {count((~again).sum(), 'gene')}.",
        *left_out((~named).sum(), "row", "of no gene"),
        *left_out(rows["gene"][~whole], "row", "with no position or strand"),
        *left_out(placed["gene"][again], "row", "with a gene's further position"),
    ]
    placed = placed[~again].reset_index(drop=True)
    return replace(reading, data=placed, notes=(*reading.notes, *notes))


def _bases(cells: pd.Series) -> pd.Series:
    """Positions are whole numbers, so any mark between threes of digits groups thousands."""
    if cells.dtype.kind in "if":
        return cells
    grouped = cells.str.fullmatch(r"\d{1,3}(?:\D\d{3})+")
    numbers = pd.to_numeric(cells.mask(grouped, cells.str.replace(r"\D", "", regex=True)), "coerce")
    return numbers.where(numbers.between(0, 2**53))


def _positions_in_columns(table: Table, known: Known | None) -> pd.DataFrame:
    if table.has_header:
        found = {
            role: table.role(role) or table.find(name) for role, name in _POSITION_COLUMNS.items()
        }
        roles = {role: column for role, column in found.items() if column}
    else:
        roles = dict(zip(_POSITION_COLUMNS, table.columns[1:], strict=False))
    if absent := [role for role in ("start", "end", "strand") if role not in roles]:
        raise InputError(
            f"There is no column for {' or '.join(absent)}. Give GFF, BED, or the columns gene, "
            "chromosome, start, end and strand."
        )
    others = [column for column in table.columns if column not in roles.values()]
    if not others:
        raise InputError("There is no column of gene ids.")
    roles["gene"] = gene_column(table, known, others)
    rows = table.read(list(roles.values())).set_axis(list(roles), axis=1)
    return rows if "chromosome" in rows else rows.assign(chromosome="chromosome")
