"""The files of a dataset folder: each table's columns, and how it is stored."""

import gzip
import hashlib
import io
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute

from pucore.errors import InputError

#: Column types of the long tables. A text column that holds several values joins them with "|".
COLUMNS: dict[str, dict[str, str]] = {
    "genes": {"gene": "str", "name": "str", "aliases": "str", "description": "str"},
    # Genes of the gene table that have no data, or code for no protein. `type` may be empty.
    "absent": {"gene": "str", "name": "str", "aliases": "str", "type": "str", "coding": "bool"},
    "proteins": {"gene": "str", "sequence": "str"},
    "promoters": {"gene": "str", "sequence": "str"},
    # Each pair once, self hits included. Stored as log10 because strong E-values underflow.
    "hits": {"gene_a": "str", "gene_b": "str", "log10_evalue": "float32"},
    # Each pair once in each network, with a weight in (0, 1].
    "interactions": {"gene_a": "str", "gene_b": "str", "weight": "float32", "network": "str"},
    # `parents` are is_a and part_of; `old_ids` are the alternative and replaced ids leading here.
    "ontology": {"term": "str", "name": "str", "aspect": "str", "parents": "str", "old_ids": "str"},
    # Not propagated. `aspect` is the annotation file's own, used when there is no ontology.
    "annotations": {
        "release": "str",
        "gene": "str",
        "term": "str",
        "aspect": "str",
        "evidence": "str",
        "negated": "bool",
    },
    # `genes` encode the regulator: none for a metabolite, several for a complex.
    "regulators": {"regulator": "str", "genes": "str", "aliases": "str"},
    # `sign` is 1 for activation, -1 for repression, 0 for unknown or both.
    "regulations": {"regulator": "str", "target": "str", "sign": "int8"},
    # `paper` is a PubMed id. `date` is that of the earliest file with the link, or empty.
    "literature": {"gene": "str", "paper": "int64", "date": "str"},
    "operons": {"gene": "str", "operon": "str"},
    "positions": {
        "gene": "str",
        "chromosome": "str",
        "start": "int64",
        "end": "int64",
        "strand": "str",
    },
}
#: Further columns, which are stored only where some row fills them.
OPTIONAL_COLUMNS = {
    # `papers` are PubMed ids.
    "interactions": {"papers": "str"},
    # A link is `one_sided` if its source would have told repression, but not activation.
    "regulations": {"papers": "str", "one_sided": "bool"},
    # GO marks the terms that are too broad to be given to a gene.
    "ontology": {"do_not_annotate": "bool"},
}
#: Ends the name of an operon that pucore worked out, so that it is labelled wherever it is shown.
PREDICTED = " (predicted)"
#: Wide tables: a row for each gene that has data, indexed by its id. NaN is a missing value.
MATRICES = ("expression", "embeddings")
TABLES = (*COLUMNS, *MATRICES)
STORED_NAME = re.compile(rf"({'|'.join(TABLES)})\.[0-9a-f]{{12}}\.(tsv\.gz|npz)")


def file_name(table: str) -> str:
    return "embeddings.npz" if table == "embeddings" else f"{table}.tsv.gz"


def stored_name(file: str, checksum: str) -> str:
    """The name on disk. With the checksum in it, a build overwrites no other content."""
    table, _, extension = file.partition(".")
    return f"{table}.{checksum[:12]}.{extension}"


def encode_table(table: str, frame: pd.DataFrame) -> bytes:
    """The content of a table's file. The same table gives the same bytes."""
    if table == "embeddings":
        values = np.asfortranarray(frame.to_numpy(np.float32))
        with np.errstate(over="ignore"):
            halved = values.astype(np.float16)
        buffer = io.BytesIO()
        np.savez_compressed(
            buffer,
            genes=frame.index.to_numpy(str),
            tables=table_names(frame.columns),
            values=halved if np.array_equal(halved, values, equal_nan=True) else values,
        )
        return buffer.getvalue()
    if table in MATRICES:
        frame = pd.DataFrame(frame.to_numpy(np.float32), frame.index.rename("gene"), frame.columns)
        frame = frame.reset_index(allow_duplicates=True)
    else:
        further = frame.filter(list(OPTIONAL_COLUMNS.get(table, ())))
        filled = {
            name: column.fillna("" if OPTIONAL_COLUMNS[table][name] == "str" else False)
            for name, column in further.items()
        }
        frame = frame[list(COLUMNS[table])].astype(COLUMNS[table])
        frame = frame.assign(**{n: cells for n, cells in filled.items() if any(cells.tolist())})
    text = frame.to_csv(sep="\t", index=False, lineterminator="\n")
    return gzip.compress(text.encode(), compresslevel=6, mtime=0)


def read_file(folder: Path, file: str, checksum: str) -> bytes:
    path = folder / stored_name(file, checksum)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f"The dataset file {path} cannot be read: {error.strerror}.") from error
    # Cached kernels are keyed by the checksum, so an edited file would get stale answers.
    if hashlib.sha256(content).hexdigest() != checksum:
        raise InputError(f"{path} is damaged or has changed since it was built. Build it again.")
    return content


def decode_table(table: str, content: bytes) -> pd.DataFrame:
    frame = pd.concat(decode_blocks(table, content))
    return frame.mask(np.isinf(frame)) if table in MATRICES else frame


def decode_blocks(table: str, content: bytes, rows: int = 2**31 - 1) -> Iterator[pd.DataFrame]:
    """The table as it is stored, so many `rows` at a time."""
    if table == "embeddings":
        with np.load(io.BytesIO(content), allow_pickle=False) as stored:
            # Format 1 holds one table, with no name.
            labels = column_labels(stored["tables"].tolist()) if "tables" in stored else None
            yield pd.DataFrame(stored["values"].astype(np.float32), stored["genes"], labels)
        return
    options = {"sep": "\t", "compression": "gzip", "keep_default_na": False, "lineterminator": "\n"}
    if table in MATRICES:
        types = defaultdict(lambda: "float32", gene="str")
        options |= {"dtype": types, "na_values": [""], "index_col": 0}
    else:
        options["dtype"] = COLUMNS[table] | OPTIONAL_COLUMNS.get(table, {})
    with pd.read_csv(io.BytesIO(content), chunksize=rows, **options) as blocks:
        yield from blocks


def empty_table(table: str) -> pd.DataFrame:
    return pd.DataFrame({name: pd.Series(dtype=t) for name, t in COLUMNS.get(table, {}).items()})


def flagged(frame: pd.DataFrame, column: str) -> np.ndarray:
    """Return the mask that an optional column holds. Without the column, no row is flagged."""
    return frame[column].eq(True).to_numpy() if column in frame else np.zeros(len(frame), bool)


def gene_columns(table: str) -> list[str]:
    """The columns of a long table that hold ids of the dataset's genes."""
    ids = () if table == "absent" else ("gene", "gene_a", "gene_b", "target")
    return [name for name in COLUMNS[table] if name in ids]


def genes_in(table: str, frame: pd.DataFrame) -> pd.Index:
    """The gene ids that a table mentions, each once, in order of appearance."""
    if table in MATRICES:
        return frame.index.unique()
    columns = [frame[column].drop_duplicates() for column in gene_columns(table)]
    return pd.Index(pd.concat(columns).unique() if columns else [], dtype="str")


def places_in(index: pd.Index | pd.Series, texts: Iterable[str]) -> np.ndarray:
    """Return the first place of each text in `index`, or -1.

    Unlike `get_indexer`, this makes no Python string of each text.
    """
    wanted, known = (pa.array(pd.array(some, "str"), pa.large_string()) for some in (texts, index))
    return compute.index_in(wanted, known).fill_null(-1).to_numpy().astype(np.intp)


def listed_values(cells: pd.Series) -> tuple[np.ndarray, pd.Series]:
    """Return the row of each value that the cells join with "|", and the values."""
    lists = compute.split_pattern(pa.array(cells, pa.large_string()), "|")
    rows = compute.list_parent_indices(lists).to_numpy()
    values = compute.list_flatten(lists).to_pandas()
    filled = (values != "").to_numpy()
    return rows[filled], values[filled]


def feature_tables(embeddings: pd.DataFrame) -> dict[str, pd.DataFrame]:
    """By name, in their order, each with only the genes that it has values for.

    A column of a named table is labelled "NAME|NUMBER". Any other belongs to the unnamed table.
    """
    names = table_names(embeddings.columns)
    return {
        name: embeddings.loc[:, names == name].dropna(how="all")
        for name in dict.fromkeys(names.tolist())
    }


def joined_features(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    names = [name for name, table in tables.items() for _ in table.columns]
    joined = pd.concat(tables.values(), axis="columns").sort_index()
    return joined.set_axis(column_labels(names), axis="columns")


def table_names(labels: pd.Index) -> np.ndarray:
    return np.array([str(label).rpartition("|")[0] for label in labels], str)


def column_labels(names: Sequence[str]) -> list[str | int]:
    return [f"{name}|{at}" if name else at for at, name in enumerate(names)]
