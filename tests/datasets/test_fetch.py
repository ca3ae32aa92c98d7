"""Against a server on this machine that stands in for the publishers, with simulated files."""

import gzip
import hashlib
import io
import socket
import tempfile
import threading
import zipfile
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
import tomli_w

from pucore import progress
from pucore.datasets.catalogue import load
from pucore.datasets.fetch import ORGANISMS, addresses, fetch
from pucore.errors import InputError
from tests.simulated import GENES

SYMBOLS = [f"SYM{number}" for number in range(6)]
PAGE = b"<!DOCTYPE html>\n<html><body>Down for maintenance</body></html>\n"


def packed(text):
    return gzip.compress(text.encode(), mtime=0)


def tabs(*cells):
    return "\t".join(map(str, cells)) + "\n"


def biogrid():
    names = ("Official Symbol", "Systematic Name", "Organism ID")
    header = [f"{name} Interactor {side}" for name in names for side in "AB"]
    text = tabs("#BioGRID Interaction ID", *header, "Experimental System Type")
    text += "".join(tabs(1, SYMBOLS[0], b, "-", "-", 1, 1, "physical") for b in SYMBOLS[1:])
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for species in ("Homo_sapiens", "Saccharomyces_cerevisiae_S288c"):
            archive.writestr(f"BIOGRID-ORGANISM-{species}-5.0.261.tab3.txt", text)
        archive.writestr("BIOGRID-ORGANISM-Zea_mays-5.0.261.tab3.txt", "another species")
    return content.getvalue()


def published(organism):
    """A file for each entry of the address table, laid out as its publisher does."""
    named = list(zip(GENES, SYMBOLS, strict=False))
    genes = {
        "yeast": "".join(
            tabs(
                f"S00000000{s[-1]}", "ORF", "", g, s, "", "", "", 1, 1, 9, "W", "", "", "", "A gene"
            )
            for g, s in named
        ),
        "ecoli": tabs("#tax_id", "GeneID", "Symbol", "LocusTag", "Synonyms", "type_of_gene")
        + "".join(tabs(511145, f"94{s[-1]}", s, g, "-", "protein-coding") for g, s in named),
        "human": tabs("hgnc_id", "symbol", "name", "locus_group", "ensembl_gene_id")
        + "".join(
            tabs(f"HGNC:{s[-1]}", s, "a long name", "protein-coding gene", g) for g, s in named
        ),
    }
    title = "{0} {1} SGDID:S1" if organism == "yeast" else "sp|P1|X_Y A protein GN={1} PE=1"
    gaf = ("enables", "GO:0000002", "PMID:1", "IDA", "", "F", "", "", "protein", "taxon:1", 1, "X")
    generated = "20260728" if organism == "yeast" else "2026-07-28T19:42"
    return {
        "genes": genes[organism].encode(),
        "proteins": packed("".join(f">{title.format(*n)}\nMKVLLEEWQ{n[0]}*\n" for n in named)),
        "biogrid": biogrid(),
        "string": packed(
            "protein1 protein2 experimental textmining combined_score\n"
            f"1.{GENES[1]} 1.{GENES[2]} 800 0 800\n1.{GENES[1]} 1.{GENES[3]} 0 900 900\n"
        ),
        "ontology": b"format-version: 1.2\ndata-version: releases/2026-07-26\n\n[Term]\n"
        b"id: GO:0000002\nname: simulated activity\nnamespace: molecular_function\n",
        "annotations": packed(
            f"!gaf-version: 2.2\n!date-generated: {generated}\n"
            + "".join(tabs("DB", f"P-{symbol}", symbol, *gaf) for symbol in SYMBOLS[:3])
        ),
    }


class Publisher(BaseHTTPRequestHandler):
    """Serves /ENTRY/any-name, after playing out that entry's list of faults."""

    def do_GET(self):
        entry = self.path.split("/")[1]
        self.server.requests[entry] += 1
        faults = self.server.faults.get(entry)
        fault = faults.pop(0) if faults else None
        body = {"page": PAGE, "empty": b""}.get(fault, self.server.files[entry])
        self.send_response(fault if isinstance(fault, int) else 200)
        self.send_header("Last-Modified", "Wed, 01 Jul 2026 10:00:00 GMT")
        if fault != "cut without a length":
            self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(body[:-12] if str(fault).startswith("cut") else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch, toy):
    """Every address points here, and the simulated dataset stands in for the bundled ones."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.requests, server.faults, server.files = Counter(), {}, published("human")
        server.table = {
            organism: {
                a.key: {
                    "url": f"http://127.0.0.1:{server.server_port}/{a.key}{urlsplit(a.url).path}"
                }
                for a in addresses(organism)
            }
            for organism in ORGANISMS
        }
        server.save = lambda: (tmp_path / "mirror.toml").write_text(tomli_w.dumps(server.table))
        server.save()
        (scratch := tmp_path / "scratch").mkdir()
        monkeypatch.setenv("PUCORE_ADDRESSES", str(tmp_path / "mirror.toml"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(tempfile, "tempdir", str(scratch))
        monkeypatch.setattr("pooch.core.time.sleep", lambda _: None)
        monkeypatch.setattr("pucore.datasets.fetch.load", lambda _: toy)
        monkeypatch.setattr("pucore.datasets.alignment.bundled_with", lambda _: [])
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
    assert list(scratch.iterdir()) == []


def test_each_address_release_and_checksum_is_recorded(server, tmp_path):
    dataset = fetch("human", tmp_path / "human")
    assert dataset.table("genes")["gene"].tolist() == SYMBOLS
    assert len(dataset.table("interactions")) == 5
    assert dataset.table("annotations")["gene"].tolist() == SYMBOLS[:3]
    assert dataset.manifest.organism == "Homo sapiens"
    sources = {source.kind: source for source in dataset.manifest.sources}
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


@pytest.mark.parametrize("organism", ["yeast", "ecoli"])
def test_bundled_expression_is_kept_and_the_rest_replaced(server, tmp_path, toy, run_cli, organism):
    server.files = published(organism)
    code, out, report = run_cli("fetch", organism, tmp_path / "new")
    assert (code, out) == (0, ""), report
    assert "without textmining" in report
    dataset = load(tmp_path / "new")
    assert dataset.table("expression").equals(toy.table("expression"))
    assert dataset.table("proteins")["gene"].tolist() == GENES[:6]
    assert dataset.manifest.releases == ("2026-07-28",)
    networks = dataset.table("interactions")["network"].value_counts().to_dict()
    assert networks == {"STRING": 1} | ({"BioGRID": 5} if organism == "yeast" else {})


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
        if "BioGRID" in step:
            raise KeyboardInterrupt

    with progress.listening(stop), pytest.raises(KeyboardInterrupt):
        fetch("human", folder)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_server_that_never_answers(server, tmp_path, monkeypatch):
    monkeypatch.setattr("pucore.datasets.fetch.TIMEOUT_SECONDS", 0.02)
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
    assert {a.kind for a in listed} == {
        "genes",
        "proteins",
        "interactions",
        "ontology",
        "annotations",
    }
    assert all(a.url.startswith("https://") and a.licence and a.credit for a in listed)
