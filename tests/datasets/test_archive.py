import gzip
import io
import shutil
import tracemalloc
import zipfile

import numpy as np
import pandas as pd
import pytest

from pucore.datasets import archive as archiving
from pucore.datasets.archive import export_zip, import_zip
from pucore.datasets.building.matching import plain_genes
from pucore.datasets.catalogue import load
from pucore.datasets.folder import write_dataset, write_files
from pucore.datasets.manifest import Manifest
from pucore.errors import InputError
from tests.simulated import simulated_tables


def repacked(dataset, change):
    """The dataset's zip, after `change` has edited its contents by name."""
    with zipfile.ZipFile(io.BytesIO(export_zip(dataset))) as archive:
        files = {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}
    change(files)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer


def in_manifest(old, new):
    return lambda files: files.update({"dataset.toml": files["dataset.toml"].replace(old, new)})


def named(files, table):
    return next(name for name in files if name.startswith(table))


def test_a_dataset_arrives_the_same_under_its_new_name(toy, tmp_path):
    moved = import_zip(io.BytesIO(export_zip(toy)), tmp_path / "moved")
    assert (moved.name, moved.digest) == ("moved", toy.digest)
    assert moved.manifest.simulated


def test_a_folder_zipped_or_unzipped_by_hand_works_too(toy, tmp_path):
    by_hand = shutil.make_archive(tmp_path / "by-hand", "zip", toy.folder)
    assert import_zip(by_hand, tmp_path / "in").digest == toy.digest
    zipfile.ZipFile(io.BytesIO(export_zip(toy))).extractall(tmp_path / "out")
    assert load(tmp_path / "out" / toy.folder.name).digest == toy.digest


@pytest.mark.parametrize(
    "name", ["../out.txt", "a/../../out.txt", "..\\out.txt", "C:out.txt", "{}"]
)
def test_a_zip_that_reaches_outside_its_folder_is_refused(toy, tmp_path, name):
    name = name.format(tmp_path / "out.txt")
    with pytest.raises(InputError, match="outside its own folder"):
        import_zip(repacked(toy, lambda files: files.update({name: b"x"})), tmp_path / "a" / "b")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (in_manifest(b"format_version = ", b"format_version = 99 #"), "format version 99"),
        (in_manifest(b'"hits.tsv.gz"', b'"../hits.tsv.gz"'), "not a table"),
        (in_manifest(b'gene_url = ""', b'gene_url = "javascript:{id}"'), "https://"),
        (in_manifest(b'name = "toy"', b"name = 3"), "must be text"),
        (lambda files: files.pop("dataset.toml"), "not a pucore dataset"),
        (lambda files: files.pop(named(files, "hits")), "lacks the dataset's hits"),
        (lambda files: files.update({named(files, "hits"): b"x"}), "damaged"),
    ],
)
def test_a_bad_zip_is_named_and_leaves_the_earlier_dataset(toy, tmp_path, change, message):
    shutil.copytree(toy.folder, tmp_path / "earlier")
    with pytest.raises(InputError, match=message):
        import_zip(repacked(toy, change), tmp_path / "earlier")
    assert load(tmp_path / "earlier").manifest == toy.manifest


def test_a_cut_off_zip_is_named(toy, tmp_path):
    with pytest.raises(InputError, match="cannot be read as a zip"):
        import_zip(io.BytesIO(export_zip(toy)[:5000]), tmp_path / "cut")


def test_tables_that_disagree_or_unpack_past_the_limit_are_refused(toy, tmp_path, monkeypatch):
    tables = {"genes": plain_genes(["a"]), "expression": pd.DataFrame({"s": [1.0]}, ["b"])}
    write_dataset(tmp_path / "odd", Manifest("odd"), tables)
    with pytest.raises(InputError, match="unlisted genes: b"):
        import_zip(io.BytesIO(export_zip(load(tmp_path / "odd"))), tmp_path / "in")
    monkeypatch.setattr(archiving, "MAX_BYTES", 50_000)
    with pytest.raises(InputError, match="over the limit"):
        import_zip(io.BytesIO(export_zip(toy)), tmp_path / "in")


@pytest.mark.parametrize(
    ("table", "column", "value"),
    [
        ("expression", "s3", np.inf),
        ("embeddings", "s0", -np.inf),
        ("hits", "log10_evalue", -np.inf),
        ("interactions", "weight", np.inf),
        ("interactions", "weight", -0.5),
        ("regulations", "sign", 3),
    ],
)
def test_an_impossible_value_is_refused_with_its_gene(tmp_path, table, column, value):
    tables = simulated_tables()
    tables[table].iloc[2, tables[table].columns.get_loc(column)] = value
    write_dataset(tmp_path / "odd", Manifest("odd"), tables)
    with pytest.raises(InputError, match=rf"{table}.*holds the value {value}(\.0)? for G0"):
        import_zip(io.BytesIO(export_zip(load(tmp_path / "odd"))), tmp_path / "in")
    assert not (tmp_path / "in").exists()


@pytest.mark.parametrize(
    ("table", "header", "row", "megabytes", "message"),
    [
        ("genes", "gene\tname\taliases\tdescription", "g\t\t\t\n", 1500, "60,000 genes"),
        ("genes", "gene\tname\taliases\tdescription", "g\t\t\t\n", 90, "60,000 genes"),
        ("hits", "gene_a\tgene_b\tlog10_evalue", "G001\tG002\t1\n", 200, "repeats"),
        ("expression", "gene\ta", "G001\t1\n", 200, "lists G001 twice"),
        ("proteins", "gene\tsequence", "M", 1500, "far longer than any row"),
    ],
)
def test_a_tiny_zip_of_a_huge_table_is_refused_in_little_memory(
    toy, tmp_path, table, header, row, megabytes, message
):
    shutil.copytree(toy.folder, tmp_path / "huge")
    megabyte = gzip.compress(row.encode() * (10**6 // len(row)))
    content = gzip.compress(f"{header}\n".encode()) + megabyte * megabytes
    write_files(tmp_path / "huge", toy.manifest, [(f"{table}.tsv.gz", content)])
    packed = io.BytesIO(export_zip(load(tmp_path / "huge")))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=message):
            import_zip(packed, tmp_path / "in")
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()
