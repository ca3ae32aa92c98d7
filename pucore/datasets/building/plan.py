"""What to build a dataset from: the kinds of file, and how to read each."""

import hashlib
import inspect
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import GROUPS, Source, check_gene_url
from pucore.datasets.tables import MATRICES
from pucore.errors import InputError
from pucore.formats.annotations import read_annotations
from pucore.formats.expression import Usable, read_expression, read_features
from pucore.formats.files import InMemory, Known, Reading
from pucore.formats.frames import frame_as_fasta, frame_as_tsv
from pucore.formats.genes import read_genes
from pucore.formats.genome import read_genome_part
from pucore.formats.interactions import read_interactions
from pucore.formats.literature import read_literature
from pucore.formats.operons import read_operons
from pucore.formats.positions import read_positions
from pucore.formats.publishers.fasta import read_promoters, read_proteins
from pucore.formats.publishers.gene_ontology import read_ontology
from pucore.formats.regulations import read_regulations
from pucore.formats.regulators import read_regulators


class Kind(NamedTuple):
    title: str
    content: str
    read: Callable[..., Reading[Any]]
    repeats: bool = False

    def accepts(self, option: str) -> bool:
        return option in inspect.signature(self.read).parameters


#: In the order of reading: a file's ids are matched to those before. A genome fills several
#: tables, and each other kind the table of its name.
KINDS = {
    "genome": Kind("Genome", "GenBank, or GFF with its FASTA.", read_genome_part, True),
    "genes": Kind("Gene names", "Ids with their names, aliases and descriptions.", read_genes),
    "expression": Kind(
        "Expression",
        "A table of genes by samples, or a file for each sample.",
        read_expression,
        True,
    ),
    "embeddings": Kind(
        "Embeddings or other features", "Any table of numbers about genes.", read_features, True
    ),
    "proteins": Kind("Proteins", "Amino-acid sequences, as FASTA.", read_proteins),
    "interactions": Kind(
        "Interactions", "Pairs of genes: an edge list, BioGRID or STRING.", read_interactions, True
    ),
    "promoters": Kind("Promoters", "The DNA upstream of each gene, as FASTA.", read_promoters),
    "ontology": Kind("Ontology", "The terms and their parents, as OBO.", read_ontology, True),
    "annotations": Kind(
        "Annotations or gene sets", "GAF, GMT, or columns of gene and term.", read_annotations, True
    ),
    "regulators": Kind(
        "Regulator names",
        "A list of regulators, perhaps with their genes and aliases.",
        read_regulators,
    ),
    "regulations": Kind(
        "Regulations", "Regulators and their targets: a list or a matrix.", read_regulations
    ),
    "literature": Kind(
        "Literature", "NCBI's gene2pubmed, or columns of gene and PubMed id.", read_literature, True
    ),
    "operons": Kind("Operons", "Columns of gene and operon.", read_operons),
    "positions": Kind(
        "Positions", "GFF, BED, or gene, chromosome, start, end, strand.", read_positions
    ),
}
#: A dataset's genes are those in these tables. The others only say things about its genes.
DATA_KINDS = ("expression", "embeddings", "proteins", "interactions", "promoters")
NOTHING_TO_LEARN = (
    "There is nothing to learn from yet. Add expression, proteins, interactions or embeddings; one "
    "expression table is enough."
)
_ONLY_FILES = {"ontology": "an OBO file", "genome": "a GenBank, GFF or FASTA file"}


@dataclass(frozen=True)
class Input:
    kind: str
    path: Path
    #: The name of this network, release, series, sample or features. By default the file's.
    label: str = ""
    #: Arguments for the kind's reader, in place of what it would find out.
    options: Mapping[str, Any] = field(default_factory=dict)
    source: Source | None = None
    #: Ids in the file, each with the id or name to read in its place.
    mends: Mapping[str, str] = field(default_factory=dict)
    #: The text of a DataFrame. `path` is then only its name in messages.
    content: bytes | None = field(default=None, repr=False)
    #: What a genome gives of this kind, in place of reading the file.
    ready: Reading[pd.DataFrame] | None = field(default=None, repr=False)
    #: Which of the files with this name it is.
    number: int = 1
    #: Which of all the plan's files it is, once they are being read.
    place: int = 0

    @property
    def name(self) -> str:
        unpacked = self.path.name.removesuffix(".gz").removesuffix(".zip")
        # Links and the command line list sources with these marks between them.
        name = re.sub("[|=+,]", " ", self.label or Path(unpacked).stem)
        return name if self.number == 1 else f"{name} ({self.number})"

    def read(self, known: Known | None, usable: Usable | None = None) -> Reading[Any]:
        if self.ready is not None:
            return self.ready
        kind = KINDS[self.kind]
        offered = {"known": known, "usable": usable, "pooled": True}
        guidance = {name: value for name, value in offered.items() if kind.accepts(name)}
        file = self.path if self.content is None else InMemory(self.path.name, self.content)
        return kind.read(file, **guidance, **self.options)

    def recorded(self) -> Source:
        """The source as the manifest lists it, with the file's checksum."""
        with self.path.open("rb") if self.content is None else io.BytesIO(self.content) as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        release = self.name if self.kind == "annotations" else ""
        source = self.source or Source(self.kind, self.path.name, release)
        return replace(source, kind=self.kind, checksum=checksum).completed(self.name)


@dataclass(frozen=True)
class Plan:
    name: str
    inputs: tuple[Input, ...]
    organism: str = ""
    simulated: bool = False
    gene_url: str = ""
    labels_from_sequence: bool = False
    #: A dataset, name or folder to add the files to, and the tables to take from it (None: all).
    base: DatasetLike | None = None
    base_tables: Collection[str] | None = None

    @cached_property
    def base_dataset(self) -> Dataset | None:
        return None if self.base is None else load(self.base)

    def of_kind(self, kind: str) -> list[Input]:
        return [given for given in self.inputs if given.kind == kind]

    def in_order(self) -> Iterator[Input]:
        """The inputs as they are read. Files that merely share a name are named apart.

        Otherwise 2012/sgd.gaf and 2015/sgd.gaf would be one release, and a test of the first on
        the second would have seen its answers.
        """
        seen: Counter[tuple[str, str]] = Counter()
        for place, given in enumerate(given for kind in KINDS for given in self.of_kind(kind)):
            seen[given.kind, given.name] += 1
            number = 1 if given.label else seen[given.kind, given.name]
            yield replace(given, number=number, place=place)

    def inherits(self, table: str) -> bool:
        wanted = self.base_tables is None or table in (*self.base_tables, "genes")
        return self.base_dataset is not None and self.base_dataset.has(table) and wanted

    def check(self) -> None:
        for given in self.inputs:
            if given.kind not in KINDS:
                raise InputError(f"{given.kind!r} is no kind of file. Use {', '.join(KINDS)}.")
            if not KINDS[given.kind].repeats and len(self.of_kind(given.kind)) > 1:
                raise InputError(f"Give only one file of {KINDS[given.kind].title.lower()}.")
            group = given.source.group if given.source else ""
            if given.kind != "embeddings" and group not in ("", GROUPS.get(given.kind)):
                raise InputError(
                    f"{given.path.name} cannot be put in the group {group!r}. Only a table of "
                    "embeddings or other features can be given a group."
                )
        if not any(self.of_kind(kind) or self.inherits(kind) for kind in ("genome", *DATA_KINDS)):
            raise InputError(NOTHING_TO_LEARN)
        check_gene_url(self.gene_url)


def inputs_from(kind: str, given: object, label: str = "") -> list[Input]:
    """The inputs that an argument of `make_dataset` stands for."""
    if isinstance(given, str | Path):
        return [Input(kind, Path(given), label)]
    if KINDS[kind].repeats and isinstance(given, list | tuple) and not label:
        return [one for each in given for one in inputs_from(kind, each)]
    name = f"{kind}[{label!r}]" if label else kind
    is_sequences = kind in ("proteins", "promoters")
    if isinstance(given, Mapping) and not label:
        if KINDS[kind].repeats and any(isinstance(t, pd.DataFrame | Path) for t in given.values()):
            return [one for key, t in given.items() for one in inputs_from(kind, t, str(key))]
        if kind == "annotations":
            given = pd.DataFrame(given.items(), columns=["term", "gene"]).explode("gene")
        elif is_sequences:
            given = pd.Series(given, dtype=object)
    if isinstance(given, pd.Series):
        given = given.to_frame(given.name or kind)
    try:
        if kind in _ONLY_FILES or not isinstance(given, pd.DataFrame):
            wanted = _ONLY_FILES.get(kind, "a DataFrame or a file")
            raise InputError(f"Give {wanted}, not this {type(given).__name__}.")
        content = frame_as_fasta(given) if is_sequences else frame_as_tsv(given, kind in MATRICES)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    return [Input(kind, Path(name.replace("/", " ")), label, content=content)]
