"""Expression tables, and any other table of numbers about genes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import (
    MAX_GENES,
    MAX_TRANSCRIPTS,
    File,
    InMemory,
    Known,
    Reading,
    TextFile,
    binary_format,
    check_genes,
    check_samples,
    reader,
)
from pucore.formats.frames import frame_as_tsv
from pucore.formats.genes import described_rows
from pucore.formats.identifiers import GENE_COLUMNS, SPOT, UNNAMED, gene_column, known_share
from pucore.formats.layout import AUTO, Layout, is_header_word, letters, shape
from pucore.formats.levels import on_log_scale
from pucore.formats.matrix import (
    Axis,
    find_gene_axis,
    names_samples,
    read_long,
    read_values,
    sample_column,
    stacked_samples,
    value_columns,
    varying_rows,
)
from pucore.formats.metadata import check_not_numbered, sample_descriptors, varied_columns
from pucore.formats.options import Unused
from pucore.formats.publishers.anndata_cells import summed_cells
from pucore.formats.publishers.gct import matrix_table
from pucore.formats.samples import are_intensities, are_normalised, sample_columns
from pucore.formats.table import Table, unique_names
from pucore.wording import Change, Note, count, examples, left_out

_PROBE = r".+_at|ILMN_\d+|A_\d+_P\d+|cg\d{8}"
#: A table with more genes may be a whole transcriptome, such as the 58,000 genes of a human.
_MOST_UNCUT = 30_000


class Usable(NamedTuple):
    """What the other files of a dataset say about which genes it can have."""

    #: The gene that an id would be stored under. Empty if there is none, or it is not coding.
    gene: Callable[[str], str]
    #: Whether a gene table's types, or a proteome, have said which genes are protein-coding.
    by_type: bool


@reader
def read_expression(
    path: File,
    *,
    known: Known | None = None,
    usable: Usable | None = None,
    layout: Layout = AUTO,
    genes_in: Axis | None = None,
    log: bool | None = None,
    depth: bool | None = None,
    id_column: str | None = None,
    skip_columns: Sequence[str] = (),
    sum_by: str | None = None,
    pooled: bool = False,
) -> Reading[pd.DataFrame]:
    """Genes by samples, as float32 with NaN for missing.

    Counts are scaled for `depth` and become log2(x + 1). A single sample that is to be `pooled`
    with others is left as it is. `sum_by` is the column that groups an h5ad file's cells.
    """
    if isinstance(path, Path) and (binary := binary_format(path)):
        binary.check("expression")
        reading = replace(_read_cells(path, sum_by, known, usable), format=binary)
        options = {"genes_in": genes_in, "id_column": id_column, "skip_columns": skip_columns}
        notes: list[str] = [*Unused.of("this is an h5ad file", sheet=layout.sheet, **options)]
    else:
        file = TextFile(path, layout.sheet, "expression")
        _check_not_empty_series(file)
        table, described = matrix_table(file, layout, known, "expression")
        reading = _read(table, described, known, usable, genes_in, id_column, skip_columns, True)
        notes = [*Unused.of("this is no h5ad file", sum_by=sum_by)]
    descriptors = sample_descriptors(reading.data, known)
    notes += left_out(descriptors, "name", "of no gene, whose numbers describe the samples")
    frame, emptied = _measured(
        reading.data.drop(descriptors) if descriptors else reading.data, "sample"
    )
    notes += emptied
    if depth is None and are_normalised(frame.columns):
        depth = False
    if not (pooled and frame.shape[1] == 1):
        levels = on_log_scale(frame, log, depth)
        frame, reading = levels.data, replace(reading, own_depth=levels.own_depth)
        notes += levels.notes
    elif reading.format and reading.format.sums_rows:
        again = frame.index[frame.index.duplicated()]
        notes += Change.about(again, "row", "Added up {} of one gene")
        frame = frame.groupby(level=0, sort=False).sum()
    return _finished(replace(reading, data=frame, notes=(*reading.notes, *notes)), "sample")


@reader
def read_features(
    path: File,
    *,
    known: Known | None = None,
    usable: Usable | None = None,
    layout: Layout = AUTO,
    genes_in: Axis | None = None,
    id_column: str | None = None,
    skip_columns: Sequence[str] = (),
) -> Reading[pd.DataFrame]:
    """Genes by features, such as protein embeddings, with the values as they are."""
    file = TextFile(path, layout.sheet, "embeddings")
    table, described = matrix_table(file, layout, known, "embeddings")
    reading = _read(table, described, known, usable, genes_in, id_column, skip_columns, False)
    frame, notes = _measured(reading.data, "feature")
    return _finished(replace(reading, data=frame, notes=(*reading.notes, *notes)), "feature")


def _check_not_empty_series(file: TextFile) -> None:
    marks = [at for at, line in enumerate(file.head) if "!series_matrix_table_" in line]
    if len(marks) == 2 and sum(bool(line.strip()) for line in file.head[slice(*marks)]) < 3:
        raise InputError(
            "This GEO series matrix has an empty table, as is usual for RNA-seq. Download the "
            "counts from the series' supplementary files instead."
        )


def _read_cells(
    path: Path, by: str | None, known: Known | None, usable: Usable | None
) -> Reading[pd.DataFrame]:
    sums, about, notes = summed_cells(path, by)
    about = about.select_dtypes(exclude=["floating", "bool"]).rename_axis(UNNAMED)
    table = Table(InMemory(path.name, frame_as_tsv(about.assign(cells=1), is_matrix=False)))
    genes = described_rows(table, gene_column(table, known, table.columns), known)
    sums = sums if genes is None else sums.set_axis(genes["gene"])
    ids = sums.index.unique().tolist()
    kept = sums.index.isin(_genes_to_read(ids, usable, genes, notes))
    return Reading(sums[kept], tuple(notes), genes=genes)


def _read(
    table: Table,
    described: Sequence[str],
    known: Known | None,
    usable: Usable | None,
    genes_in: Axis | None,
    id_column: str | None,
    skip: Sequence[str],
    are_samples: bool,
) -> Reading[pd.DataFrame]:
    """`described` are the columns that the file itself says are no values."""
    if genes_in not in (None, "rows", "columns"):
        raise InputError(f"Genes are in 'rows' or 'columns', not {genes_in!r}.")
    table.set_aside(skip, "as chosen")
    if id_column is None and _has_no_row_names(table, known, genes_in):
        table.notes.append(Change("Genes are in columns, since the rows have no names."))
        return _from_columns(table, None, value_columns(table, None, skip, known), usable)
    id_column = id_column or _id_column(table, known)
    prefix = _probe_prefix(table, id_column, known)
    columns = value_columns(table, id_column, [*skip, *described])
    if genes_in is None and (sample := sample_column(table, id_column, columns)):
        value = next(column for column in columns if column != sample)
        return _from_long(table, id_column, sample, value, usable)
    rows = _distinct_rows(table, id_column)
    if genes_in is not None:
        why = "as chosen"
    elif table.has_header and not table.format:
        genes_in, why = find_gene_axis(
            id_column, rows, columns, known, table.file.is_frame, are_samples
        )
    else:
        genes_in = "rows"
        why = "as in this format" if table.format else "since the columns have no names"
    table.notes.append((Note if genes_in == "rows" else Change)(f"Genes are in {genes_in}, {why}."))
    if genes_in == "columns":
        check_samples(len(rows))
        columns = value_columns(table, id_column, [*skip, *described], known)
        return _from_columns(table, id_column, columns, usable)
    check_samples(len(columns))
    if len(rows) > MAX_TRANSCRIPTS:
        check_genes(len(rows), so_far=True)
    samples = sample_columns(table, columns) if are_samples else columns
    if are_samples and (sample := stacked_samples(table, id_column, len(rows))):
        if len(samples) > 1:
            raise InputError(
                f"Each gene has a row for each {sample!r}, with several numbers "
                f"({examples(samples)}). Keep only the columns of gene, sample and value."
            )
        return _from_long(table, id_column, sample, samples[0], usable)
    genes = described_rows(table, id_column, known, without=[*columns, *skip])
    ids: str | pd.Series = id_column
    if genes is not None or prefix:
        ids = prefix + (table.read([id_column])[id_column] if genes is None else genes["gene"])
        rows = ids[ids != prefix].unique().tolist()
    elif spares := [column for column in table.roles("gene") if column != id_column]:
        # A protein that has no gene name still has its accession.
        cells = table.read([id_column, spares[0]])
        ids = cells[id_column].mask(cells[id_column] == "", cells[spares[0]])
        rows = ids[ids != ""].unique().tolist()
    check_not_numbered(rows, known)
    kept = _genes_to_read(rows, usable, genes, table.notes)
    frame = read_values(table, ids, samples, kept if len(kept) < len(rows) else None)
    if are_samples and are_intensities(table, samples) and (zeros := (frame == 0).sum().sum()):
        table.notes.append(Change(f"Took {count(zeros, 'intensity value')} of 0 as missing."))
        frame = frame.mask(frame == 0)
    return replace(table.reading(frame), genes=genes)


def _id_column(table: Table, known: Known | None) -> str:
    """Return the column of genes. One with a single value throughout, such as a species, is not."""
    if stated := table.roles("gene"):
        return next((c for c in stated if (table.peek(c) != "").mean() > 0.5), stated[0])
    # A long table that is sorted by gene may open with only one.
    usable = {*varied_columns(table), *table.numeric, *map(table.find, GENE_COLUMNS)}
    constant = [column for column in table.columns if column not in usable]
    column = gene_column(table, known, [c for c in table.columns if c in usable])
    if constant and table.peek(column).str.fullmatch(r"-?\d*[.,]\d*[1-9]\d*").mean() > 0.5:
        raise InputError(
            f"No column holds gene ids: {constant[0]!r} has one value throughout. Add a column "
            "'gene'."
        )
    return column


def _from_columns(
    table: Table, id_column: str | None, columns: list[str], usable: Usable | None
) -> Reading[pd.DataFrame]:
    table.account_for(columns)
    frame = read_values(table, id_column, _genes_to_read(columns, usable, None, table.notes)).T
    check_samples(frame.shape[1])
    # Undo the numbering of repeated column names, so that a repeated gene is merged.
    genes = frame.index.str.replace(r" \(\d+\)$", "", regex=True)
    return table.reading(frame.set_axis(genes).set_axis(unique_names(frame.columns), axis=1))


def _genes_to_read(
    ids: list[str], usable: Usable | None, described: pd.DataFrame | None, notes: list[str]
) -> list[str]:
    """Return the ids, or of a large table those that the gene table or the file calls coding.

    Past the limit, it is enough that the other files name them.
    """
    if len(ids) <= _MOST_UNCUT:
        return ids
    genes: dict[str, str] = {}
    if usable and (usable.by_type or len(ids) > MAX_GENES):
        genes = {text: gene for text in ids if (gene := usable.gene(text))}
    # A handful of matches means ids of another kind, not a smaller genome.
    if len(genes) <= min(len(ids), MAX_GENES) / 5:
        genes = {}
    if described is not None and not 0 < len(set(genes.values())) <= MAX_GENES:
        genes = {text: text for text in described["gene"][described["coding"]]} or genes
    if genes:
        check_genes(len(set(genes.values())), "Keep only the genes that you want to rank.")
        others = [text for text in ids if text not in genes]
        notes += left_out(others, "id", "of no known protein-coding gene")
        return [text for text in ids if text in genes]
    advice = (
        f"add a gene table that knows these ids ({examples(ids[:3])}) and says which code for "
        "protein: the GTF or GFF that the reads were counted with, or the table of HGNC, BioMart "
        "or NCBI."
    )
    check_genes(len(ids), f"If some are not protein-coding, {advice}")
    # So many of a vertebrate's genes cannot all be coding, but those of a plant can.
    form = Change if ids[0].startswith("ENS") else Note
    notes.append(form(f"All {len(ids):,} ids are kept. To keep only the coding genes, {advice}"))
    return ids


def _from_long(
    table: Table, gene: str, sample: str, value: str, usable: Usable | None
) -> Reading[pd.DataFrame]:
    frame = read_long(table, gene, sample, value)
    return table.reading(frame.loc[_genes_to_read(frame.index.tolist(), usable, None, table.notes)])


def _has_no_row_names(table: Table, known: Known | None, genes_in: Axis | None) -> bool:
    """Whether even the first column is a gene's measurements, as in the DREAM challenges."""
    first, cells = table.columns[0], table.peek(table.columns[0])
    if table.text or names_samples(first) or (first == UNNAMED and table.has_header):
        return False
    if table.has_header and known and known(first) and known_share(table.columns, known) > 0.5:
        return genes_in != "rows"
    if cells.str.fullmatch(r"\d*(?:\.0)?").all():
        # Whole numbers are Entrez ids, unless they recur or are headed like the other columns.
        alike = shape(first) in map(shape, table.columns[1:]) and first not in ("V1", "X1", "0")
        as_ids = is_header_word(first) or first == table.find(*GENE_COLUMNS)
        counted = (alike and shape(first) != "a") or cells.nunique() < len(cells) / 2
        if not table.has_header or as_ids or not counted or known_share(cells, known) > 0.9:
            return False
    if table.has_header and genes_in != "rows":
        rows = [f"row {number}" for number in range(len(table.sample))]
        if (genes_in or find_gene_axis("", rows, table.columns, known)[0]) == "columns":
            return True
    raise InputError(
        "The first column holds measurements. It should hold gene ids. If each column is a gene, "
        "say that the genes are in columns."
    )


def _probe_prefix(table: Table, id_column: str, known: Known | None) -> str:
    """What a platform table puts before these ids. Probes that no gene table has are refused."""
    ids = table.peek(id_column)
    if letters(id_column) == "idref" and ids.str.fullmatch(r"\d{1,15}").all():
        if known_share(SPOT + ids, known) >= 0.05:
            return SPOT
        # Entrez ids have gaps. A gene table of the user's own may list every spot.
        in_a_run = (np.diff(np.sort(ids.astype("int64"))) == 1).mean() > 0.95 if len(ids) > 1 else 0
        are_probes = known_share(ids, known) < (0.95 if in_a_run else 0.05)
    else:
        are_probes = ids.str.fullmatch(_PROBE).mean() > 0.5 and known_share(ids, known) < 0.05
    if are_probes:
        raise InputError(
            f"The ids ({examples(ids[:3])}) are microarray probes, not genes. Add the platform's "
            "annotation (GPL) table as gene names, or any gene table that lists the probes as "
            "aliases."
        )
    return ""


def _distinct_rows(table: Table, id_column: str) -> list[str]:
    """The row names; once they are too many for any reading of the table, no more are sought."""
    names: dict[str, None] = {}
    for name in table.names(id_column):
        names[name] = None
        if len(names) > MAX_TRANSCRIPTS + 1:
            break
    names.pop("", None)
    return list(names)


def _measured(frame: pd.DataFrame, noun: str) -> tuple[pd.DataFrame, list[str]]:
    measured = frame.notna().to_numpy()
    rows, columns = measured.any(axis=1), measured.any(axis=0)
    if not rows.any():
        raise InputError("The table has no values.")
    notes = left_out(frame.index[~rows], "row", "with no values")
    notes += left_out(frame.columns[~columns], noun, "with no values")
    return frame.loc[rows, columns] if notes else frame, notes


def _finished(reading: Reading[pd.DataFrame], noun: str) -> Reading[pd.DataFrame]:
    frame = reading.data
    repeated = frame.index[frame.index.duplicated()].unique()
    notes = Change.about(repeated, "repeated gene", "Averaged {}")
    frame = frame.groupby(level=0, sort=False).mean() if notes else frame
    values = frame.to_numpy()
    if frame.shape[1] > 1:
        constant = frame.index[~varying_rows(values)[0]]
        notes += Note.about(constant, "gene", "Kept {} with one value throughout")
    if missing := int(np.isnan(values).sum()):
        notes.append(f"Missing: {count(missing, 'value')} ({missing / values.size:.1%}).")
    summary = f"Found {count(len(frame), 'gene')} and {count(frame.shape[1], noun)}."
    frame = frame.rename_axis(index="gene", columns=None)
    return replace(reading, data=frame, notes=(*reading.notes, summary, *notes))
