"""What a file that is dropped in without a word holds."""

import re
from contextlib import suppress
from pathlib import Path

from pucore.errors import InputError
from pucore.formats.annotations import GO_ID
from pucore.formats.files import TextFile, binary_format
from pucore.formats.known_formats import Format, plain_name
from pucore.formats.publishers.fasta import is_nucleotides
from pucore.formats.regulators import REGULATOR_HEADING
from pucore.formats.statistics import significance_columns, statistics_among
from pucore.formats.table import Table

#: No part of a dataset, but people drop one in with the rest.
GENE_LIST = "gene list"
#: Promoters are shorter than this, and the first contig of a genome is longer.
_LONGEST_PROMOTER = 10_000
_OF_PAIRS = ("regulations", "interactions", "annotations")
_OF_REGULATORS = r"regulators?\b|\btfs?\b(?!.*target)|tfs\b|transcription.factors?\b(?!.*target)"
_OF_CITATIONS = r"title|date|journal|author|doi|note|comment|remark|species|organism|^(gene)?name$"
#: Sought in a table's column names and then in its file name, in this order.
_BY_WORD = {
    "regulations": r"regul|\btfs?\b|\btrn\b|transcription.factor",
    "interactions": (
        r"interact|\bppi\b|biogrid|links|network|edges|\bsif\b|protein1|gene.a\b|\bbait"
        r"|\bsource target|\bquery.*\barray"
    ),
    "operons": r"operon",
    "positions": r"\bstrand\b|positions",
    "annotations": r"\bterm|\bgo\b|\bsets?\b|pathway|categor",
    "genes": r"symbol|alias|synonym|description|\bnames?\b",
}


def guess_kind(path: Path) -> str:
    """`GENE_LIST` or one of `KINDS`. What is unreadable goes to a reader that will say why."""
    name = re.sub("[_.-]", " ", path.name.lower())
    with suppress(InputError):
        if binary_format(path):
            return "expression"
        file = TextFile(path)
        if file.format:
            return _kind_of_signed(file, file.format, name)
        one_line = sum(bool(line.strip()) for line in file.head) == 1
        if one_line or len((table := Table(file)).columns) == 1:
            is_headed = re.fullmatch(REGULATOR_HEADING, plain_name(file.head[0]))
            return "regulators" if is_headed or re.search(_OF_REGULATORS, name) else GENE_LIST
        # Results may stand beside the counts that they were made from.
        if table.format and not {GENE_LIST, "expression"} <= set(table.format.kinds):
            return _usual(table.format)
        if len(table.roles("value")) > 1:
            return "expression"
        if tests := significance_columns(table.numeric):
            samples = set(table.numeric) - {*statistics_among(table, table.numeric), *tests}
            linked = _first_found(_BY_WORD, " ".join(table.text[:3]).lower()) in _OF_PAIRS
            if len(samples) < 3 and not linked:
                return GENE_LIST
        return _kind_of_table(table, name)
    return "expression"


def _usual(known: Format) -> str:
    return next(iter(known.kinds), "expression")


def _kind_of_signed(file: TextFile, known: Format, name: str) -> str:
    if known.key == "graphml" and re.search(_BY_WORD["regulations"], name):
        return "regulations"
    return _kind_of_fasta(file, name) if known.key == "fasta" else _usual(known)


def _kind_of_fasta(file: TextFile, name: str) -> str:
    if re.search("promoter|upstream", name):
        return "promoters"
    if not is_nucleotides(file):
        return "proteins"
    first = "".join(file.head).split(">")[1]
    is_genome = len(first) > _LONGEST_PROMOTER or re.search("genom|fna|contig", name)
    return "genome" if is_genome else "promoters"


def _kind_of_table(table: Table, name: str) -> str:
    text = [column for column in table.columns if column not in table.numeric]
    cells = [table.peek(column) for column in table.columns[:20]]
    header = " ".join(table.columns[:20] if table.has_header else ()).lower().replace("_", " ")
    linked = _first_found(_BY_WORD, header) in ("regulations", "interactions")
    if not linked and _is_literature(table, name):
        return "literature"
    if len(table.numeric) > max(len(text), 2) and not (linked and len(text) > 1):
        if all(column.str.fullmatch(r"-?[01](\.0)?").all() for column in cells[1:]):
            return "regulations"
        return "embeddings" if re.search("embed|feature|esm", name) else "expression"
    if not linked and any(column.str.contains(GO_ID).mean() > 0.5 for column in cells):
        return "annotations"
    by_header, by_name = _first_found(_BY_WORD, header), _first_found(_BY_WORD, name)
    # "name" heads a column in every kind of table, and regulations are a network too.
    if by_name and (by_header in ("", "genes") or by_name == "regulations"):
        return by_name
    if by_header or len(text) < 2:
        return by_header or ("expression" if table.numeric else "annotations")
    first, second = (table.peek(column) for column in text[:2])
    # Each end of a link may have an id and then a name.
    if any(
        first.isin(table.peek(column)).any()
        for column in text[1:3]
        if not first.equals(table.peek(column))
    ):
        return "interactions"
    return "genes" if first.is_unique and second.nunique() > 0.8 * len(second) else "annotations"


def _is_literature(table: Table, name: str) -> bool:
    """Links and annotations cite papers too, but they name something else beside the gene."""
    if not (paper := table.find(r"pmids?|pubmed(ids?)?|papers?")):
        is_named = re.search("pubmed|pmid|papers|literature", name)
        return bool(is_named and len(table.text) < 2 and len(table.columns) <= 3)
    others = [column for column in table.text if column != paper]
    return sum(not re.search(_OF_CITATIONS, plain_name(column)) for column in others) <= 1


def _first_found(patterns: dict[str, str], text: str) -> str:
    return next((kind for kind, pattern in patterns.items() if re.search(pattern, text)), "")
