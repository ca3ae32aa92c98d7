"""Which genes have which terms: GAF, GMT, or a column of genes beside a column of terms."""

from pathlib import Path

import pandas as pd

from pucore.errors import InputError
from pucore.formats import gene_sets
from pucore.formats.gaf import NOT, gaf_rows, is_gaf
from pucore.formats.identifiers import NO_ID, gene_column, known_share, one_spelling
from pucore.formats.layout import AUTO, Layout
from pucore.formats.reading import Known, Reading, count, examples, reader
from pucore.formats.table import Table
from pucore.formats.text import TextFile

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
    path: Path,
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
    if columns is None and gene_sets.is_gmt(file, known):
        return gene_sets.read_gmt(file, known)
    table = Table(file, layout, known)
    if columns is None and is_gaf(table):
        return table.reading(gaf_rows(table, known))
    if columns is None and gene_sets.has_sets_in_columns(table, known):
        return gene_sets.read_sets_in_columns(table, layout)
    if columns is None and not table.find(*_TERM_COLUMNS) and gene_sets.is_membership(table):
        return gene_sets.read_membership(table)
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
    if len(table.columns) < 2:
        raise InputError(
            "There is only one column. Give GAF, GMT, or a gene and a term on each row."
        )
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
    qualifier = table.find("qualifiers?") or next(negating, None)
    more = [] if columns else _go_columns(table, least=0)
    more = [column for column in more if column not in (gene, term) and not table.has_header]
    cells = table.read([name for name in (gene, term, evidence, qualifier, *more) if name])
    for column in more:
        cells[term] += " " + cells[column]
    table.notes.append(f"Genes are in {gene!r} and terms in {term!r}.")
    rows = pd.DataFrame({"gene": cells[gene], "term": one_spelling(cells[term])})
    if evidence:
        rows["evidence"] = cells[evidence].str.upper()
    if qualifier:
        rows["negated"] = cells[qualifier].str.contains(NOT)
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
