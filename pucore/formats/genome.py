"""One file of an annotated genome: its features, its DNA, or both."""

from dataclasses import dataclass, field

import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import File, Reading, TextFile, reader
from pucore.formats.layout import AUTO, Layout
from pucore.formats.publishers import fasta
from pucore.formats.publishers.genome_features import (
    flat_features,
    gff_features,
    is_flat_file,
    records,
    with_genes,
)
from pucore.formats.table import Table
from pucore.wording import count


@dataclass(frozen=True, eq=False)
class GenomePart:
    """With neither features nor DNA, the file holds proteins."""

    features: pd.DataFrame | None = None
    #: By the name of each chromosome, plasmid or contig.
    dna: dict[str, str] = field(default_factory=dict)


@reader
def read_genome_part(path: File, layout: Layout = AUTO) -> Reading[GenomePart]:
    file = TextFile(path, layout.sheet, "genome")
    if file.format and file.format.key == "fasta":
        dna = _dna(file) if fasta.is_nucleotides(file) else {}
        return Reading(GenomePart(dna=dna), _found(dna), format=file.format)
    if is_flat_file(file):
        parsed = records(file)
        reading = flat_features(file, parsed)
        dna = {str(r.id): str(r.seq).upper() for r in parsed if r.seq and r.seq.defined}
    elif (table := Table(file, layout, kind="genome")).is_a("gff"):
        reading, dna = gff_features(table), _dna(file)
    else:
        raise InputError("A genome is a GenBank or EMBL file, or GFF or GTF with its FASTA.")
    part = GenomePart(with_genes(reading.data), dna)
    return Reading(part, (*reading.notes, *_found(dna)), format=reading.format)


def _dna(file: TextFile) -> dict[str, str]:
    return {title.partition(" ")[0]: bases for title, bases in fasta.records(file) if bases}


def _found(dna: dict[str, str]) -> tuple[str, ...]:
    bases = count(sum(map(len, dna.values())), "base")
    return (f"Found {bases} in {count(len(dna), 'sequence')}.",) if dna else ()
