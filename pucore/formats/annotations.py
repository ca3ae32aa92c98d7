"""Which genes have which terms: GAF, gene sets by line or by column, or a gene and a term a row."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import Cells
from pucore.formats.files import File, Known, Reading, TextFile, reader
from pucore.formats.identifiers import GENE_COLUMNS, NO_ID, gene_column, known_share, one_spelling
from pucore.formats.layout import AUTO, Layout, find_separator, is_comment, is_header_word
from pucore.formats.matrix import read_values
from pucore.formats.publishers.gene_ontology import NOT, gaf_rows, is_gaf
from pucore.formats.table import Table
from pucore.wording import count, examples, left_out

GO_ID = r"GO:\d{7}"
_TERM_COLUMNS = (
    "(go)?term(id|name)?|go(id)?|(gene)?set(name|id)?|gsname",
    "pathway(id|name)?|category|class|function|annotation|group|module|cluster|complex|label",
)
_EVIDENCE = (
    "EXP|I[DB]A|IPI|I[MG][PI]|IEP|H[TDMGE][PAI]|IBD|I[KR][RD]|IS[SOAM]|IGC|RCA|[TN]AS|IC|ND|IEA"
)
_BARE_NOT = r"(?i)not(?:\|\w+)?"


@reader
def read_annotations(
    path: File,
    known: Known | None = None,
    layout: Layout = AUTO,
    columns: tuple[str, str] | None = None,
) -> Reading[pd.DataFrame]:
    """`gene`, `term`, `aspect`, `evidence` and `negated`, with every evidence code kept.

    `columns` names the gene and the term column of a plain table.
    """
    read = _read(TextFile(path, layout.sheet), known, layout, columns)
    defaults = {"aspect": "", "evidence": "", "negated": False}
    rows = read.data.assign(**{name: d for name, d in defaults.items() if name not in read.data})
    rows = rows.loc[~rows["gene"].isin(NO_ID) & ~rows["term"].isin([*NO_ID, "NA"])]
    rows = rows[["gene", "term", *defaults]].drop_duplicates(ignore_index=True)
    if rows.empty:
        raise InputError("No row has both a gene and a term.")
    return Reading(rows, (*read.notes, *_summary(rows)), read.columns)


def _read(
    file: TextFile, known: Known | None, layout: Layout, columns: tuple[str, str] | None
) -> Reading[pd.DataFrame]:
    if file.head[0].lower().startswith("!gpa"):
        raise InputError("This is GPAD, which has no gene names. Give the GAF of the same release.")
    if columns is None and not file.is_frame and _is_gmt(file, known):
        return _read_gmt(file, known)
    table = Table(file, layout, known)
    if columns is None and is_gaf(table):
        return table.reading(gaf_rows(table, known))
    if columns is None and _has_sets_in_columns(table, known):
        return _read_sets_in_columns(table, layout)
    if columns is None and not table.find(*_TERM_COLUMNS) and _is_membership(table):
        return _read_membership(table)
    return table.reading(_from_columns(table, known, columns))


def _summary(rows: pd.DataFrame) -> list[str]:
    genes, terms = rows["gene"].nunique(), rows["term"].nunique()
    notes = [
        f"Found {count(len(rows), 'distinct annotation')} of {count(genes, 'gene')} to "
        f"{count(terms, 'term')}."
    ]
    for marked, meaning in (
        (rows["negated"], "Marked NOT, and so known negatives"),
        (rows["evidence"] == "ND", "Marked ND, which means unknown"),
        (rows["evidence"] == "IEA", "Electronic (IEA), and unused unless you switch them on"),
    ):
        if marked.any():
            notes.append(f"{meaning}: {marked.sum():,}.")
    return notes


def _from_columns(
    table: Table, known: Known | None, columns: tuple[str, str] | None
) -> pd.DataFrame:
    table.check_paired("Give GAF, GMT, or a gene and a term on each row.")
    if table.separator == " " and len(set(table.sample.lengths)) > 1 and not _go_columns(table):
        raise InputError(
            "Spaces stand both between the columns and inside names. Separate the columns with "
            "tabs or commas."
        )
    gene, term = columns or _gene_and_term(table, known)
    others = {c: table.peek(c) for c in table.columns[:30] if c not in (gene, term)}
    coded = (c for c, cells in others.items() if cells.str.fullmatch(_EVIDENCE).mean() > 0.5)
    negating = (c for c, cells in others.items() if cells.str.fullmatch(_BARE_NOT).any())
    evidence = table.find("(go(term)?)?evidence(code)?") or next(coded, None)
    qualifier = table.find("qualifiers?", "negated") or next(negating, None)
    more = [] if columns else _go_columns(table, least=0)
    more = [column for column in more if column not in (gene, term) and not table.has_header]
    cells = table.read([name for name in (gene, term, evidence, qualifier, *more) if name])
    for column in more:
        cells[term] += " " + cells[column]
    table.notes.append(f"Genes are in {gene!r} and terms in {term!r}.")
    blank = (cells[gene] == "") | (cells[term] == "")
    table.notes += left_out(blank.sum(), "row", "lacking a gene or a term")
    rows = pd.DataFrame({"gene": cells[gene], "term": one_spelling(cells[term])})
    if evidence:
        rows["evidence"] = cells[evidence].str.upper()
    if qualifier:
        rows["negated"] = cells[qualifier].str.contains(f"{NOT}|^(?:1|true)$")
    # eggNOG, InterPro and UniProt list all of a gene's GO terms in one cell.
    if rows["term"].str.contains(GO_ID, case=False).mean() > 0.3:
        found = rows["term"].str.findall(f"(?i){GO_ID}")
        rows = rows.assign(term=found.where(found.str.len() > 0, rows["term"])).explode("term")
        rows["term"] = rows["term"].astype("str").str.replace("^go:", "GO:", regex=True)
    if table.separator != " " and not known_share(rows["gene"], known) > 0.5:
        rows = rows.assign(gene=rows["gene"].str.split(r"\s*[,;]\s*", regex=True)).explode("gene")
    return rows.astype({"gene": "str"})


def _go_columns(table: Table, least: float = 0.3) -> list[str]:
    return [c for c in table.columns[:200] if table.peek(c).str.contains(GO_ID).mean() > least]


def _gene_and_term(table: Table, known: Known | None) -> tuple[str, str]:
    term = next(iter(_go_columns(table)), None) or table.find(*_TERM_COLUMNS)
    gene = gene_column(table, known, [name for name in table.columns if name != term])
    others = [name for name in table.columns if name != gene]
    if term is None and len(others) > 1 and set(others) <= set(table.numeric):
        raise InputError(f"The columns {examples(others)} hold numbers, not terms.")
    return gene, term or others[0]


def _is_gmt(file: TextFile, known: Known | None) -> bool:
    if ".gmt" in file.name.lower():
        return True
    rows = [row for row in _gmt_rows("".join(file.head[:50]), file) if len(row) > 2]
    if not rows or any(map(is_header_word, rows[0][2:3])) or max(map(len, rows)) < 4:
        return False
    names = [row[0] for row in rows]
    if len(set(names)) < len(names):
        return False
    if known:
        members = (gene for row in rows for gene in row[2:] if gene)
        is_network = known_share(names, known) > 0.5 and not _are_described(rows, known)
        return known_share(members, known) > 0.5 and not is_network
    return len({len(row) for row in rows}) > max(1, len(rows) / 4)


def _read_gmt(file: TextFile, known: Known | None) -> Reading[pd.DataFrame]:
    with file.open() as stream:
        rows = _gmt_rows(stream.read(), file)
    described = _are_described(rows, known)
    members, names = [row[1 + described :] for row in rows], [row[0] for row in rows]
    frame = pd.DataFrame({"gene": members, "term": names}).explode("gene").dropna().astype("str")
    # Enrichr gives each member a weight.
    frame["gene"] = frame["gene"].str.replace(r",\d\.\d+$", "", regex=True)
    fields = "name, description, genes" if described else "name, genes"
    return Reading(frame, (*file.notes, f"Each line is a gene set (GMT): {fields}."))


def _has_sets_in_columns(table: Table, known: Known | None) -> bool:
    """Whether every column lists genes, once each, under a name that is not a gene."""
    if ".gmx" in table.file.name.lower():
        return True
    if known is None or table.find(*GENE_COLUMNS):
        return False
    columns = [cells[cells != ""] for cells in map(table.peek, table.columns[:20])]
    of_genes = all(known_share(c, known) > 0.5 and c.nunique() > 0.9 * len(c) for c in columns)
    return len(columns) > 1 and of_genes


def _read_sets_in_columns(table: Table, layout: Layout) -> Reading[pd.DataFrame]:
    table = Table(table.file, replace(layout, header=True))
    described = ".gmx" in table.file.name.lower()
    cells = table.read(table.columns).iloc[int(described) :]
    pairs = pd.concat(pd.DataFrame({"gene": cells[name], "term": name}) for name in cells)
    return table.reading(pairs, "Each column is a gene set, with its name at the top.")


def _is_membership(table: Table) -> bool:
    """Whether a column of genes is followed by a column of ones and zeros for each set."""
    if not table.has_header or table.text != table.columns[:1] or not table.numeric:
        return False
    cells = table.sample.flat([table.position(column) for column in table.numeric])
    return bool(cells.isin(["", "0", "1", "0.0", "1.0"]).all())


def _read_membership(table: Table) -> Reading[pd.DataFrame]:
    matrix = read_values(table, table.columns[0], table.numeric)
    genes, sets = np.nonzero(matrix.to_numpy() > 0)
    pairs = pd.DataFrame({"gene": matrix.index[genes], "term": matrix.columns[sets]})
    return table.reading(pairs, "Each column is a gene set, with 1 for its members.")


def _are_described(rows: list[list[str]], known: Known | None) -> bool:
    """Whether the second cells are descriptions, as they should be, and not the first genes."""
    cells = (row[1] for row in rows if len(row) > 1 and row[1].lower() not in ("", "na"))
    return known_share(cells, known) <= 0.5


def _gmt_rows(text: str, file: TextFile) -> list[list[str]]:
    """Without comments, and without the empty cells that a spreadsheet pads lines with."""
    rows = Cells.split(text, "\t" if file.is_workbook else find_separator(file.head)).rows()
    return [
        row[:2] + list(filter(None, row[2:])) for row in rows if any(row) and not is_comment(row)
    ]
