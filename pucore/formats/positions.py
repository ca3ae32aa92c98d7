"""Where genes lie on the genome: GFF, BED, SGD's table, or named columns."""

from pathlib import Path

import pandas as pd

from pucore.errors import InputError
from pucore.formats.gff import gff_genes, is_gff
from pucore.formats.identifiers import NO_ID, gene_column
from pucore.formats.layout import AUTO, Layout
from pucore.formats.reading import Known, Reading, count, left_out, reader
from pucore.formats.sgd import is_sgd, sgd_features
from pucore.formats.table import Table

_STRANDS = dict.fromkeys(["+", "w", "1", "+1", "1.0", "forward", "plus"], "+")
_STRANDS |= dict.fromkeys(["-", "−", "c", "-1", "-1.0", "reverse", "minus"], "-")
_COLUMNS = {
    "chromosome": "chr(om(osome)?)?(scaffold)?(name)?|seq(id|names?)|contig",
    "start": "(gene|tx|chrom)?(start|begin|left)(bp|pos|position|end)?",
    "end": "(gene|tx|chrom)?(end|stop|right)(bp|pos|position|end)?",
    "strand": "strand|orientation|direction",
}
_BED_FIELDS = {"chromosome": 0, "start": 1, "end": 2, "gene": 3, "strand": 5}


@reader
def read_positions(
    path: Path, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`gene`, `chromosome`, `start` <= `end` (counted from 1, inclusive) and `strand` (+ or -)."""
    table = Table(path, layout, known)
    is_bed = _is_bed(table)
    if is_bed:
        table.notes.append("This is a BED file, whose starts count from 0.")
        rows = pd.concat(table.fields(_BED_FIELDS), ignore_index=True)
    elif is_sgd(table):
        rows = sgd_features(table)
    elif is_gff(table):
        rows = gff_genes(table, known)
    else:
        rows = _from_columns(table, known)
    ends = pd.concat([_bases(rows["start"]) + is_bed, _bases(rows["end"])], axis=1)
    rows = rows.assign(
        start=ends.min(axis=1, skipna=False),
        end=ends.max(axis=1, skipna=False),
        strand=rows["strand"].str.lower().map(_STRANDS),
    )
    rows = rows.loc[~rows["gene"].isin(NO_ID), ["gene", *_COLUMNS]]
    placed = rows.dropna().astype({"start": "int64", "end": "int64"}).drop_duplicates("gene")
    if placed.empty:
        raise InputError("No row has a gene, a start, an end and a strand (+ or -).")
    lost = left_out(rows["gene"].nunique() - len(placed), "gene", "with no position or strand")
    note = f"Found the positions of {count(len(placed), 'gene')}."
    return table.reading(placed.reset_index(drop=True), note, *lost)


def _is_bed(table: Table) -> bool:
    if table.has_header or len(table.columns) < 6 or table.columns[1] not in table.numeric:
        return False
    return bool(table.peek(table.columns[5]).isin(["+", "-", "."]).all())


def _bases(cells: pd.Series) -> pd.Series:
    """Positions are whole numbers, so any mark between threes of digits groups thousands."""
    grouped = cells.str.fullmatch(r"\d{1,3}(?:\D\d{3})+")
    numbers = pd.to_numeric(cells.mask(grouped, cells.str.replace(r"\D", "", regex=True)), "coerce")
    return numbers.where(numbers.between(0, 2**53))


def _from_columns(table: Table, known: Known | None) -> pd.DataFrame:
    if table.has_header:
        roles = {role: column for role, name in _COLUMNS.items() if (column := table.find(name))}
    else:
        roles = dict(zip(_COLUMNS, table.columns[1:], strict=False))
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
