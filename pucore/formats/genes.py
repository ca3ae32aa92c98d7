"""Tables that describe genes: their names, their positions and their operons."""

import re

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import File, Known, Reading, reader
from pucore.formats.identifiers import GENE_COLUMNS, NO_ID, gene_column, one_spelling
from pucore.formats.layout import AUTO, Layout, letters
from pucore.formats.publishers.genome_features import gff_genes, is_gff, is_sgd, sgd_features
from pucore.formats.table import Table
from pucore.wording import count, examples, left_out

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
_STRANDS = dict.fromkeys(["+", "w", "1", "+1", "1.0", "forward", "plus"], "+")
_STRANDS |= dict.fromkeys(["-", "−", "c", "-1", "-1.0", "reverse", "minus"], "-")
_POSITION_COLUMNS = {
    "chromosome": "chr(om(osome)?)?(scaffold)?(name)?|seq(id|names?)|contig",
    "start": "(gene|tx|chrom)?(start|begin|left)(bp|pos|position|end)?",
    "end": "(gene|tx|chrom)?(end|stop|right)(bp|pos|position|end)?",
    "strand": "strand|orientation|direction",
}
_BED_FIELDS = {"chromosome": 0, "start": 1, "end": 2, "gene": 3, "strand": 5}
_SEVERAL_GENES = r"[A-Za-z][\w.-]*(?:[,;|] ?[A-Za-z][\w.-]*)+,?"


@reader
def read_genes(
    path: File, layout: Layout = AUTO, id_column: str | None = None, name_column: str | None = None
) -> Reading[pd.DataFrame]:
    """`gene`, `name`, `aliases` joined by "|", `description`; with feature types, `coding`."""
    table = Table(path, layout)
    if is_sgd(table) and not (id_column or name_column):
        rows = sgd_features(table)
    elif is_gff(table):
        rows = gff_genes(table)
    else:
        rows = _names_in_columns(table, id_column or _id_column(table), name_column)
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


def _names_in_columns(table: Table, gene: str, name: str | None) -> pd.DataFrame:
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


@reader
def read_positions(
    path: File, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`gene`, `chromosome`, `start` <= `end` (counted from 1, inclusive) and `strand` (+ or -)."""
    table = Table(path, layout, known)
    is_bed = _is_bed(table)
    if is_bed:
        table.notes.append("This is a BED file, whose starts count from 0.")
        rows = table.read(_BED_FIELDS)
    elif is_sgd(table):
        rows = sgd_features(table)
    elif is_gff(table):
        rows = gff_genes(table, known)
    else:
        rows = _positions_in_columns(table, known)
    ends = pd.concat([_bases(rows["start"]) + is_bed, _bases(rows["end"])], axis=1)
    rows = rows.assign(
        start=ends.min(axis=1, skipna=False),
        end=ends.max(axis=1, skipna=False),
        strand=rows["strand"].str.lower().map(_STRANDS),
    )
    rows = rows.loc[~rows["gene"].isin(NO_ID), ["gene", *_POSITION_COLUMNS]]
    placed = rows.dropna().astype({"start": "int64", "end": "int64"}).drop_duplicates("gene")
    if placed.empty:
        raise InputError("No row has a gene, a start, an end and a strand (+ or -).")
    lost = left_out(rows["gene"].nunique() - len(placed), "gene", "with no position or strand")
    note = f"Found the positions of {count(len(placed), 'gene')}."
    return table.reading(placed.reset_index(drop=True), note, *lost)


def _is_bed(table: Table) -> bool:
    if table.has_header or len(table.columns) < 6 or table.columns[1] not in table.numeric:
        return False
    return bool(table.peek(table.columns[5]).isin(["+", "-", "."]).all())


def _bases(cells: pd.Series) -> pd.Series:
    """Positions are whole numbers, so any mark between threes of digits groups thousands."""
    grouped = cells.str.fullmatch(r"\d{1,3}(?:\D\d{3})+")
    numbers = pd.to_numeric(cells.mask(grouped, cells.str.replace(r"\D", "", regex=True)), "coerce")
    return numbers.where(numbers.between(0, 2**53))


def _positions_in_columns(table: Table, known: Known | None) -> pd.DataFrame:
    if table.has_header:
        roles = {
            role: column for role, name in _POSITION_COLUMNS.items() if (column := table.find(name))
        }
    else:
        roles = dict(zip(_POSITION_COLUMNS, table.columns[1:], strict=False))
    if absent := [role for role in ("start", "end", "strand") if role not in roles]:
        raise InputError(
            f"There is no column for {' or '.join(absent)}. Give GFF, BED, or the columns gene, "
            "chromosome, start, end and strand."
        )
    others = [column for column in table.columns if column not in roles.values()]
    if not others:
        raise InputError("There is no column of gene ids.")
    roles["gene"] = gene_column(table, known, others)
    rows = table.read(list(roles.values())).set_axis(list(roles), axis=1)
    return rows if "chromosome" in rows else rows.assign(chromosome="chromosome")


@reader
def read_operons(
    path: File, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`gene` and `operon`, from a row for each gene or a row for each operon listing its genes."""
    table = Table(path, layout, known)
    table.check_paired("Give a gene and its operon on each row.")
    operon = table.find(r"\d*operon(name|id)?|tu(name|id)?|transcriptionunit")
    others = [column for column in table.columns if column != operon]
    lists = (c for c in others if table.peek(c).str.fullmatch(_SEVERAL_GENES).mean() > 0.1)
    named = table.find("genes?(id|name)?|locustag")
    gene = (None if named else next(lists, None)) or gene_column(table, known, others)
    operon = operon or next(column for column in table.columns if column != gene)
    cells = table.read([gene, operon])
    genes = cells[gene].str.split(r"[,;|\s]+", regex=True)
    rows = (
        pd.DataFrame({"gene": genes, "operon": one_spelling(cells[operon])})
        .explode("gene")
        .astype("str")
    )
    rows = rows[~rows["gene"].isin(NO_ID) & ~rows["operon"].isin([*NO_ID, "NA"])].drop_duplicates()
    if rows.empty:
        raise InputError("No row has both a gene and an operon.")
    notes = [f"Genes are in {gene!r} and operons in {operon!r}."]
    if len(shared := rows["gene"][rows["gene"].duplicated()]):
        notes.append(f"A gene in several operons was put in the largest: {examples(shared)}.")
        sizes = rows.groupby("operon")["gene"].transform("size").to_numpy()
        rows = rows.iloc[np.argsort(-sizes, kind="stable")].drop_duplicates("gene")
    operons = count(rows["operon"].nunique(), "operon")
    notes.append(f"Found {count(len(rows), 'gene')} in {operons}.")
    return table.reading(rows.reset_index(drop=True), *notes)
