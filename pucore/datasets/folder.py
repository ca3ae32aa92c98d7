"""Writing a dataset folder, so that it holds the earlier dataset or the new one and never a mix.

Each table's file is named after its checksum, so new tables go in beside the old ones. Replacing
`dataset.toml` then switches from one set to the other in a single step.
"""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

import pandas as pd
from filelock import FileLock, Timeout

from pucore import progress
from pucore.datasets.manifest import MANIFEST_FILE, Manifest
from pucore.datasets.tables import STORED_NAME, encode_table, file_name, stored_name
from pucore.errors import InputError
from pucore.formats.export import replace_file

_LOCK_FILE = ".pucore-lock"
_PARTIAL_FILE = ".pucore-partial"


def write_dataset(folder: Path, manifest: Manifest, tables: Mapping[str, pd.DataFrame]) -> None:
    """Make `folder` hold these tables. Files that are not a dataset's are left alone."""
    write_files(folder, replace(manifest, files={}), _encoded(tables))


def update_dataset(
    folder: Path, earlier: Manifest, manifest: Manifest, tables: Mapping[str, pd.DataFrame]
) -> None:
    """Keep the files that `manifest` lists and write `tables`, if `folder` is still `earlier`."""
    with _writing(folder):
        if Manifest.read(folder) != earlier:
            raise InputError(f"The dataset in {folder} was built again meanwhile. Try once more.")
        _switch(folder, manifest, _encoded(tables))


def write_files(folder: Path, manifest: Manifest, files: Iterable[tuple[str, bytes]]) -> None:
    """As `write_dataset`, for tables that are already encoded, each with its `file_name`."""
    check_destination(folder)
    with _writing(folder):
        _switch(folder, manifest, files)


def delete_dataset(folder: Path) -> None:
    """Remove a dataset's own files, and the folder if nothing else is in it."""
    with _writing(folder):
        (folder / MANIFEST_FILE).unlink(missing_ok=True)


def check_destination(folder: Path) -> None:
    """Refuse a folder that cannot take a dataset, before any long work is done for it."""
    if (folder / MANIFEST_FILE).exists():
        try:
            Manifest.read(folder)
        except InputError as error:
            raise InputError(f"{error} It was left as it is: choose another folder.") from error
    with _plain_errors(folder):
        check_writable(folder)


def check_writable(folder: Path) -> None:
    """Raise OSError unless a file can be made in `folder`, or in its nearest existing parent.

    One try is enough. On Windows, `tempfile` takes a refusal for a name that is taken, and tries
    two billion others (https://github.com/python/cpython/issues/66305).
    """
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    probe = nearest / f".pucore-{uuid4().hex}"
    probe.touch(exist_ok=False)
    probe.unlink()


@contextmanager
def only_writer(folder: Path) -> Iterator[None]:
    """Wait for the turn to change an existing folder. Such blocks may be nested."""
    # On Windows, a lock that cannot be made may pass for one that another build holds.
    with _plain_errors(folder):
        check_writable(folder)
    lock = FileLock(folder.resolve() / _LOCK_FILE, is_singleton=True)
    while True:
        with _plain_errors(folder), suppress(Timeout):
            lock.acquire(timeout=0.5)
            break
        progress.report("Waiting for another build of this dataset")
    try:
        yield
    finally:
        lock.release()


def _encoded(tables: Mapping[str, pd.DataFrame]) -> Iterator[tuple[str, bytes]]:
    for done, (table, frame) in enumerate(tables.items()):
        progress.report("Saving the dataset", done, len(tables))
        yield file_name(table), encode_table(table, frame)


@contextmanager
def _plain_errors(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror or error}. Nothing there was changed."
        ) from error


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    """Be the only writer, and afterwards clear away what the manifest does not list."""
    with _plain_errors(folder):
        folder.mkdir(parents=True, exist_ok=True)
        try:
            with only_writer(folder):
                try:
                    yield
                finally:
                    _sweep(folder)
        finally:
            if not (folder / MANIFEST_FILE).exists():
                with suppress(OSError):
                    if [path.name for path in folder.iterdir()] == [_LOCK_FILE]:
                        (folder / _LOCK_FILE).unlink()
                    folder.rmdir()


def _switch(folder: Path, manifest: Manifest, files: Iterable[tuple[str, bytes]]) -> None:
    checksums = dict(manifest.files)
    for name, content in files:
        checksums[name] = hashlib.sha256(content).hexdigest()
        _put(folder / stored_name(name, checksums[name]), content)
    _put(folder / MANIFEST_FILE, replace(manifest, files=checksums).to_toml().encode())


def _put(path: Path, content: bytes) -> None:
    """A new table is as private as the dataset that it joins."""
    partial, manifest = path.with_name(_PARTIAL_FILE), path.with_name(MANIFEST_FILE)
    replace_file(path, content, partial, like=manifest)


def _sweep(folder: Path) -> None:
    files = Manifest.read(folder).files if (folder / MANIFEST_FILE).exists() else {}
    current = {stored_name(name, checksum) for name, checksum in files.items()}
    for path in list(folder.iterdir()):
        ours = path.name == _PARTIAL_FILE or STORED_NAME.fullmatch(path.name)
        if ours and path.name not in current:
            # Windows refuses while a reader has the file open. The next build clears it.
            with suppress(OSError):
                path.unlink()
