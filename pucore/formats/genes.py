"""Tables that name and describe genes."""

import re
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import MISSING
from pucore.formats.files import File, Known, Reading, TextFile, reader
from pucore.formats.identifiers import GENE_COLUMNS, NO_ID, SPOT, UNNAMED
from pucore.formats.layout import AUTO, Layout, letters
from pucore.formats.metadata import varied_columns
from pucore.formats.publishers.genome_features import annotated_genes, sgd_features
from pucore.formats.table import Table
from pucore.wording import Change, Note, count, examples, left_out

_CODING = (
    r"(?i)(?:dubious |mitochondrial )?orf|cds|gene|mrna|coding|protein|protein.coding(?:.gene)?"
    "|gene with protein product"
)
#: The segments of antibodies and T-cell receptors are translated, whatever a database calls them.
_SEGMENTS = (
    r"(?i)(?:IG|TR)_[CDJV]_gene|[CDJV]_(?:region|(?:gene_)?segment)"
    "|(?:immunoglobulin|T.cell receptor) gene"
)
_SEGMENT_NAMES = r"(?i)(?:IG[HKL]|TR[ABDG])[VDJCAGEM][-\w/()]*"
_NAME_COLUMNS = (
    "(gene|hgnc|mgi|official|approved)?symbols?",
    "(standard|gene|externalgene|common|preferred|display|geneshort|feature)name",
    "name",
    "gene",
)
_ALIAS_COLUMNS = re.compile(
    r"(gene)?alias(es|symbols?)?|(gene)?synonyms?|prev(ious)?symbols?|othernames?|dbxrefs?"
    r"|probes?(id)?|(ensembl|entrez|ncbi|uniprot|sgd|hgnc|refseq)(gene)?(ids?|accession)?"
    r"|gene(stable)?ids?|(old)?locustag|(protein|transcript)(stable)?id(version)?|tx(id|name)"
    r"|systematic(name|id)?|y?orf(name|id)?|bnumber"
)
_TYPE_COLUMNS = (
    "(gene|feature)?biotype|typeofgene|locusgroup",
    "(feature|gene|locus)?type|feature",
)
#: Cross-references to what many genes share.
_FAMILIES = r"\|(?:GO|SO|EC|COG|KEGG|PFAM|RFAM|UniRef):[^|]*"
_NO_NAME = sorted(MISSING - {"NA", "Nan", "nan", "Na", "na", "Nd", "nd", "Inf", "inf"})

#: The column for each of gene, name, description and type; and the columns of aliases.
Roles = tuple[dict[str, str | None], list[str]]


@reader
def read_genes(
    path: File, layout: Layout = AUTO, id_column: str | None = None, name_column: str | None = None
) -> Reading[pd.DataFrame]:
    """`gene`, `name`, `aliases` joined by "|", `description`; with types, `type` and `coding`."""
    table = annotated_genes(TextFile(path, layout.sheet, "genes"), layout)
    if not isinstance(table, Table):
        return gene_table(table)
    chosen = id_column or name_column
    if table.format and not chosen:
        table.format.check("genes")
    if table.is_a("sgd") and not chosen:
        rows = sgd_features(table)
    elif table.is_a("geo-platform") and not chosen:
        rows = _genes_of_probes(table)
    else:
        gene = id_column or table.role("gene") or _id_column(table)
        found, aliases = _roles(table, gene, table.columns)
        rows = _in_columns(table, gene, (found | {"name": name_column or found["name"]}, aliases))
        rows = _entries_by_gene(rows) if table.is_a("uniprot") else rows
    return gene_table(table.reading(rows))


def gene_table(reading: Reading[pd.DataFrame]) -> Reading[pd.DataFrame]:
    """From rows with `gene`, `name`, `aliases`, `description` and `type`, each gene once."""
    rows = reading.data
    named = ~rows["gene"].isin(NO_ID)
    if not named.any():
        raise InputError("No row has a gene id.")
    notes = left_out((~named).sum(), "row", "of no gene")
    rows = _tidied(rows[named])
    again = rows["gene"][rows["gene"].duplicated()].unique()
    notes += Note.about(again, "gene", "Joined the several rows of {}")
    typed = rows["coding"].any()
    genes = _each_gene_once(rows.assign(coding=rows["coding"] | (rows["type"] == "")))
    columns = ["gene", "name", "aliases", "description", *(["type", "coding"] if typed else [])]
    found = f"{count(len(genes), 'feature')}, {genes['coding'].sum():,} protein-coding"
    notes.append(f"Found {found if typed else count(len(genes), 'gene')}.")
    return replace(reading, data=genes[columns], notes=(*reading.notes, *notes))


def described_rows(
    table: Table, id_column: str, known: Known | None, without: Collection[str] = ()
) -> pd.DataFrame | None:
    """What the other columns of a table of numbers say of each row's gene. None if nothing.

    A row whose own id is not known goes by its symbol, if that gives a gene with no other row.
    """
    taken = set(without)
    found, aliases = _roles(table, id_column, [c for c in table.columns if c not in taken])
    if not (found["name"] or found["type"] or aliases):
        return None
    rows = _tidied(_in_columns(table, id_column, (found, aliases)))
    if known:
        genes = [known(text) for text in rows["gene"].tolist()]
        claimed = {gene for some in genes for gene in some}
        renamed = {}
        for at, name in enumerate(rows["name"].tolist()):
            one = known(name) if name and len(genes[at]) != 1 else ()
            if len(one) == 1 and (one[0] in genes[at] or one[0] not in claimed):
                renamed[at] = name
                claimed.add(one[0])
        old = rows["gene"].iloc[list(renamed)]
        table.notes += Change.about(old, "id", "Went by the symbol for {} of no single gene")
        rows.loc[old.index, "aliases"] += "|" + old
        rows.loc[old.index, "gene"] = list(renamed.values())
    return rows


def _tidied(rows: pd.DataFrame) -> pd.DataFrame:
    # R writes NA for no name, and no gene table has two genes called that.
    nameless = [*_NO_NAME, *["NA"] * (rows["gene"][rows["name"] == "NA"].nunique() > 1)]
    segments = rows["type"].str.fullmatch(_SEGMENTS)
    # NCBI's and HGNC's coarse types have no word for them.
    segments |= (rows["type"] == "other") & rows["name"].str.fullmatch(_SEGMENT_NAMES)
    return rows.assign(
        name=rows["name"].mask(rows["name"].isin(nameless), ""),
        description=rows["description"].mask(rows["description"].isin(MISSING), ""),
        coding=rows["type"].str.fullmatch(_CODING) | segments,
    )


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


def _in_columns(table: Table, gene: str, columns: Roles) -> pd.DataFrame:
    roles, aliases = {"gene": gene} | columns[0], columns[1]
    cells = table.read([*filter(None, roles.values()), *aliases])
    rows = pd.DataFrame({role: cells[column] if column else "" for role, column in roles.items()})
    rows["aliases"] = ""
    for column in aliases:
        listed = cells[column].str.replace(r"\s*(?:[,;]|///)\s*", "|", regex=True)
        if letters(column) == "hgncid":
            # Bare, they would pass for Entrez ids.
            listed = listed.str.replace(r"^(\d+)$", r"HGNC:\1", regex=True)
        spaced = not listed.str.contains("|", regex=False).any() or column in table.roles("names")
        rows["aliases"] += "|" + (listed.str.replace(" ", "|") if spaced else listed)
    # NCBI writes cross-references as Ensembl:ENSG00000136997.
    rows["aliases"] = rows["aliases"].str.replace(r"\|(?:Ensembl|SGD|EcoGene):", "|", regex=True)
    rows["aliases"] = rows["aliases"].str.replace(_FAMILIES, "", regex=True)
    if roles["name"] in table.roles("names"):
        rows["name"] = rows["name"].str.replace(r"[ ;].*", "", regex=True)
    # HGNC has genes that Ensembl lacks.
    lacking = rows["gene"].isin([*_NO_NAME, "NA"] if (rows["gene"] == "NA").sum() > 1 else _NO_NAME)
    other = (rows["name"] + rows["aliases"])[lacking].str.split("|")
    rows.loc[lacking, "gene"] = [
        next((n for n in names if n not in MISSING), "") for names in other
    ]
    used = [f"{role} from {column!r}" for role, column in roles.items() if column]
    used += [f"aliases from {examples(map(repr, aliases), 20)}"] if aliases else []
    table.notes.append(f"Took {', '.join(used)}.")
    return rows


def _genes_of_probes(table: Table) -> pd.DataFrame:
    """Each symbol is a gene, and its probes are aliases. A probe of several genes is ambiguous."""
    probe, symbol = table.roles("probe")[0], table.roles("gene")[0]
    title = table.role("description")
    cells = table.read(
        [probe, *table.roles("gene"), *filter(None, [title]), *table.roles("aliases")]
    )
    probes = cells[probe].str.replace(r"^(\d+)$", rf"{SPOT}\1", regex=True)
    names = cells[table.roles("gene")]
    symbols = names.mask(names.isin([*_NO_NAME, "---"])).bfill(axis="columns")[symbol].fillna("")
    table.notes.append(f"Genes are in {symbol!r}, and their probes in {probe!r} are aliases.")
    table.notes += left_out(cells[probe][symbols == ""], "probe", "of no gene")
    own = ~symbols.str.contains("///", regex=False)
    for column in table.roles("aliases"):
        probes += "|" + cells[column].where(own, "")
    description = cells[title].where(own, "") if title else ""
    rows = pd.DataFrame({"gene": symbols, "aliases": probes, "description": description})
    rows = rows.assign(name="", type="", gene=symbols.str.split(r"\s*///\s*", regex=True))
    rows = rows[symbols != ""].sort_values("description", key=lambda d: d == "", kind="stable")
    return rows.explode("gene", ignore_index=True).astype("str")


def _entries_by_gene(rows: pd.DataFrame) -> pd.DataFrame:
    """UniProt has several entries for many a gene. One that adds no name joins the first."""
    first: dict[str, tuple[str, set[str]]] = {}
    genes = []
    for entry, name, aliases in rows[["gene", "name", "aliases"]].to_numpy():
        # The last alias is the entry's own name.
        names = set(aliases.split("|")[:-1])
        gene, its_names = first.setdefault(name, (entry, names))
        genes.append(gene if name and names <= its_names else entry)
    return rows.assign(gene=genes, aliases=rows["aliases"] + "|" + rows["gene"])


def _id_column(table: Table) -> str:
    """The most specific kind of id that nearly every row has."""

    def is_filled(column: str) -> bool:
        return bool(table.peek(column).isin(NO_ID).mean() < 0.2)

    first = next(filter(is_filled, varied_columns(table)), table.columns[0])
    # A table of transcripts may open with those of one gene.
    named = next((c for c in map(table.find, GENE_COLUMNS) if c and is_filled(c)), None) or first
    # An unrecognised first column beside the symbols is the id that they name.
    is_symbol = named == table.find(*_NAME_COLUMNS[:3])
    return first if is_symbol and table.peek(first).is_unique else named


def _roles(table: Table, gene: str, among: Collection[str]) -> Roles:
    others = [column for column in among if column != gene]
    return (_roles_by_name if table.has_header else _roles_by_content)(table, others)


def _roles_by_name(table: Table, others: list[str]) -> Roles:
    def fitting(role: str, *patterns: str) -> list[str]:
        return [c for c in (*table.roles(role), *map(table.find, patterns)) if c and c in others]

    listing = table.roles("names")
    names = fitting("name", *_NAME_COLUMNS)
    name = next((c for c in names if c in listing or not _is_wordy(table, c)), None)
    described = ("(gene)?description", "product|annotation|function", "(approved|gene)?name")
    roles = {
        "name": name,
        "description": next((c for c in fitting("description", *described) if c != name), None),
        "type": next(iter(fitting("type", *_TYPE_COLUMNS)), None),
    }
    aliases = [column for column in others if _ALIAS_COLUMNS.fullmatch(letters(column))]
    aliases += [UNNAMED] * (UNNAMED in others and UNNAMED in table.text)
    return roles, list(dict.fromkeys([*aliases, *fitting("names"), *fitting("aliases")]))


def _roles_by_content(table: Table, others: list[str]) -> Roles:
    kind = next((c for c in others if table.peek(c).str.fullmatch(_CODING).mean() > 0.2), None)
    wordy = [column for column in others if column != kind and _is_wordy(table, column)]
    short = [c for c in others if c != kind and c not in wordy and c not in table.numeric]
    roles = {"name": next(iter(short), None), "description": next(iter(wordy), None), "type": kind}
    return roles, short[1:2]


def _is_wordy(table: Table, column: str) -> bool:
    return table.peek(column).str.contains(r"\w \w").mean() > 0.3
