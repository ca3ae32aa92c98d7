"""Protein and promoter sequences."""

import re
from collections.abc import Iterator
from itertools import dropwhile

import pandas as pd
from Bio.SeqIO.FastaIO import SimpleFastaParser

from pucore.errors import InputError
from pucore.formats.accessions import shared_accessions
from pucore.formats.cells import PADDING
from pucore.formats.files import File, Known, Reading, TextFile, check_genes, reader
from pucore.formats.identifiers import first_name
from pucore.wording import Change, count, examples, left_out

#: Where NCBI, Ensembl and UniProt name a record's gene, the most stable kind of name first.
_GENE_FIELDS = (
    r"\[locus_tag=([^\]]+)\]",
    r"\bgene:(ENS[A-Z]*\d+)",
    r"\bgene:(\S+)",
    r"\|(ENS[A-Z]*G\d+)",
    r"\bGN=(\S+)",
    r"\[gene=([^\]]+)\]",
    r"\bgene_symbol:(\S+)",
    r"^(?:sp|tr)\|([A-Z0-9]+)",
)


@reader
def read_proteins(path: File, known: Known | None = None) -> Reading[pd.DataFrame]:
    """`gene` and `sequence`, in upper case without stops or gaps; a gene's longest isoform."""
    file = TextFile(path, kind="proteins")
    if is_nucleotides(file):
        raise InputError("These are DNA or RNA sequences, not proteins. Give the translated ones.")
    reading = _longest(file, known)
    bases = reading.data["gene"][reading.data["sequence"].str.fullmatch("[ACGTUN]{50,}")]
    if len(bases):
        raise InputError(f"These records are DNA or RNA, not protein: {examples(bases)}.")
    return reading


@reader
def read_promoters(path: File, known: Known | None = None) -> Reading[pd.DataFrame]:
    """`gene` and `sequence`, in the letters A, C, G, T and N."""
    file = TextFile(path, kind="promoters")
    if not is_nucleotides(file):
        raise InputError("These are protein sequences. Promoters should be DNA.")
    reading = _longest(file, known)
    bases = reading.data["sequence"].str.replace("U", "T").str.replace("[^ACGT]", "N", regex=True)
    return Reading(reading.data.assign(sequence=bases), reading.notes)


def records(file: TextFile) -> Iterator[tuple[str, str]]:
    with file.open() as stream:
        lines = dropwhile(lambda line: line[0] != ">", (s.strip(PADDING) + "\n" for s in stream))
        for title, letters in SimpleFastaParser(line for line in lines if line[0] not in ";#"):
            yield title, re.sub("[^A-Z]", "", letters.upper())


def is_nucleotides(file: TextFile) -> bool:
    lines = [line.strip(PADDING) for line in file.head]
    first = next((at for at, line in enumerate(lines) if line.startswith(">")), None)
    if first is None:
        raise InputError("This is not FASTA: no line starts with '>' and a name.")
    letters = "".join(line for line in lines[first:] if line[:1] not in ">;#").upper()
    letters = re.sub("[^A-Z]", "", letters)
    if not letters:
        raise InputError("The file has names but no sequences.")
    return sum(map(letters.count, "ACGTUN")) > 0.9 * len(letters)


def _gene(title: str, known: Known | None) -> str:
    words = title.split() or [""]
    names = [found[1] for field in _GENE_FIELDS if (found := re.search(field, title))] + words[:1]
    if known is None:
        return names[0]
    # UniProt's title names only the first of the genes that encode a protein.
    for accession in shared_accessions(names, known):
        return accession
    without_isoform = re.sub(r"[-._](?:P[A-Z]|[Ppt]?\d+)$", "", words[0])
    fallbacks = [part for part in words[0].split("|") if len(part) > 3]
    return first_name([*names, without_isoform, *fallbacks], known) if words[0] else ""


def _longest(file: TextFile, known: Known | None) -> Reading[pd.DataFrame]:
    sequences: dict[str, str] = {}
    repeated, empty = [], []
    for title, sequence in records(file):
        gene = _gene(title, known)
        if not (gene and sequence):
            empty.append(gene or "no name")
            continue
        if gene in sequences:
            repeated.append(gene)
        sequences[gene] = max(sequences.get(gene, ""), sequence, key=len)
    check_genes(len(sequences))
    if not sequences:
        raise InputError("No sequence has a name after its '>'.")
    notes = [f"Found sequences for {count(len(sequences), 'gene')}."]
    notes += Change.about(
        dict.fromkeys(repeated), "gene", "Kept the longest sequence of {} with several"
    )
    notes += left_out(empty, "record", "with no name or no sequence")
    frame = pd.DataFrame(sequences.items(), columns=["gene", "sequence"], dtype="str")
    return Reading(frame, tuple(notes))
