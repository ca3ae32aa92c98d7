"""`embed` around a stand-in for the model, which needs PyTorch and a download."""

import shutil

import numpy as np
import pytest

from pucore import installation
from pucore.datasets import language_model
from pucore.datasets.build import build, preview
from pucore.datasets.building.plan import Input, Plan
from pucore.datasets.catalogue import load
from pucore.datasets.language_model import embed, protein_embeddings
from pucore.datasets.manifest import ESM_SOURCE
from pucore.installation import APP_FOLDER
from tests.simulated import write_simulated


def composition(sequence):
    return np.array([sequence.count(letter) for letter in "ACDE"], np.float32)


@pytest.fixture
def unembedded(tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path / "cache"))
    write_simulated(tmp_path / "plain", without=["embeddings"])
    return load(tmp_path / "plain")


def test_a_stopped_run_changes_nothing_and_carries_on_where_it_was(unembedded, monkeypatch):
    asked = []

    def model(sequence):
        asked.append(sequence)
        if len(asked) == 200:
            raise KeyboardInterrupt
        return composition(sequence)

    monkeypatch.setattr(language_model, "load_model", lambda: model)
    with pytest.raises(KeyboardInterrupt):
        embed(unembedded)
    assert not load(unembedded.folder).has("embeddings")
    dataset = embed(unembedded)
    assert len(asked) == 300 + 200 % 64
    proteins = dataset.table("proteins")
    vectors = dataset.table("embeddings").loc[proteins["gene"]]
    np.testing.assert_array_equal(vectors, np.stack(proteins["sequence"].map(composition)))
    assert dataset.only("hits").digest == unembedded.only("hits").digest
    assert embed(dataset).manifest.sources == (ESM_SOURCE,)


def test_a_users_own_features_are_kept_unless_overwriting_is_asked(toy, tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(language_model, "load_model", lambda: composition)
    folder = shutil.copytree(toy.folder, tmp_path / "toy")
    features = embed(folder).features
    assert [table.shape for table in features.values()] == [(300, 4), (300, 16)]
    np.testing.assert_array_equal(features["embeddings:features"], toy.table("embeddings"))
    assert embed(folder).digest == embed(folder).digest
    assert embed(folder, overwrite=True).table("embeddings").shape == (300, 4)


def test_a_changed_protein_loses_its_embedding_until_it_is_embedded_again(
    unembedded, tmp_path, monkeypatch
):
    monkeypatch.setattr(language_model, "load_model", lambda: composition)
    before = embed(unembedded)
    sequences = before.table("proteins").set_index("gene")["sequence"]
    fasta = tmp_path / "new.fasta"
    fasta.write_text(f">G001\n{'MAACDLKE' * 9}\n>G002\n{sequences['G002']}\n")
    plan = Plan("new", (Input("proteins", fasta),), base=before)
    assert (
        "1 ESM-2 embedding of changed proteins, until they are embedded again (pucore embed): G001"
        in preview(plan).reports[0].notes[-1]
    )
    after = build(tmp_path / "new", plan)
    assert after.table("embeddings").equals(before.table("embeddings").drop("G001"))
    assert embed(after).table("embeddings").loc["G001"].tolist() == [18, 9, 9, 9]

    fasta.write_text("".join(f">{gene}\nM{text}\n" for gene, text in sequences.items()))
    after = build(tmp_path / "new", plan)
    assert not after.has("embeddings")
    assert ESM_SOURCE not in after.manifest.sources


def test_only_a_large_proteomes_values_are_rounded_coarsely(unembedded, monkeypatch):
    monkeypatch.setattr(language_model, "load_model", lambda: lambda _: np.array([0.1, -0.001]))
    proteins = unembedded.table("proteins")
    np.testing.assert_allclose(protein_embeddings(proteins).iloc[0], [0.1, -0.001], rtol=1e-3)
    monkeypatch.setattr(language_model, "MANY_PROTEINS", len(proteins) - 1)
    assert protein_embeddings(proteins).iloc[0].tolist() == [6 / 64, 0]


def test_a_missing_library_names_the_command_for_this_checkout(unembedded, run_cli, monkeypatch):
    monkeypatch.setattr(installation, "find_spec", lambda _: None)
    code, _, message = run_cli("embed", unembedded.folder)
    assert code == 2
    assert f'pip install -e "{APP_FOLDER}[embed]"' in message


def test_bundled_sequences_need_no_model(run_cli, monkeypatch):
    monkeypatch.setattr(language_model, "load_model", pytest.fail)
    yeast = load("yeast")
    some = yeast.table("proteins").iloc[[5, 900]]
    vectors = protein_embeddings(some.assign(gene=["a", "b"]))
    np.testing.assert_array_equal(vectors, yeast.table("embeddings").loc[some["gene"]])
    assert "already has embeddings of 5,892 proteins" in run_cli("embed", "yeast")[2]


def test_an_unnamed_table_makes_room_without_displacing_another(toy, tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(language_model, "load_model", lambda: composition)
    toy.table("expression").to_csv(path := tmp_path / "features.csv")
    both = build(tmp_path / "both", Plan("both", (Input("embeddings", path),), base=toy))
    assert [table.shape[1] for table in embed(both).features.values()] == [4, 40, 16]
