"""What to build a dataset from: the kinds of file, which kind a file is, and how to read it."""

import hashlib
import inspect
import io
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Source, check_gene_url
from pucore.datasets.tables import MATRICES
from pucore.errors import InputError
from pucore.formats.annotations import read_annotations
from pucore.formats.expression import read_expression, read_features
from pucore.formats.files import InMemory, Known, Reading, TextFile
from pucore.formats.frames import frame_as_fasta, frame_as_tsv
from pucore.formats.genes import read_genes, read_operons, read_positions
from pucore.formats.interactions import read_interactions
from pucore.formats.publishers.fasta import read_promoters, read_proteins
from pucore.formats.publishers.gene_ontology import read_ontology
from pucore.formats.regulations import read_regulations, read_regulators
from pucore.formats.table import Table

#: No part of a dataset, but people drop one in with the rest.
GENE_LIST = "gene list"
_BY_FORMAT = {
    "ontology": r"\.obo\b",
    "annotations": r"\.(gaf|gmt)\b",
    "positions": r"\.(gff3?|gtf|bed)\b",
    "genes": r"sgd_features|gene_info|hgnc",
}
#: Sought in a table's column names and then in its file name, in this order.
_BY_WORD = {
    "regulations": r"regul|\btfs?\b|\btrn\b|transcription.factor",
    "interactions": r"interact|\bppi\b|biogrid|links|network|edges|\bsif\b|protein1|gene.a\b",
    "operons": r"operon",
    "positions": r"\bstrand\b|positions",
    "annotations": r"\bterm|\bgo\b|\bsets?\b|pathway|categor",
    "genes": r"symbol|alias|synonym|description|\bnames?\b",
}


class Kind(NamedTuple):
    title: str
    content: str
    read: Callable[..., Reading[pd.DataFrame]]
    repeats: bool = False

    def accepts(self, option: str) -> bool:
        return option in inspect.signature(self.read).parameters


#: By the table that each fills, in the order of reading: a file's ids are matched to those before.
KINDS = {
    "genes": Kind("Gene names", "Ids with their names, aliases and descriptions.", read_genes),
    "expression": Kind("Expression", "A table of genes by samples.", read_expression, True),
    "embeddings": Kind(
        "Embeddings or other features", "Any table of numbers about genes.", read_features, True
    ),
    "proteins": Kind("Proteins", "Amino-acid sequences, as FASTA.", read_proteins),
    "interactions": Kind(
        "Interactions", "Pairs of genes: an edge list, BioGRID or STRING.", read_interactions, True
    ),
    "promoters": Kind("Promoters", "The DNA upstream of each gene, as FASTA.", read_promoters),
    "ontology": Kind("Ontology", "The terms and their parents, as OBO.", read_ontology),
    "annotations": Kind(
        "Annotations or gene sets", "GAF, GMT, or columns of gene and term.", read_annotations, True
    ),
    "regulators": Kind(
        "Regulator names", "Each regulator with its genes and aliases.", read_regulators
    ),
    "regulations": Kind(
        "Regulations", "Regulators and their targets: a list or a matrix.", read_regulations
    ),
    "operons": Kind("Operons", "Columns of gene and operon.", read_operons),
    "positions": Kind(
        "Positions", "GFF, BED, or gene, chromosome, start, end, strand.", read_positions
    ),
}
#: A dataset's genes are those in these tables. The others only say things about its genes.
DATA_KINDS = ("expression", "embeddings", "proteins", "interactions", "promoters")


@dataclass(frozen=True)
class Input:
    kind: str
    path: Path
    #: The name of this network, release, series or table of features. By default the file's.
    label: str = ""
    #: Arguments for the kind's reader, in place of what it would find out.
    options: Mapping[str, Any] = field(default_factory=dict)
    source: Source | None = None
    #: Ids in the file, each with the id or name to read in its place.
    mends: Mapping[str, str] = field(default_factory=dict)
    #: The text of a DataFrame. `path` is then only its name in messages.
    content: bytes | None = field(default=None, repr=False)

    @property
    def name(self) -> str:
        unpacked = self.path.name.removesuffix(".gz").removesuffix(".zip")
        # Links and the command line list sources with these marks between them.
        return re.sub("[|=+,]", " ", self.label or Path(unpacked).stem)

    def read(self, known: Known | None) -> Reading[pd.DataFrame]:
        kind = KINDS[self.kind]
        guidance = {"known": known} if kind.accepts("known") else {}
        file = self.path if self.content is None else InMemory(self.path.name, self.content)
        return kind.read(file, **guidance, **self.options)

    def recorded(self) -> Source:
        """The source as the manifest lists it, with the file's checksum."""
        with self.path.open("rb") if self.content is None else io.BytesIO(self.content) as file:
            checksum = hashlib.file_digest(file, "sha256").hexdigest()
        release = self.name if self.kind == "annotations" else ""
        source = self.source or Source(self.kind, self.path.name, release)
        return replace(source, kind=self.kind, checksum=checksum)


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
        for kind in KINDS:
            seen: Counter[str] = Counter()
            for given in self.of_kind(kind):
                seen[given.name] += 1
                apart = seen[given.name] > 1 and not given.label
                yield replace(given, label=f"{given.name} ({seen[given.name]})") if apart else given

    def inherits(self, table: str) -> bool:
        wanted = self.base_tables is None or table in (*self.base_tables, "genes")
        return self.base_dataset is not None and self.base_dataset.has(table) and wanted

    def check(self) -> None:
        for given in self.inputs:
            if given.kind not in KINDS:
                raise InputError(f"{given.kind!r} is no kind of file. Use {', '.join(KINDS)}.")
            if not KINDS[given.kind].repeats and len(self.of_kind(given.kind)) > 1:
                raise InputError(f"Give only one file of {KINDS[given.kind].title.lower()}.")
        if not any(self.of_kind(kind) or self.inherits(kind) for kind in DATA_KINDS):
            raise InputError(
                "There is nothing to learn from yet. Add expression, proteins, interactions or "
                "embeddings; one expression table is enough."
            )
        check_gene_url(self.gene_url)


def inputs_from(kind: str, given: object, label: str = "") -> list[Input]:
    """The inputs that an argument of `make_dataset` stands for."""
    if isinstance(given, str | Path):
        return [Input(kind, Path(given), label)]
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
        if kind == "ontology" or not isinstance(given, pd.DataFrame):
            wanted = "an OBO file" if kind == "ontology" else "a DataFrame or a file"
            raise InputError(f"Give {wanted}, not this {type(given).__name__}.")
        content = frame_as_fasta(given) if is_sequences else frame_as_tsv(given, kind in MATRICES)
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
    return [Input(kind, Path(name.replace("/", " ")), label, content=content)]


def guess_kind(path: Path) -> str:
    """`GENE_LIST` or one of `KINDS`. What is unreadable goes to a reader that will say why."""
    name = path.name.lower()
    if kind := _first_found(_BY_FORMAT, name):
        return kind
    with suppress(InputError):
        lines = [line.strip() for line in TextFile(path).head if line.strip()]
        if lines[0].startswith(">"):
            return "promoters" if re.search("promoter|upstream", name) else "proteins"
        if "[Term]" in lines:
            return "ontology"
        if len(lines) == 1 or len((table := Table(path)).columns) == 1:
            return GENE_LIST
        return _kind_of_table(table, name.replace("_", " "))
    return "expression"


def _kind_of_table(table: Table, name: str) -> str:
    text = [column for column in table.columns if column not in table.numeric]
    cells = [table.peek(column) for column in table.columns[:20]]
    header = " ".join(table.columns[:20] if table.has_header else ()).lower().replace("_", " ")
    linked = _first_found(_BY_WORD, header) in ("regulations", "interactions")
    if len(table.numeric) > max(len(text), 2) and not (linked and len(text) > 1):
        if all(column.str.fullmatch(r"-?[01](\.0)?").all() for column in cells[1:]):
            return "regulations"
        return "embeddings" if re.search("embed|feature|esm", name) else "expression"
    if not linked and any(column.str.contains(r"GO:\d{7}").mean() > 0.5 for column in cells):
        return "annotations"
    by_header, by_name = _first_found(_BY_WORD, header), _first_found(_BY_WORD, name)
    # "name" heads a column in every kind of table, and regulations are a network too.
    if by_name and (by_header in ("", "genes") or by_name == "regulations"):
        return by_name
    if by_header or len(text) < 2:
        return by_header or ("expression" if table.numeric else "annotations")
    first, second = (table.peek(column) for column in text[:2])
    if first.isin(second).any():
        return "interactions"
    return "genes" if first.is_unique and second.nunique() > 0.8 * len(second) else "annotations"


def _first_found(patterns: dict[str, str], text: str) -> str:
    return next((kind for kind, pattern in patterns.items() if re.search(pattern, text)), "")
