"""Protein and promoter sequences."""

import re
from collections.abc import Iterator

import pandas as pd
from Bio.SeqIO.FastaIO import SimpleFastaParser

from pucore.errors import InputError
from pucore.formats.cells import PADDING
from pucore.formats.files import File, Known, Reading, TextFile, check_genes, reader
from pucore.wording import count, examples, left_out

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
    file = TextFile(path)
    if _is_nucleotides(file):
        raise InputError("These are DNA or RNA sequences, not proteins. Give the translated ones.")
    reading = _longest(file, known)
    bases = reading.data["gene"][reading.data["sequence"].str.fullmatch("[ACGTUN]{50,}")]
    if len(bases):
        raise InputError(f"These records are DNA or RNA, not protein: {examples(bases)}.")
    return reading


@reader
def read_promoters(path: File, known: Known | None = None) -> Reading[pd.DataFrame]:
    """`gene` and `sequence`, in the letters A, C, G, T and N."""
    file = TextFile(path)
    if not _is_nucleotides(file):
        raise InputError("These are protein sequences. Promoters should be DNA.")
    reading = _longest(file, known)
    bases = reading.data["sequence"].str.replace("U", "T").str.replace("[^ACGT]", "N", regex=True)
    return Reading(reading.data.assign(sequence=bases), reading.notes)


def _records(file: TextFile) -> Iterator[tuple[str, str]]:
    with file.open() as stream:
        lines = (line.strip(PADDING) + "\n" for line in stream)
        for title, letters in SimpleFastaParser(line for line in lines if line[0] not in ";#"):
            yield title, re.sub("[^A-Z]", "", letters.upper())


def _is_nucleotides(file: TextFile) -> bool:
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
    without_isoform = re.sub(r"[-._](?:P[A-Z]|[Ppt]?\d+)$", "", words[0])
    fallbacks = [part for part in words[0].split("|") if len(part) > 3]
    return next(filter(known, [*names, without_isoform, *fallbacks]), names[0])


def _longest(file: TextFile, known: Known | None) -> Reading[pd.DataFrame]:
    sequences: dict[str, str] = {}
    repeated, empty = [], []
    for title, sequence in _records(file):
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
    if repeated:
        notes.append(f"Kept the longest sequence where a gene has several: {examples(repeated)}.")
    notes += left_out(len(empty), "record", f"with no name or no sequence: {examples(empty)}")
    frame = pd.DataFrame(sequences.items(), columns=["gene", "sequence"], dtype="str")
    return Reading(frame, tuple(notes))
