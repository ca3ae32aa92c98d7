"""A dataset as one zip, for moving between machines. One that comes in is checked first."""

import gzip
import hashlib
import io
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO

import numpy as np
import pandas as pd

from pucore import progress
from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.datasets.folder import write_files
from pucore.datasets.manifest import MANIFEST_FILE, Manifest
from pucore.datasets.tables import (
    COLUMNS,
    MATRICES,
    TABLES,
    decode_blocks,
    file_name,
    genes_in,
    stored_name,
)
from pucore.errors import InputError
from pucore.formats.files import LONGEST_LINE, MAX_BYTES, MAX_GENES, check_genes
from pucore.wording import examples

_MAX_MANIFEST_BYTES = 10**6
#: Several times what the most genes allowed take, with long descriptions.
_MAX_GENE_TABLE_BYTES = 10**8
_ROWS_AT_ONCE, _WIDE_ROWS_AT_ONCE = 100_000, 1000
_RANGES = {"weight": (0, 1), "sign": (-1, 1)}


def export_zip(dataset: Dataset) -> bytes:
    """The dataset's folder. Unzipped by hand, it is a dataset too."""
    buffer, top = io.BytesIO(), dataset.folder.name if dataset.folder else "dataset"
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(f"{top}/{MANIFEST_FILE}", dataset.manifest.to_toml())
        for file, checksum in dataset.manifest.files.items():
            archive.writestr(f"{top}/{stored_name(file, checksum)}", dataset.file(file))
    return buffer.getvalue()


def import_zip(source: str | Path | IO[bytes], folder: str | Path) -> Dataset:
    """Put a zipped dataset in `folder`, under that folder's name, once all of it is checked.

    No name in the zip is used as a path: only the tables that its manifest lists are read.
    """
    folder = Path(folder)
    try:
        with zipfile.ZipFile(source) as archive:
            inside = _dataset_folder(archive)
            manifest = Manifest.parse(archive.read(inside + MANIFEST_FILE), "The zip's manifest")
            files = dict(_listed_files(archive, inside, manifest))
    # zipfile raises RuntimeError for a password and for an unknown method of compression.
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise InputError(f"This file cannot be read as a zip: {error}.") from error
    _check_tables(manifest, files)
    write_files(folder, replace(manifest, name=folder.resolve().name), files.items())
    return load(folder)


def _dataset_folder(archive: zipfile.ZipFile) -> str:
    """The start of the names of the dataset's files. Refuses a zip that means harm."""
    for name in archive.namelist():
        # Windows paths know both slashes, and drives.
        if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
            raise InputError(f"The zip has a file outside its own folder: {name!r}.")
    if sum(member.file_size for member in archive.infolist()) > MAX_BYTES:
        raise InputError(f"The zip is over the limit of {MAX_BYTES / 1e9:g} GB once unzipped.")
    manifests = [m for m in archive.infolist() if PurePosixPath(m.filename).name == MANIFEST_FILE]
    if len(manifests) > 1:
        raise InputError("The zip holds several datasets. Zip each on its own.")
    if not manifests or manifests[0].file_size > _MAX_MANIFEST_BYTES:
        raise InputError(
            f"The zip has no {MANIFEST_FILE}, so it is not a pucore dataset. To build one from "
            "your own files, unzip them and add them as files."
        )
    return manifests[0].filename.removesuffix(MANIFEST_FILE)


def _listed_files(
    archive: zipfile.ZipFile, inside: str, manifest: Manifest
) -> Iterator[tuple[str, bytes]]:
    for done, (file, checksum) in enumerate(manifest.files.items()):
        progress.report("Unpacking", done, len(manifest.files))
        name = inside + stored_name(file, checksum)
        if name not in archive.namelist():
            raise InputError(f"The zip lacks the dataset's {file}. Export it again.")
        yield file, archive.read(name)


def _check_tables(manifest: Manifest, files: Mapping[str, bytes]) -> None:
    """Refuse files that are damaged, too large, or about genes that the dataset does not have.

    Tables are measured first and then read a block at a time, so a refusal takes little memory.
    """
    if file_name("genes") not in files:
        raise InputError("The dataset has no table of genes.")
    genes = pd.Index([], dtype="str")
    for done, table in enumerate(TABLES):
        progress.report("Checking the tables", done, len(TABLES))
        if (file := file_name(table)) not in files:
            continue
        if hashlib.sha256(files[file]).hexdigest() != manifest.files[file]:
            raise InputError(f"The dataset's {file} is damaged or was changed. Export it again.")
        listed = genes[:0]
        for block in _checked_blocks(table, files[file]):
            if table in ("genes", *MATRICES):
                listed = listed.append(
                    block.index if table in MATRICES else pd.Index(block["gene"])
                )
                check_genes(len(listed), so_far=True)
                if len(twice := listed[listed.duplicated()]):
                    raise InputError(f"The dataset's {file} lists {examples(twice)} twice.")
            if table == "genes":
                genes = listed
            if len(strangers := genes_in(table, block).difference(genes)):
                raise InputError(f"The dataset's {file} has unlisted genes: {examples(strangers)}.")


def _checked_blocks(table: str, content: bytes) -> Iterator[pd.DataFrame]:
    try:
        _check_size(table, content)
        rows = _WIDE_ROWS_AT_ONCE if table in MATRICES else _ROWS_AT_ONCE
        for block in decode_blocks(table, content, rows):
            _check_values(table, block)
            yield block
    except (ValueError, KeyError, OSError, EOFError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"The dataset's {file_name(table)} cannot be read: {error}.") from error


def _check_size(table: str, content: bytes) -> None:
    """Counted without holding the unpacked bytes, and no further than the limit."""
    limit = _MAX_GENE_TABLE_BYTES if table == "genes" else MAX_BYTES
    if table == "embeddings":
        with zipfile.ZipFile(io.BytesIO(content)) as arrays:
            size = sum(member.file_size for member in arrays.infolist())
    else:
        size = 0
        with gzip.open(io.BytesIO(content)) as stream:
            while size <= limit and (block := stream.read(LONGEST_LINE)):
                size += len(block)
                if len(block) == LONGEST_LINE and b"\n" not in block:
                    raise ValueError("it has a line far longer than any row")
    if size > limit:
        why = f", far more than the {MAX_GENES:,} genes allowed take" if table == "genes" else ""
        raise ValueError(f"it is over the limit of {limit / 1e9:g} GB once unzipped{why}")


def _check_values(table: str, block: pd.DataFrame) -> None:
    if block.empty or not set(COLUMNS.get(table, ())) <= set(block.columns):
        raise ValueError("it lacks rows or columns")
    # Only a repetitive table can be tiny in the zip and still fill the memory.
    if table not in ("genes", *MATRICES) and block.duplicated().mean() > 0.5:
        raise ValueError("most of its rows are repeats")
    numbers = block.select_dtypes("number")
    wrong = np.isinf(numbers) if table in MATRICES else ~np.isfinite(numbers)
    for column in _RANGES.keys() & COLUMNS.get(table, {}).keys():
        wrong[column] = ~numbers[column].between(*_RANGES[column])
    for row, column in np.argwhere(wrong.to_numpy(bool))[:1]:
        gene = genes_in(table, block.iloc[[row]])[0]
        raise ValueError(f"it holds the value {numbers.iat[row, column]} for {gene}")
