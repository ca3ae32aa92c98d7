"""Tables of gene names: SGD, NCBI, HGNC, BioMart, GFF, or any columns of id, name and aliases."""

import re
from pathlib import Path

import pandas as pd

from pucore.errors import InputError
from pucore.formats.gff import gff_genes, is_gff
from pucore.formats.identifiers import GENE_COLUMNS, NO_ID
from pucore.formats.layout import AUTO, Layout, letters
from pucore.formats.reading import Reading, count, examples, reader
from pucore.formats.sgd import is_sgd, sgd_features
from pucore.formats.table import Table

_CODING = r"(?i)orf|cds|gene|mrna|coding|protein|protein.coding(?:.gene)?|gene with protein product"
_NAME_COLUMNS = (
    "(gene|hgnc|official|approved)?symbol",
    "(standard|gene|externalgene|common|preferred|display)name",
    "name",
    "gene",
)
_ALIAS_COLUMNS = re.compile(
    r"(gene)?alias(es|symbols?)?|(gene)?synonyms?|prev(ious)?symbols?|othernames?|dbxrefs?"
    r"|probes?(id)?|(ensembl|entrez|ncbi|uniprot|sgd|hgnc|refseq)(gene)?(ids?|accession)?"
    r"|geneid|locustag|(protein|transcript)(stable)?id"
)
_TYPE_COLUMNS = ("(gene)?biotype|typeofgene|locusgroup", "(feature|gene|locus)?type|feature")

#: The column for each of gene, name, description and type; and the columns of aliases.
Roles = tuple[dict[str, str | None], list[str]]


@reader
def read_genes(
    path: Path, layout: Layout = AUTO, id_column: str | None = None, name_column: str | None = None
) -> Reading[pd.DataFrame]:
    """`gene`, `name`, `aliases` joined by "|", `description`; with feature types, `coding`."""
    table = Table(path, layout)
    if is_sgd(table) and not (id_column or name_column):
        rows = sgd_features(table)
    elif is_gff(table):
        rows = gff_genes(table)
    else:
        rows = _from_columns(table, id_column or _id_column(table), name_column)
    rows = rows[~rows["gene"].isin(NO_ID)]
    if rows.empty:
        raise InputError("No row has a gene id.")
    rows = rows.replace({"name": {"-": ""}, "description": {"-": "", "NA": ""}})
    # R writes NA for no name, and no gene table has two genes called that.
    if rows["gene"][rows["name"] == "NA"].nunique() > 1:
        rows = rows.replace({"name": {"NA": ""}})
    coding = rows["type"].str.fullmatch(_CODING)
    genes = _each_gene_once(rows.assign(coding=coding | (rows["type"] == "")))
    described = ["gene", "name", "aliases", "description"]
    if not coding.any():
        return table.reading(genes[described], f"Found {count(len(genes), 'gene')}.")
    note = f"Found {count(len(genes), 'feature')}, {genes['coding'].sum():,} protein-coding."
    return table.reading(genes[[*described, "coding"]], note)


def _each_gene_once(rows: pd.DataFrame) -> pd.DataFrame:
    """A gene's first coding row, with the names in all its rows as aliases."""
    aliases: dict[str, list[str]] = {}
    for gene, name, listed in rows[["gene", "name", "aliases"]].to_numpy():
        aliases.setdefault(gene, []).extend([name, *map(str.strip, listed.split("|"))])
    genes = rows.sort_values("coding", ascending=False, kind="stable").drop_duplicates("gene")
    genes = genes.sort_index().reset_index(drop=True)
    genes["aliases"] = [
        "|".join(a for a in dict.fromkeys(aliases[gene]) if a not in (gene, name, "NA", *NO_ID))
        for gene, name in genes[["gene", "name"]].to_numpy()
    ]
    return genes


def _from_columns(table: Table, gene: str, name: str | None) -> pd.DataFrame:
    found, aliases = (_roles_by_name if table.has_header else _roles_by_content)(table, gene)
    roles = {"gene": gene} | found | ({"name": name} if name else {})
    cells = table.read([*filter(None, roles.values()), *aliases])
    rows = pd.DataFrame({role: cells[column] if column else "" for role, column in roles.items()})
    rows["aliases"] = ""
    for column in aliases:
        listed = cells[column].str.replace("[,;]", "|", regex=True)
        spaced = not listed.str.contains("|", regex=False).any()
        rows["aliases"] += "|" + (listed.str.replace(" ", "|") if spaced else listed)
    # NCBI writes cross-references as Ensembl:ENSG00000136997.
    rows["aliases"] = rows["aliases"].str.replace(r"\|(?:Ensembl|SGD|EcoGene):", "|", regex=True)
    used = [f"{role} from {column!r}" for role, column in roles.items() if column]
    used += [f"aliases from {examples(map(repr, aliases))}"] if aliases else []
    table.notes.append(f"Took {', '.join(used)}.")
    return rows


def _id_column(table: Table) -> str:
    """The most specific kind of id that nearly every row has."""
    filled = [c for c in table.columns if table.peek(c).isin(NO_ID).mean() < 0.2]
    first = next(iter(filled), table.columns[0])
    named = next((c for c in map(table.find, GENE_COLUMNS) if c in filled), None) or first
    # An unrecognised first column beside the symbols is the id that they name.
    is_symbol = named == table.find(*_NAME_COLUMNS[:3])
    return first if is_symbol and table.peek(first).is_unique else named


def _roles_by_name(table: Table, gene: str) -> Roles:
    def first(*patterns: str) -> list[str]:
        return [column for column in map(table.find, patterns) if column and column != gene]

    name = next((column for column in first(*_NAME_COLUMNS) if not _is_wordy(table, column)), None)
    described = first("(gene)?description", "product|annotation|function", "(approved|gene)?name")
    roles = {
        "name": name,
        "description": next((column for column in described if column != name), None),
        "type": next(iter(first(*_TYPE_COLUMNS)), None),
    }
    others = (column for column in table.columns if column != gene)
    return roles, [column for column in others if _ALIAS_COLUMNS.fullmatch(letters(column))]


def _roles_by_content(table: Table, gene: str) -> Roles:
    others = [column for column in table.columns if column != gene]
    kind = next((c for c in others if table.peek(c).str.fullmatch(_CODING).mean() > 0.2), None)
    wordy = [column for column in others if column != kind and _is_wordy(table, column)]
    short = [c for c in others if c != kind and c not in wordy and c not in table.numeric]
    roles = {"name": next(iter(short), None), "description": next(iter(wordy), None), "type": kind}
    return roles, short[1:2]


def _is_wordy(table: Table, column: str) -> bool:
    return table.peek(column).str.contains(r"\w \w").mean() > 0.3
