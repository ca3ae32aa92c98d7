"""Time and memory of each reader at a usual size and at ten times that, and at the limits.

The files are simulated. Run with `python -m benchmarks.reading`.
"""

import gzip
import multiprocessing
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import obonet
import pandas as pd
from Bio import SeqIO

from benchmarks.measuring import print_table, timed, watching_memory
from pucore.errors import InputError
from pucore.formats.annotations import read_annotations
from pucore.formats.expression import read_expression
from pucore.formats.files import MAX_BYTES, MAX_GENES, MAX_SAMPLES
from pucore.formats.interactions import read_interactions
from pucore.formats.publishers.fasta import read_proteins
from pucore.formats.publishers.gene_ontology import read_ontology

GENES = 6000
Read = Callable[[Path], Any]


def write_lines(path: Path, header: str, lines: Iterable[str]) -> None:
    with gzip.open(path, "wt", 1) if path.suffix == ".gz" else path.open("w") as file:
        file.write(header)
        file.writelines(lines)


def expression(path: Path, samples: int, genes: int = GENES, quote: str = "") -> None:
    values = np.random.default_rng(0).normal(size=(97, samples)).round(3)
    if path.suffix == ".xlsx":
        ids = [f"g{row}" for row in range(genes)]
        pd.DataFrame(np.resize(values, (genes, samples)), ids).to_excel(path, engine="xlsxwriter")
        return
    rows = ["\t".join(map(str, row)) for row in values]
    header = "\t".join(["gene", *(f"s{column}" for column in range(samples))]) + "\n"
    write_lines(path, header, (f"{quote}g{at}{quote}\t{rows[at % 97]}\n" for at in range(genes)))


def pairs(number: int) -> list[list[int]]:
    return np.random.default_rng(0).integers(GENES, size=(number, 2)).tolist()


def gaf(path: Path, rows: int) -> None:
    line = "DB\tS{0}\tg{0}\tenables\tGO:{1:07d}\tPMID:1\tIDA\t\tF\tA protein of some kind\tORF{0}"
    line += "\tprotein\ttaxon:1\t20200101\tDB\t\t\n"
    write_lines(path, "!gaf-version: 2.2\n", (line.format(*pair) for pair in pairs(rows)))


def string(path: Path, rows: int) -> None:
    header = "protein1 protein2 coexpression experimental database textmining combined_score\n"
    lines = (f"1.g{a} 1.g{b} {a % 300} {b % 500} 0 300 700\n" for a, b in pairs(rows))
    write_lines(path, header, lines)


def biogrid(path: Path, rows: int) -> None:
    names = ("Entrez Gene", "Systematic Name", "Official Symbol", "Synonyms", "Organism ID")
    header = [f"{name} Interactor {side}" for name in names for side in "AB"]
    header = ["#BioGRID Interaction ID", *header, "Experimental System Type", *["Other"] * 25]
    line = "1\t{0}\t{1}\tORF{0}\tORF{1}\tg{0}\tg{1}\told{0}\told{1}\t1\t1\tphysical"
    line += "\tremark" * 25 + "\n"
    write_lines(path, "\t".join(header) + "\n", (line.format(*pair) for pair in pairs(rows)))


def fasta(path: Path, records: int) -> None:
    sequence = ("MKVLLEEWQRSTDGHIFYPN" * 3 + "\n") * 8
    write_lines(path, "", (f">sp|P{at}|X GN=g{at % GENES}\n{sequence}" for at in range(records)))


def obo(path: Path, terms: int) -> None:
    stanza = '\n[Term]\nid: GO:{0:07d}\nname: activity {0}\ndef: "Words." []\nis_a: GO:{1:07d}\n'
    write_lines(path, "ontology: go\n", (stanza.format(at, at // 3) for at in range(terms)))


def fasta_records(path: Path) -> list[Any]:
    return list(SeqIO.parse(path, "fasta"))


class Case(NamedTuple):
    name: str
    file: str
    write: Callable[[Path, int], None]
    usual: int
    unit: str
    read: Read
    #: A general reader that only loads the file, told its layout.
    baseline: Read


tabs = partial(pd.read_csv, sep="\t")
quoted = partial(expression, quote='"')
excel = partial(pd.read_excel, engine="calamine")
commented, spaces = partial(tabs, comment="!", header=None), partial(pd.read_csv, sep=" ")
CASES = (
    Case("Expression, TSV", "e.tsv", expression, 300, "samples", read_expression, tabs),
    Case("Expression, quoted, gz", "e.tsv.gz", quoted, 300, "samples", read_expression, tabs),
    Case("Expression, xlsx", "e.xlsx", expression, 20, "samples", read_expression, excel),
    Case("GAF", "a.gaf", gaf, 100_000, "rows", read_annotations, commented),
    Case("STRING, detailed", "s.txt", string, 1_000_000, "rows", read_interactions, spaces),
    Case("BioGRID TAB3", "b.txt", biogrid, 200_000, "rows", read_interactions, tabs),
    Case("FASTA", "p.fasta", fasta, GENES, "records", read_proteins, fasta_records),
    Case("OBO", "o.obo", obo, 40_000, "terms", read_ontology, obonet.read_obo),
)


def _measure(read: Read, path: Path) -> tuple[float, float, str]:
    def attempt() -> str:
        try:
            read(path)
        except InputError as error:
            return str(error)
        return ""

    with watching_memory() as memory:
        seconds, refusal = timed(attempt)
    return seconds, 1000 * (max(memory) - memory[0]), refusal


def measure(read: Read, path: Path) -> tuple[float, float, str]:
    """Seconds, added MB and any refusal, in a process that has read nothing before."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([case.read.__module__ for case in CASES])
    with context.Pool(1) as pool:
        return pool.apply(_measure, (read, path))


def growth(folder: Path) -> pd.DataFrame:
    rows = []
    for case in CASES:
        for size in (case.usual, 10 * case.usual):
            case.write(path := folder / case.file, size)
            seconds, memory, refusal = measure(case.read, path)
            if refusal:
                raise InputError(refusal)
            plain_seconds, plain_memory, _ = measure(case.baseline, path)
            rows.append(
                {
                    "File": case.name,
                    "Size": f"{size:,} {case.unit}",
                    "File (MB)": round(path.stat().st_size / 1e6),
                    "Seconds": seconds,
                    "Memory (MB)": round(memory),
                    "Baseline seconds": plain_seconds,
                    "Baseline memory (MB)": round(plain_memory),
                }
            )
            path.unlink()
    return pd.DataFrame(rows)


def oversized(path: Path) -> None:
    block = b"gene\t0.5\t1.5\t2.5\n" * 2**20
    blocks = MAX_BYTES // len(block) + 1
    if path.suffix == ".gz":
        path.write_bytes(gzip.compress(block) * blocks)
        return
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("table.tsv", "w", force_zip64=True) as member,
    ):
        member.writelines([block] * blocks)


def refusals(folder: Path) -> pd.DataFrame:
    inputs: dict[str, tuple[str, Callable[[Path], None]]] = {
        "60,001 genes by 2,000 samples": ("g.tsv", lambda p: expression(p, 2000, MAX_GENES + 1)),
        "3,000 genes by 20,001 samples": ("s.tsv", lambda p: expression(p, MAX_SAMPLES + 1, 3000)),
        "gz of over 2 GB": ("big.tsv.gz", oversized),
        "zip of over 2 GB": ("big.zip", oversized),
    }
    rows = []
    for name, (file, write) in inputs.items():
        write(path := folder / file)
        seconds, memory, refusal = measure(read_expression, path)
        outcome = "refused" if "limit" in refusal else refusal or "read"
        rows.append((name, round(path.stat().st_size / 1e6), outcome, seconds, round(memory)))
        path.unlink()
    return pd.DataFrame(rows, columns=["Input", "File (MB)", "Outcome", "Seconds", "Memory (MB)"])


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        print_table("Reading, simulated files", growth(Path(folder)), digits=1)
        print_table("Past the limits", refusals(Path(folder)), digits=1)


if __name__ == "__main__":
    main()
