"""AnnData (h5ad): single cells, summed into a sample for each group."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pucore.errors import InputError, did_you_mean
from pucore.formats.files import MAX_BYTES, check_samples
from pucore.formats.levels import LARGEST_LOG
from pucore.installation import require_extra
from pucore.wording import Change, Note, count, examples, left_out

#: Where counts are kept, in order of preference, and the table of each one's genes.
_MATRICES = {"layers/counts": "var", "layers/raw_counts": "var", "X": "var", "raw/X": "raw/var"}
#: The choice that keeps each observation as a sample of its own.
EACH = "index"


def grouping_columns(path: Path) -> list[str]:
    """The columns that cells can be summed by."""
    return _groupings(_element(path, "obs"))


def summed_cells(path: Path, by: str | None) -> tuple[pd.DataFrame, pd.DataFrame, list[str]]:
    """Genes by groups of cells, the file's table of genes, and notes."""
    cells = _element(path, "obs")
    offered = _groupings(cells)
    if by is None or by not in (EACH, *cells.columns):
        problem = f"There is no column {by!r}.{did_you_mean(by, offered)} " if by else ""
        raise InputError(
            f"{problem}Choose a column to sum its {count(len(cells), 'cell')} by (--sum-by), such "
            f"as the cell type or sample: {examples(offered, 20)}."
        )
    labels = cells[by] if by in cells.columns else cells.index.to_series()
    groups, names = pd.factorize(
        labels.replace("", None) if labels.dtype == "str" else labels, sort=True
    )
    check_samples(len(names))
    place, matrix, notes = _counts(path)
    grouped = np.flatnonzero(groups >= 0)
    entries = np.ones(len(grouped)), (groups[grouped], grouped)
    sums = sparse.csr_array(entries, shape=(len(names), len(cells))) @ matrix
    sums = sums.toarray() if sparse.issparse(sums) else sums
    genes = _element(path, _MATRICES[place])
    sizes = np.bincount(groups[grouped], minlength=1)
    notes.append(
        f"Summed {count(len(grouped), 'cell')} from {place!r} by {by!r}, into groups of "
        f"{sizes.min():,} to {sizes.max():,}."
    )
    notes += left_out(cells.index[groups < 0], "cell", f"with no {by!r}")
    notes += Note.about(cells.columns.difference([by]), "column", "Did not use the cells' {}", 20)
    ids = pd.Index(genes.index.astype("str"))
    return pd.DataFrame(sums.T.astype(np.float32), ids, names.astype("str")), genes, notes


def _groupings(cells: pd.DataFrame) -> list[str]:
    kinds = cells.select_dtypes(exclude="floating").nunique()
    return [*map(str, kinds.index[kinds.between(2, len(cells) - 1)]), EACH]


def _counts(path: Path) -> tuple[str, Any, list[str]]:
    """The first matrix of whole numbers, or else the first that was not centred."""
    uncentred = []
    for place in _MATRICES:
        if (matrix := _element(path, place)) is None:
            continue
        values = matrix.data if sparse.issparse(matrix) else matrix
        if values.min(initial=0) >= 0:
            if (values[:1_000_000] % 1 == 0).all():
                return place, matrix, []
            uncentred.append((place, values.max(initial=0) < LARGEST_LOG))
    if not uncentred:
        raise InputError(
            "Its values were centred or scaled, so they cannot be summed. Save it with the counts "
            "in the layer 'counts'."
        )
    place, is_logged = uncentred[0]
    matrix = _element(path, place)
    if not is_logged:
        return place, matrix, []
    note = Change(
        "It has no counts. Its values look like log(x + 1), which was undone for summing."
    )
    return place, matrix.expm1() if sparse.issparse(matrix) else np.expm1(matrix), [note]


def _element(path: Path, place: str) -> Any:
    """One part of the file, so that the others take no memory. None if a matrix is not there."""
    require_extra("h5ad", "Reading h5ad", "anndata")
    import anndata
    import h5py

    try:
        with h5py.File(path) as file, warnings.catch_warnings(action="ignore"):
            if place in _MATRICES and place not in file:
                return None
            part = file[place]
            values = part.get("data") if isinstance(part, h5py.Group) else part
            if place in _MATRICES and values is not None and values.nbytes > MAX_BYTES:
                raise InputError(f"Its matrix is over the limit of {MAX_BYTES / 1e9:g} GB.")
            element = anndata.io.read_elem(part)
    except (OSError, KeyError) as error:
        raise InputError(f"The h5ad file cannot be read: {error}.") from error
    if place not in _MATRICES and not isinstance(element, pd.DataFrame):
        raise InputError("This h5ad file has an old layout. Open and save it again with anndata.")
    return element
