"""A server on this machine that stands in for the publishers, with simulated files."""

import gzip
import io
import threading
import zipfile
from collections import Counter
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import tomli_w

from pucore.datasets.addresses import ORGANISMS, addresses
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


def published(organism, ids=GENES):
    """A file for each entry of the address table, laid out as its publisher does."""
    named = list(zip(ids, SYMBOLS, strict=False))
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
            f"1.{ids[1]} 1.{ids[2]} 800 0 800\n1.{ids[1]} 1.{ids[3]} 0 900 900\n"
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
        self.server.agents.add(self.headers["User-Agent"])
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


@contextmanager
def publishers(table_file):
    """`table_file` becomes an address table in which every address points here."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.requests, server.faults, server.files = Counter(), {}, published("human")
        server.agents = set()
        root = f"http://127.0.0.1:{server.server_port}"
        server.table = {
            organism: {
                a.key: {"url": f"{root}/{a.key}{urlsplit(a.url).path}"} for a in addresses(organism)
            }
            for organism in ORGANISMS
        }
        # Human proteins are fetched only from an address that the user gives.
        server.table["human"]["proteins"] = {"url": f"{root}/proteins/human.fasta.gz"}
        server.save = lambda: table_file.write_text(tomli_w.dumps(server.table))
        server.save()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
