"""A genome of up to 60,000 genes is built whole, and a larger one is refused at once."""

import io

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.datasets.archive import export_zip, import_zip
from pucore.datasets.building import genome
from pucore.datasets.building.plan import Input
from pucore.datasets.gene_ids import gene_matcher
from pucore.errors import InputError
from pucore.formats import files
from pucore.formats.files import MAX_GENES


def levels(ids):
    return pd.DataFrame(np.random.default_rng(0).normal(size=(len(ids), 3)), ids, list("abc"))


def maize(count):
    return [f"Zm{at:07d}" for at in range(count)]


@pytest.fixture
def read(monkeypatch):
    """The names of the files that were read. All count as too large to be read for hints."""
    names, reading = [], Input.read
    monkeypatch.setattr("pucore.datasets.build._HINT_BYTES", 0)
    monkeypatch.setattr(
        Input, "read", lambda one, *known: names.append(one.path.name) or reading(one, *known)
    )
    return names


def test_the_largest_genome_is_stored_and_matched_whole(tmp_path):
    ids = maize(MAX_GENES)
    made = pucore.make_dataset(
        expression=levels(ids),
        interactions=pd.DataFrame({"gene_a": ids[:20_000], "gene_b": ids[-20_000:]}),
        annotations={"last": ids[-10:], "first": ids[:10]},
    )
    dataset = import_zip(io.BytesIO(export_zip(made)), tmp_path / "maize")
    assert dataset.genes.index.tolist() == ids
    assert dataset.rows(dataset.table("interactions")["gene_b"]).max() == MAX_GENES - 1
    assert dataset.term_labels().positives("last").nonzero()[0].min() == MAX_GENES - 10
    assert gene_matcher(dataset).gene(ids[-1].lower()) == ids[-1]


@pytest.mark.parametrize("form", ["wide", "long"])
def test_a_base_that_knows_the_coding_genes_cuts_a_transcriptome(drafted, form):
    ids = [f"ENSG{at:011d}" for at in range(40_000)]
    types = pd.DataFrame(
        {"gene": ids[:16_000], "biotype": ["protein_coding"] * 15_000 + ["lncRNA"] * 1000}
    )
    links = pd.DataFrame({"gene_a": ids[:7500], "gene_b": ids[7500:15_000]})
    with pytest.warns(UserWarning, match="not listed as protein-coding"):
        base = pucore.make_dataset(genes=types, interactions=links)
    table = levels(ids).rename_axis(index="gene", columns="sample")
    table = table.stack().rename("value") if form == "long" else table
    draft = drafted(base, expression={"e.csv": table.to_csv()})
    assert draft.tables["genes"]["gene"].tolist() == ids[:15_000]


def test_a_larger_table_is_refused_before_the_next_file_is_read(tmp_path, read, run_cli):
    levels(maize(70_000)).to_csv(table := tmp_path / "wheat.csv", index_label="gene")
    (proteins := tmp_path / "wheat.faa").write_text(">Zm0000001\nMKLV\n")
    message = "wheat.csv: There are 70,000 genes, and the limit is 60,000 genes"
    code, _, said = run_cli("build", tmp_path / "d", "--expression", table, "--proteins", proteins)
    assert (code, message in said, (tmp_path / "d").exists()) == (2, True, False)
    with pytest.raises(InputError, match=message):
        pucore.make_dataset(expression=table, proteins=proteins)
    assert read == ["wheat.csv"] * 2


def test_files_that_are_too_many_genes_together_are_refused():
    ids = maize(70_000)
    with pytest.raises(InputError, match="embeddings: There are 70,000 genes, and the limit"):
        pucore.make_dataset(expression=levels(ids[:50_000]), embeddings=levels(ids[20_000:]))


def test_a_larger_genome_is_refused_before_its_dna_is_read(tmp_path, read, monkeypatch):
    for module in (genome, files):
        monkeypatch.setattr(module, "MAX_GENES", 40)
    row = "c\tx\tCDS\t1\t9\t.\t+\t0\tID={0};locus_tag={0}\n"
    (features := tmp_path / "g.gff").write_text("".join(map(row.format, maize(50))))
    (dna := tmp_path / "g.fna").write_text(">c\n" + "ACGT" * 10_000)
    with pytest.raises(InputError, match=r"g\.gff: There are 50 genes, and the limit is 40"):
        pucore.make_dataset(genome=[dna, features])
    assert read == ["g.gff"]
