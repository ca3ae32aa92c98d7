"""Faults while a dataset is written: each leaves the earlier one whole."""

import errno
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

from pucore.cache.decorator import forget
from pucore.datasets.building.matching import plain_genes
from pucore.datasets.catalogue import load
from pucore.datasets.folder import delete_dataset, write_dataset
from pucore.datasets.manifest import FORMAT_VERSION, Manifest
from pucore.errors import InputError


def opened(folder):
    """With nothing remembered of it."""
    forget(None)
    return load(folder)


def write(folder, gene):
    tables = {"genes": plain_genes([gene]), "expression": pd.DataFrame({"a": [1.0]}, [gene])}
    write_dataset(folder, Manifest(gene), tables)


def gene_of(folder):
    """The one gene, on which the manifest and both tables must agree."""
    dataset = opened(folder)
    (gene,) = {dataset.name, *dataset.genes.index, *dataset.table("expression").index}
    return gene


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "data", "old")
    (tmp_path / "data" / "notes.txt").write_text("mine")
    return tmp_path / "data"


def test_at_every_step_of_a_write_the_folder_holds_one_whole_dataset(folder, monkeypatch):
    seen, real = [], Path.replace

    def watched(path, target):
        seen.append(gene_of(folder))
        real(path, target)
        seen.append(gene_of(folder))

    monkeypatch.setattr(Path, "replace", watched)
    write(folder, "new")
    assert seen == ["old"] * 5 + ["new"]


def test_a_killed_build_loses_nothing_and_the_next_clears_its_remains(folder):
    clean = len(list(folder.iterdir()))
    script = (
        "import os, pathlib, sys; from tests.datasets.test_folder import write; calls = []\n"
        "os.fsync = lambda _: calls.append(0) or (len(calls) == 2 and os._exit(9))\n"
        "write(pathlib.Path(sys.argv[1]), 'new')"
    )
    root = Path(__file__).parents[2]
    assert subprocess.run([sys.executable, "-c", script, folder], cwd=root).returncode == 9
    assert gene_of(folder) == "old"
    assert len(list(folder.iterdir())) > clean
    write(folder, "newer")
    assert (gene_of(folder), len(list(folder.iterdir()))) == ("newer", clean)


@pytest.mark.parametrize("files_that_fit", [0, 1, 2])
def test_a_full_disk_is_named_and_changes_nothing(folder, monkeypatch, files_that_fit):
    before, room = sorted(folder.iterdir()), iter(range(files_that_fit))

    def fsync(_):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(InputError, match="No space left on device"):
        write(folder, "new")
    assert (gene_of(folder), sorted(folder.iterdir())) == ("old", before)


def test_two_builds_at_once_leave_one_of_them(folder):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(write, [folder] * 4, "abcd"))
    assert gene_of(folder) in "abcd"


def test_a_newer_format_is_refused_by_name_and_not_overwritten(folder):
    manifest = folder / "dataset.toml"
    newer = manifest.read_text().replace(
        f"format_version = {FORMAT_VERSION}", "format_version = 7\nnovelty = 1"
    )
    manifest.write_text(newer)
    for attempt in (lambda: opened(folder), lambda: write(folder, "new")):
        with pytest.raises(InputError, match="format version 7"):
            attempt()
    assert manifest.read_text() == newer


def test_an_edited_table_is_noticed(folder):
    shutil.copy(next(folder.glob("genes.*")), next(folder.glob("expression.*")))
    with pytest.raises(InputError, match=r"expression.*damaged or has changed"):
        opened(folder).table("expression")


def test_deleting_spares_the_users_own_files(folder, tmp_path):
    delete_dataset(folder)
    assert [path.name for path in folder.glob("[!.]*")] == ["notes.txt"]
    write(tmp_path / "bare", "old")
    delete_dataset(tmp_path / "bare")
    assert not (tmp_path / "bare").exists()


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_a_private_dataset_stays_private_when_it_is_built_again(folder):
    (folder / "dataset.toml").chmod(0o600)
    write(folder, "new")
    files = [folder / "dataset.toml", *folder.glob("*.gz")]
    assert [path.stat().st_mode & 0o777 for path in files] == [0o600] * 3
