"""Against a server on this machine that stands in for the publishers, with simulated files."""

import hashlib
import socket
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore import progress
from pucore.datasets.addresses import ORGANISMS, addresses
from pucore.datasets.building.matching import plain_genes
from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.datasets.fetch import fetch
from pucore.datasets.manifest import Manifest, Source
from pucore.datasets.releases import release_pair
from pucore.errors import InputError
from tests.publishers import SYMBOLS, published, publishers
from tests.simulated import GENES


@cache
def simulated_human():
    """With networks, vocabularies and credits named as the bundled ones are."""
    links = pd.DataFrame({"gene_a": SYMBOLS[1:3], "gene_b": SYMBOLS[3:5], "weight": 1.0})
    terms = dict.fromkeys(["2022", "2018"], "GO:0000002")
    terms |= dict.fromkeys(["HPO 2025", "HPO 2019"], "HP:0000001")
    aspects = {"GO:0000002": "old", "HP:0000001": "human_phenotype"}
    ontology = {"term": aspects.keys(), "name": "a term", "aspect": aspects.values()}
    rows = {"release": terms.keys(), "gene": SYMBOLS[5], "term": terms.values(), "negated": False}
    tables = {
        "genes": plain_genes(SYMBOLS),
        "expression": pd.DataFrame(np.eye(6), SYMBOLS).add_prefix("tissue"),
        "interactions": links.assign(network=["BioGRID", "IntAct"]),
        "ontology": pd.DataFrame(ontology).assign(parents="", old_ids=""),
        "annotations": pd.DataFrame(rows).assign(aspect="", evidence=""),
    }
    credits = {
        "interactions": ("BioGRID", "IntAct"),
        "ontology": ("Gene Ontology", "HPO ontology"),
        "annotations": ("GO annotation", "HPO gene annotation"),
    }
    manifest = Manifest(
        "human",
        "Homo sapiens",
        releases=tuple(terms),
        collections=dict.fromkeys(["HPO 2025", "HPO 2019"], "HPO 2025"),
        sources=tuple(Source(kind, n, "bundled") for kind, names in credits.items() for n in names),
    )
    return Dataset.in_memory(manifest, tables)


@pytest.fixture
def server(tmp_path, monkeypatch, toy):
    """Every address points here, and the simulated dataset stands in for the bundled ones."""
    bundled = {"human": simulated_human()}
    with publishers(tmp_path / "mirror.toml") as server:
        monkeypatch.setenv("PUCORE_ADDRESSES", str(tmp_path / "mirror.toml"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr("pucore.datasets.fetch.cache_folder", lambda: tmp_path / "cache")
        monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
        monkeypatch.setattr("pucore.datasets.fetch.load", lambda name: bundled.get(name, toy))
        monkeypatch.setattr("pucore.datasets.alignment.bundled_with", lambda _: [])
        yield server


def test_each_address_release_and_checksum_is_recorded(server, tmp_path):
    dataset = fetch("human", tmp_path / "human")
    assert dataset.table("genes")["gene"].tolist() == SYMBOLS
    assert len(dataset.table("interactions").query("network == 'BioGRID'")) == 5
    assert (
        dataset.table("annotations").query("release == '2026-07-28'")["gene"].tolist()
        == SYMBOLS[:3]
    )
    assert dataset.manifest.organism == "Homo sapiens"
    sources = {source.kind: source for source in dataset.manifest.sources if source.address}
    assert {kind: source.release for kind, source in sources.items()} == {
        "genes": "2026-07-01",
        "proteins": "2026-07-01",
        "interactions": "5.0.261",
        "ontology": "2026-07-26",
        "annotations": "2026-07-28",
    }
    for address in addresses("human"):
        source, checksum = sources[address.kind], hashlib.sha256(server.files[address.key])
        assert (source.address, source.licence) == (address.url, address.licence)
        assert checksum.hexdigest() in (source.note if address.member else source.checksum)


def test_human_keeps_what_no_download_replaces(server, tmp_path):
    dataset = fetch("human", tmp_path / "human")
    assert dataset.table("expression").equals(simulated_human().table("expression"))
    assert dataset.table("interactions")["network"].value_counts().to_dict() == {
        "BioGRID": 5,
        "IntAct": 1,
    }
    assert dataset.manifest.versions == [("2026-07-28", "2022", "2018"), ("HPO 2025", "HPO 2019")]
    assert release_pair(dataset, "2026-07-28", "molecular_function") == ("2022", "2026-07-28")
    assert dataset.manifest.releases_with("HPO 2019") == ["2018", "HPO 2019"]
    assert dataset.term_labels().sizes.to_dict() == {"GO:0000002": 3, "HP:0000001": 1}
    kept = [source.name for source in dataset.manifest.sources if source.release == "bundled"]
    assert kept == ["IntAct", "HPO ontology", "GO annotation", "HPO gene annotation"]


@pytest.mark.parametrize("without", [[], ["proteins"]])
def test_human_keeps_its_proteins_and_papers_and_aligns_nothing(
    server, tmp_path, monkeypatch, without
):
    bundled = pucore.make_dataset(
        base=simulated_human(),
        proteins={symbol: "MKVLLEEWQ" * (3 + at) for at, symbol in enumerate(SYMBOLS)},
        embeddings=pd.DataFrame(np.tri(6), SYMBOLS).add_prefix("feature"),
        literature={"papers 2024": pd.DataFrame({"gene": SYMBOLS[:2], "paper": 31234567})},
    )
    monkeypatch.setattr("pucore.datasets.fetch.load", lambda _: bundled)
    monkeypatch.setattr("pucore.datasets.fetch.find_spec", lambda _: None)
    monkeypatch.setattr("pucore.datasets.build.protein_hits", lambda _: pytest.fail("It aligned."))
    del server.table["human"]["proteins"]
    server.save()
    dataset = fetch("human", tmp_path / "human", without=without)
    assert set(server.requests) == {"genes", "biogrid", "ontology", "annotations"}
    for name in ("proteins", "hits", "embeddings", "literature"):
        assert len(bundled.table(name)) and dataset.table(name).equals(bundled.table(name))
        assert dataset.manifest.inputs_of(name) == bundled.manifest.inputs_of(name)


@pytest.mark.parametrize("organism", ["yeast", "ecoli"])
def test_bundled_expression_is_kept_and_the_rest_replaced(server, tmp_path, toy, run_cli, organism):
    server.files = published(organism)
    code, out, report = run_cli("fetch", organism, tmp_path / "new")
    assert (code, out) == (0, ""), report
    assert "without textmining" in report
    dataset = load(tmp_path / "new")
    assert dataset.table("expression").equals(toy.table("expression"))
    assert dataset.table("proteins")["gene"].tolist() == GENES[:6]
    assert dataset.manifest.versions == [("2026-07-28", "old", "new")]
    networks = dataset.table("interactions")["network"].value_counts().to_dict()
    assert networks == {"STRING": 1} | ({"BioGRID": 5} if organism == "yeast" else {})


def test_predicted_annotations_are_no_earlier_release(server, tmp_path, toy, monkeypatch):
    predicted = Dataset(replace(toy.manifest, labels_from_sequence=True), toy.folder)
    monkeypatch.setattr("pucore.datasets.fetch.load", lambda _: predicted)
    server.files = published("ecoli")
    manifest = fetch("ecoli", tmp_path / "new", without=["proteins"]).manifest
    assert (manifest.releases, manifest.labels_from_sequence) == (("2026-07-28",), False)


def test_passing_faults_are_outlasted(server, tmp_path):
    server.faults = {"ontology": [503, "cut", "page"], "annotations": ["cut without a length"]}
    assert fetch("human", tmp_path / "human").has("annotations")
    assert (server.requests["ontology"], server.requests["annotations"]) == (4, 2)


@pytest.mark.parametrize(
    ("entry", "fault", "cause", "tries"),
    [
        ("annotations", 404, "answered 404", 1),
        ("annotations", 500, "answered 500", 4),
        ("ontology", "cut", "cut off", 4),
        ("ontology", "cut without a length", "cut off", 4),
        ("proteins", "cut without a length", "cut off", 4),
        ("biogrid", "cut without a length", "cut off", 4),
        ("biogrid", "page", "web page", 4),
        ("proteins", "page", "web page", 4),
        ("genes", "empty", "empty", 4),
    ],
)
def test_a_lasting_fault_is_named_and_nothing_is_written(
    server, tmp_path, run_cli, entry, fault, cause, tries
):
    server.faults = {entry: [fault] * 9}
    code, out, message = run_cli("fetch", "human", tmp_path / "human")
    assert (code, out, server.requests[entry]) == (2, "", tries)
    assert cause in message
    assert server.table["human"][entry]["url"] in message
    assert not (tmp_path / "human").exists()


def test_an_earlier_dataset_outlives_wrong_data_and_a_stop(server, tmp_path):
    folder = fetch("human", tmp_path / "human").folder
    before = {path: path.read_bytes() for path in folder.iterdir()}
    server.files["ontology"] = b'{"error": "moved"}\n'
    with pytest.raises(InputError, match="not an OBO file"):
        fetch("human", folder)

    def stop(step, *_):
        if "Ontology" in step:
            raise KeyboardInterrupt

    with progress.listening(stop), pytest.raises(KeyboardInterrupt):
        fetch("human", folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_pucore_says_who_is_asking(server, tmp_path):
    fetch("human", tmp_path / "human")
    assert server.agents == {f"pucore/{pucore.__version__}"}


def test_a_missing_aligner_stops_it_before_any_download(server, tmp_path, monkeypatch):
    monkeypatch.setattr("pucore.datasets.fetch.find_spec", lambda _: None)
    with pytest.raises(InputError, match=r"needs pyopal.*--without proteins"):
        fetch("human", tmp_path / "human")
    assert not server.requests
    assert fetch("human", tmp_path / "human", without=["proteins"]).has("interactions")


def stopped_at_the_ontology(folder):
    def stop(step, *_):
        if "Gene Ontology" in step:
            raise KeyboardInterrupt

    with progress.listening(stop), pytest.raises(KeyboardInterrupt):
        fetch("human", folder)


def test_finished_downloads_outlast_a_stop_and_go_with_success(server, tmp_path):
    stopped_at_the_ontology(tmp_path / "human")
    assert server.requests == {"genes": 1, "proteins": 1, "biogrid": 1}
    resumed = fetch("human", tmp_path / "human")
    assert set(server.requests.values()) == {1}
    assert not (tmp_path / "cache" / "downloads" / "human").exists()
    assert fetch("human", tmp_path / "human").manifest == resumed.manifest
    assert set(server.requests.values()) == {2}


@pytest.mark.parametrize("fate", ["old", "damaged", "refused"])
def test_a_kept_download_that_cannot_be_trusted_is_made_again(server, tmp_path, monkeypatch, fate):
    if fate == "refused":
        server.files["proteins"] = b"moved\n"
        with pytest.raises(InputError, match="not FASTA"):
            fetch("human", tmp_path / "human")
        server.files = published("human")
    else:
        stopped_at_the_ontology(tmp_path / "human")
    if fate == "old":
        monkeypatch.setattr("pucore.datasets.downloads.KEPT_SECONDS", 0)
    if fate == "damaged":
        next(tmp_path.glob("cache/downloads/human/*/*.fasta.gz")).write_bytes(b">half")
    assert len(fetch("human", tmp_path / "human").table("proteins")) == 6
    assert (server.requests["proteins"], server.requests["genes"]) == (2, 1 + (fate == "old"))


def test_a_server_that_never_answers(server, tmp_path, monkeypatch):
    monkeypatch.setattr("pucore.datasets.downloads.TIMEOUT_SECONDS", 0.02)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server.table["human"]["genes"]["url"] = f"http://127.0.0.1:{silent.getsockname()[1]}/genes"
        server.save()
        with pytest.raises(InputError, match="stopped answering"):
            fetch("human", tmp_path / "human")


@pytest.mark.parametrize(
    ("entry", "change", "cause"),
    [
        ("genes", {"sha256": "00"}, "SHA-256 is [0-9a-f]{64}, not the 00"),
        ("biogrid", {"member": "*Mus*"}, "one file like '\\*Mus\\*'.*Homo_sapiens"),
        ("genes", {"ulr": "x"}, "cannot have 'ulr'. Did you mean 'url'"),
        ("genes", {"url": 7}, "wrong type"),
        ("genes", {"url": "genes.tsv"}, "starts with https://"),
        ("genes", {"options": {"colour": 1}}, "option 'colour'"),
        ("mine", {"name": "Mine"}, "needs a kind"),
    ],
)
def test_a_mistaken_table_is_explained(server, tmp_path, entry, change, cause):
    server.table["human"].setdefault(entry, {}).update(change)
    server.save()
    with pytest.raises(InputError, match=cause):
        fetch("human", tmp_path / "human")


def test_entries_can_be_dropped_and_listed_without_a_download(server, tmp_path, run_cli):
    server.table["human"]["biogrid"]["url"] = ""
    server.save()
    _, out, _ = run_cli("fetch", "human", tmp_path / "human", "--without", "proteins", "--dry-run")
    assert [line.split("\t")[0] for line in out.splitlines()] == [
        "genes",
        "ontology",
        "annotations",
    ]
    assert not server.requests


@pytest.mark.parametrize("organism", ORGANISMS)
def test_the_built_in_table_is_complete(organism, monkeypatch):
    monkeypatch.delenv("PUCORE_ADDRESSES", raising=False)
    listed = addresses(organism)
    proteins = set() if organism == "human" else {"proteins"}
    kinds = {"genes", "interactions", "ontology", "annotations"}
    assert {a.kind for a in listed} == kinds | proteins
    assert all(a.url.startswith("https://") and a.licence and a.credit for a in listed)


@pytest.mark.parametrize("accession", ["HGNC:7", "ENSG00000000007"])
@pytest.mark.parametrize("symbol", ["NEW1", "SHARED"], ids=["a new symbol", "another's alias"])
def test_a_gene_that_was_renamed_since_stays_one_gene(accession, symbol):
    def genes(first):
        aliases = [accession, "SHARED", "", ""]
        return pd.DataFrame({"gene": [first, *SYMBOLS[:3]], "aliases": aliases}).eval("name = gene")

    def links(first):
        return pd.DataFrame({"gene_a": first, "gene_b": SYMBOLS[:3]})

    then = pucore.make_dataset(genes=genes("OLD1"), interactions={"then": links("OLD1")})
    now = pucore.make_dataset(
        base=then, genes=genes(symbol), interactions={"now": links(symbol)[:2]}
    )
    assert now.genes["name"].to_dict() == {"OLD1": symbol} | {s: s for s in SYMBOLS[:3]}
    assert now.table("interactions")["gene_a"].tolist() == ["OLD1"] * 5
