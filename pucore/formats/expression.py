"""Expression tables, and any other table of numbers about genes."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import (
    MAX_FEATURES,
    MAX_GENES,
    File,
    Known,
    Reading,
    TextFile,
    check_genes,
    check_samples,
    reader,
)
from pucore.formats.identifiers import gene_column, known_share
from pucore.formats.layout import AUTO, Layout, letters
from pucore.formats.matrix import (
    Axis,
    find_gene_axis,
    names_samples,
    read_long,
    read_values,
    sample_column,
    value_columns,
    varying_rows,
)
from pucore.formats.table import Table, unique_names
from pucore.wording import count, examples, left_out

#: Logarithms of expression stay well below this.
LARGEST_LOG = 50
_PROBE = r".+_at|ILMN_\d+|A_\d+_P\d+|cg\d{8}"


@reader
def read_expression(
    path: File,
    *,
    known: Known | None = None,
    layout: Layout = AUTO,
    genes_in: Axis | None = None,
    log: bool | None = None,
    id_column: str | None = None,
    skip_columns: Sequence[str] = (),
) -> Reading[pd.DataFrame]:
    """Genes by samples, as float32 with NaN for missing. Counts become log2(x + 1)."""
    file = TextFile(path, layout.sheet)
    rows = [line for line in file.head if line.strip() and not line.lstrip('"').startswith("!")]
    if len(rows) < 2 and any("series_matrix_table_end" in line for line in file.head[-3:]):
        raise InputError(
            "This GEO series matrix has an empty table, as is usual for RNA-seq. Download the "
            "counts from the series' supplementary files instead."
        )
    table = Table(file, layout, known)
    frame = _genes_by_values(table, known, genes_in, id_column, skip_columns)
    return _finished(table, _log_scaled(frame, log, table.notes), "sample")


@reader
def read_features(
    path: File,
    *,
    known: Known | None = None,
    layout: Layout = AUTO,
    genes_in: Axis | None = None,
    id_column: str | None = None,
    skip_columns: Sequence[str] = (),
) -> Reading[pd.DataFrame]:
    """Genes by features, such as protein embeddings, with the values as they are."""
    table = Table(path, layout, known)
    frame = _genes_by_values(table, known, genes_in, id_column, skip_columns)
    return _finished(table, frame, "feature")


def _genes_by_values(
    table: Table,
    known: Known | None,
    genes_in: Axis | None,
    id_column: str | None,
    skip: Sequence[str],
) -> pd.DataFrame:
    if genes_in not in (None, "rows", "columns"):
        raise InputError(f"Genes are in 'rows' or 'columns', not {genes_in!r}.")
    if id_column is None and _has_no_row_names(table, known, genes_in):
        table.notes.append("Genes are in columns, since the rows have no names.")
        return _from_columns(table, None, value_columns(table, None, skip), known)
    id_column = id_column or gene_column(table, known, table.columns)
    _explain_probes(table, id_column, known)
    said = len(table.notes)
    columns = value_columns(table, id_column, skip)
    if genes_in is None and (sample := sample_column(table, id_column, columns)):
        if len(table.columns) == 3:
            # No column is skipped after all.
            del table.notes[said:]
        return read_long(table, id_column, sample, next(c for c in columns if c != sample))
    rows = _distinct_rows(table, id_column)
    if genes_in is not None:
        why = "as chosen"
    elif table.has_header:
        # A DataFrame is asked for as genes by samples, however few its genes.
        genes_in, why = find_gene_axis(id_column, rows, columns, known, not table.file.is_frame)
    else:
        genes_in, why = "rows", "since the columns have no names"
    table.notes.append(f"Genes are in {genes_in}, {why}.")
    check_samples(len(columns if genes_in == "rows" else rows))
    if genes_in == "columns":
        return _from_columns(table, id_column, columns, known)
    genes = _genes_to_read(rows, known, table.notes)
    return read_values(table, id_column, columns, genes if len(genes) < len(rows) else None)


def _from_columns(
    table: Table, id_column: str | None, columns: list[str], known: Known | None
) -> pd.DataFrame:
    frame = read_values(table, id_column, _genes_to_read(columns, known, table.notes)).T
    check_samples(frame.shape[1])
    # Undo the numbering of repeated column names, so that a repeated gene is merged.
    genes = frame.index.str.replace(r" \(\d+\)$", "", regex=True)
    return frame.set_axis(genes).set_axis(unique_names(frame.columns), axis=1)


def _genes_to_read(ids: list[str], known: Known | None, notes: list[str]) -> list[str]:
    """All the ids; or of too many, the known ones, as of a genome's features its coding genes."""
    if len(ids) <= MAX_GENES:
        return ids
    kept = list(filter(known, ids)) if known and len(ids) <= MAX_FEATURES else []
    # A handful of matches means ids of another kind, not a smaller genome.
    check_genes(len(kept) if len(kept) > len(ids) / 5 else len(ids))
    why = f"that match no known gene, to stay within {MAX_GENES:,} genes"
    notes += left_out(len(ids) - len(kept), "id", why)
    return kept


def _has_no_row_names(table: Table, known: Known | None, genes_in: Axis | None) -> bool:
    """Whether even the first column is a gene's measurements, as in the DREAM challenges."""
    first = table.columns[0]
    if table.text or names_samples(first):
        return False
    if table.has_header and known and known(first) and known_share(table.columns, known) > 0.5:
        return genes_in != "rows"
    if table.peek(first).str.fullmatch(r"\d*(?:\.0)?").all() or (
        first == "column 1" and table.has_header
    ):
        return False
    if table.has_header and genes_in != "rows":
        rows = [str(number) for number in range(len(table.sample))]
        if (genes_in or find_gene_axis("", rows, table.columns, known)[0]) == "columns":
            return True
    raise InputError("The first column holds measurements. It should hold gene ids.")


def _explain_probes(table: Table, id_column: str, known: Known | None) -> None:
    ids = table.peek(id_column)
    probe = _PROBE + (r"|\d+" if letters(id_column) == "idref" else "")
    if ids.str.fullmatch(probe).mean() > 0.5 and known_share(ids, known) < 0.05:
        raise InputError(
            f"The ids ({examples(ids[:3])}) are microarray probes, not genes. Replace them with "
            "the genes in the platform's annotation (GPL) table, or add a gene table that lists "
            "the probes as aliases."
        )


def _distinct_rows(table: Table, id_column: str) -> list[str]:
    """The row names; once they are too many for any reading of the table, no more are sought."""
    names: dict[str, None] = {}
    for name in table.names(id_column):
        names[name] = None
        if len(names) > MAX_FEATURES:
            break
    names.pop("", None)
    return list(names)


def _log_scaled(frame: pd.DataFrame, log: bool | None, notes: list[str]) -> pd.DataFrame:
    values = frame.to_numpy()
    lowest = np.nanmin(values, initial=np.inf)
    if log and lowest < 0:
        raise InputError("Some values are negative, so they cannot be log-scaled.")
    if log is None:
        sample = values[:: len(values) // 2000 + 1]
        sample = sample[np.isfinite(sample)]
        counts = (sample == sample.round()).all() and sample.max(initial=0) > 20
        log = bool(lowest >= 0 and (counts or (sample > LARGEST_LOG).sum() > len(sample) / 1000))
        verdict = "look like counts or intensities and were" if log else "were not"
    else:
        verdict = "were" if log else "were not"
    notes.append(f"Values {verdict} log-scaled" + (", as log2(x + 1)." if log else "."))
    return np.log2(frame + 1) if log else frame


def _finished(table: Table, frame: pd.DataFrame, noun: str) -> Reading[pd.DataFrame]:
    notes = []
    measured = frame.notna().to_numpy()
    for empty, what in (
        (frame.index[~measured.any(1)], "row"),
        (frame.columns[~measured.any(0)], noun),
    ):
        notes += left_out(len(empty), what, f"with no values: {examples(empty)}")
    frame = frame.loc[measured.any(axis=1), measured.any(axis=0)] if notes else frame
    if frame.empty:
        raise InputError("The table has no values.")
    if frame.index.has_duplicates:
        repeated = frame.index[frame.index.duplicated()].unique()
        notes.append(f"Averaged {count(len(repeated), 'repeated gene')}: {examples(repeated)}.")
        frame = frame.groupby(level=0, sort=False).mean()
    check_genes(len(frame))
    values = frame.to_numpy()
    constant = frame.index[~varying_rows(values)[0]]
    if len(constant) and frame.shape[1] > 1:
        notes.append(
            f"Found {count(len(constant), 'gene')} with one value throughout: {examples(constant)}."
        )
    if missing := int(np.isnan(values).sum()):
        notes.append(f"Missing: {count(missing, 'value')} ({missing / values.size:.1%}).")
    summary = f"Found {count(len(frame), 'gene')} and {count(frame.shape[1], noun)}."
    return table.reading(frame.rename_axis(index="gene", columns=None), summary, *notes)
