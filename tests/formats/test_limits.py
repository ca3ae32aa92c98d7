import gzip
import zipfile

import pytest

from pucore.errors import InputError
from pucore.formats import files
from pucore.formats.expression import Usable, read_expression
from pucore.formats.interactions import read_interactions
from pucore.formats.lists import read_gene_list
from pucore.formats.publishers.fasta import read_proteins
from pucore.formats.table import Table
from tests.formats.samples import read_table


def table(genes, samples):
    header = "gene," + ",".join(f"s{at}" for at in range(samples))
    return header + "".join(f"\ng{at}" + ",0.5" * samples for at in range(genes))


@pytest.fixture
def never_loaded(monkeypatch):
    monkeypatch.setattr(Table, "blocks", lambda _: pytest.fail("The table was loaded."))


@pytest.mark.parametrize(
    ("genes", "samples", "limit"),
    [(60_001, 2, "60,000 genes"), (2, 20_001, "20,000 samples"), (1, 300_000, "20,000 samples")],
)
def test_a_table_past_a_limit_is_refused_before_loading(file, never_loaded, genes, samples, limit):
    with pytest.raises(InputError, match=limit):
        read_expression(file(table(genes, samples)))


@pytest.mark.parametrize("shape", [(60_000, 2), (2, 20_000)])
def test_a_table_at_a_limit_is_read(file, shape):
    assert read_expression(file(table(*shape))).data.shape == shape


@pytest.mark.parametrize(
    ("genes", "by_type", "kept", "note"),
    [
        (70_000, False, 21_000, "Left out 49,000 ids of no known protein-coding gene"),
        (40_000, True, 12_000, "Left out 28,000 ids of no known protein-coding gene"),
        (40_000, False, 40_000, "All 40,000 ids are kept"),
    ],
)
def test_within_the_limit_only_types_cut_a_table(file, genes, by_type, kept, note):
    usable = Usable(lambda name: name * name.endswith(("0", "5", "7")), by_type)
    reading = read_expression(file(table(genes, 2)), usable=usable)
    assert len(reading.data) == kept
    assert note in " ".join(reading.notes)


@pytest.mark.parametrize(
    ("read", "line"),
    [
        (read_gene_list, "g{0}\n"),
        (read_proteins, ">g{0}\nMKLV\n"),
        (read_interactions, "g{0} hub1\n"),
    ],
)
def test_other_files_have_the_gene_limit_too(file, read, line):
    with pytest.raises(InputError, match="60,001 genes, and the limit is 60,000"):
        read(file("".join(map(line.format, range(60_000 + (read is not read_interactions))))))


def test_the_size_limit_counts_unzipped_bytes(file, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 10**5)
    content = b"a\tb\n" * 10**5
    with zipfile.ZipFile(tmp_path / "big.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("big.tsv", content)
    for path in (file(content), file(gzip.compress(content), "big.gz"), tmp_path / "big.zip"):
        with pytest.raises(InputError, match=r"over the limit of .* GB once unzipped"):
            read_table(path)
