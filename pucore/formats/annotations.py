"""Which genes have which terms: GAF, gene sets by line or by column, or a gene and a term a row."""

import re
from dataclasses import replace
from itertools import compress, zip_longest

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.absence import absence_columns, are_flags, without_absent
from pucore.formats.accessions import genes_sharing
from pucore.formats.cells import MISSING, Cells, is_missing
from pucore.formats.denials import denying_columns
from pucore.formats.files import File, Known, Reading, TextFile, reader
from pucore.formats.groups import group_noun
from pucore.formats.identifiers import (
    GENE_COLUMNS,
    NO_ID,
    first_name,
    gene_column,
    genes_in_cell,
    known_share,
    one_spelling,
)
from pucore.formats.layout import AUTO, Layout, find_separator, is_comment, is_header_word
from pucore.formats.list_results import hits_of_every_group
from pucore.formats.matrix import read_values
from pucore.formats.publishers.gene_ontology import gaf_rows
from pucore.formats.table import Table
from pucore.wording import Change, Note, count, examples, left_out

GO_ID = r"GO:\d{7}"
_TERM_COLUMNS = (
    "(go)?term(id|name)?|go(id)?|(gene)?set(name|id)?|gsname",
    "pathway(id|name)?|category|class|function|annotation|group|module|cluster|complex|label",
)
_EVIDENCE = (
    "EXP|I[DB]A|IPI|I[MG][PI]|IEP|H[TDMGE][PAI]|IBD|I[KR][RD]|IS[SOAM]|IGC|RCA|[TN]AS|IC|ND|IEA"
)
#: An id such as ko04140, HP:0001250 or the enzyme 2.7.11.1, which no name's commas leave over.
_TERM_ID = re.compile(r"[A-Za-z][\w:.-]*\d{3,}[\w.]*|(?:EC:)?\d(?:\.[\dn-]+){3}")
#: The terms of ontologies have seven digits, and genes' ids such as HGNC:103 have fewer.
_ONTOLOGY_ID = r"(?!MGI|RGD)[A-Za-z]{2,6}:\d{7}"
_BETWEEN_TERMS = re.compile(r"\s*(?:[;|]|///)\s*(?![^()]*\))")
#: These columns may hold GO ids that are not the gene's own.
_NOT_ITS_TERMS = re.compile("with|from|parent|ancestor|child|definition|extension|obsolete|replac")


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
    read = _read(TextFile(path, layout.sheet, "annotations"), known, layout, columns)
    defaults = {"aspect": "", "evidence": "", "negated": False}
    rows = read.data.assign(**{name: d for name, d in defaults.items() if name not in read.data})
    if is_predicted := bool(read.format and read.format.predicted):
        rows["evidence"] = "IEA"
    no_gene, no_term = rows["gene"].isin(NO_ID), rows["term"].isin([*NO_ID, "NA"])
    notes = left_out(rows["gene"][no_term & ~no_gene], "row", "with no term")
    notes += left_out(rows["term"][no_gene], "row", "with no gene")
    stated = rows.loc[~no_gene & ~no_term, ["gene", "term", *defaults]]
    if stated.empty:
        is_scan = read.format is not None and read.format.key == "interproscan"
        advice = " Run it again with --goterms." * is_scan
        raise InputError(f"No row has both a gene and a term.{advice}")
    rows = stated.drop_duplicates(ignore_index=True)
    if repeats := len(stated) - len(rows):
        notes.append(Change(f"Merged {count(repeats, 'repeated annotation')}."))
    return replace(read, data=rows, notes=(*read.notes, *notes, *_summary(rows, is_predicted)))


def _read(
    file: TextFile, known: Known | None, layout: Layout, columns: tuple[str, str] | None
) -> Reading[pd.DataFrame]:
    if columns is None and file.format and file.format.key == "gmt":
        return _read_gmt(file, known)
    # Sets of genes make a ragged table or none, but a format's signature comes before a guess.
    like_gmt = columns is None and not file.is_frame and not file.format and _is_gmt(file, known)
    try:
        table = Table(file, layout, known)
    except InputError:
        if not like_gmt:
            raise
        return _read_gmt(file, known)
    if like_gmt and not table.format:
        return _read_gmt(file, known)
    if columns is None and table.format:
        table.format.check("annotations")
    if columns is None and table.is_a("gaf"):
        return table.reading(gaf_rows(table, known))
    if columns is None and _has_sets_in_columns(table, known):
        return _read_sets_in_columns(table, layout)
    if columns is None and not table.find(*_TERM_COLUMNS) and _is_membership(table):
        return _read_membership(table)
    return table.reading(_from_columns(table, known, columns))


def _summary(rows: pd.DataFrame, is_predicted: bool) -> list[str]:
    genes, terms = rows["gene"].nunique(), rows["term"].nunique()
    notes = [
        f"Found {count(len(rows), 'distinct annotation')} of {count(genes, 'gene')} to "
        f"{count(terms, 'term')}."
    ]
    for marked, meaning in (
        (rows["negated"], "Marked NOT or as absent, and so known negatives"),
        (rows["evidence"] == "ND", "Marked ND, which means unknown"),
        ((rows["evidence"] == "IEA") & (not is_predicted), "Electronic (IEA)"),
    ):
        if marked.any():
            notes.append(f"{meaning}: {marked.sum():,}.")
    return notes


def _from_columns(
    table: Table, known: Known | None, columns: tuple[str, str] | None
) -> pd.DataFrame:
    table.check_paired("Give GAF, GMT, or a gene and a term on each row.")
    coded = [] if columns else _go_columns(table)
    if table.separator == " " and len(set(table.sample.lengths)) > 1 and not coded:
        raise InputError(
            "Spaces stand both between the columns and inside names. Separate the columns with "
            "tabs or commas."
        )
    genes, terms = (
        ([columns[0]], [columns[1]]) if columns else _genes_and_terms(table, known, coded)
    )
    others = {c: table.peek(c) for c in table.columns[:30] if c not in (*genes, *terms)}
    others = {} if table.format else others
    with_codes = (c for c, cells in others.items() if cells.str.fullmatch(_EVIDENCE).mean() > 0.5)
    evidence = table.find("(go(term)?)?evidence(code)?") or next(with_codes, None)
    denying = denying_columns(table, list(others))
    if table.is_a("interproscan"):
        # Its rows are as long as they need be, so the first thousand may all lack the column.
        cells = table.read(table.fields)
        genes, terms = ["gene"], ["term"]
    else:
        cells = table.read([*genes, *terms, *denying, *filter(None, [evidence])])
        table.notes.append(
            f"Genes are in {' or '.join(map(repr, genes))} and terms in "
            f"{examples(map(repr, terms), 20)}."
        )
    if table.is_a("pannzer"):
        cells[terms[0]] = "GO:" + cells[terms[0]].str.removeprefix("GO:").str.zfill(7)
    rows = pd.DataFrame({"gene": _genes(table, cells[genes], known), "term": _terms(cells[terms])})
    if evidence:
        rows["evidence"] = cells[evidence].str.upper()
    denials = (cells[column].str.contains(pattern) for column, pattern in denying.items())
    rows["negated"] = np.any([np.zeros(len(rows), bool), *denials], axis=0)
    if group_noun(terms[0]) not in (None, "module"):
        rows = hits_of_every_group(table, rows, genes[0], terms[0])
    if not table.format:
        # A pair that was tested and not found is only unlabeled, and no known negative.
        telling = absence_columns(table, [*genes, *terms, *denying])
        rows = without_absent(table, rows, telling, "annotation")
    return rows.explode("term").explode("gene").fillna("").astype({"gene": "str", "term": "str"})


def _terms(cells: pd.DataFrame) -> pd.Series:
    """eggNOG, InterPro and UniProt list all of a gene's GO terms in one cell, or in three."""
    first, *others = (column for _, column in cells.items())
    joined = first.str.cat(others, sep=" ") if others else first
    found = joined.str.upper().str.findall(GO_ID)
    # A cell of cross-references without a GO id names no term.
    named = first.mask(first.isin(MISSING) | first.str.startswith("SO:"), "")
    return found.where(found.str.len() > 0, "" if others else _listed_terms(named))


def _listed_terms(cells: pd.Series) -> pd.Series:
    """Split the cells that list several terms. Names have commas too, so those part only ids, or
    names that each fill a cell of their own somewhere."""
    distinct = {cell: _BETWEEN_TERMS.split(cell) for cell in cells.unique().tolist()}
    alone = {part for parts in distinct.values() for part in parts}

    def split(part: str) -> list[str]:
        for pieces in (re.split(r"\s*,\s*", part), part.split()):
            is_list = all(map(_TERM_ID.fullmatch, filter(None, pieces)))
            if len(pieces) > 1 and (is_list or ("," in part and alone.issuperset(pieces))):
                return pieces
        return [part]

    listed = {c: [t for part in parts for t in split(part) if t] for c, parts in distinct.items()}
    terms = pd.Series(list(listed.values()), list(listed), object).explode().fillna("")
    by_cell = one_spelling(terms.astype("str")).groupby(level=0).agg(list)
    return cells.astype(object).map(by_cell)


def _genes(table: Table, cells: pd.DataFrame, known: Known | None) -> pd.Series:
    """For each row, the genes that it lists, from the first column that gives any."""

    def listed(row: tuple[str, ...]) -> list[str]:
        if shared := [cell for cell in row if genes_sharing(cell, known)]:
            return shared[:1]
        if table.is_a("uniprot") and not (known and len(known(row[0])) == 1):
            # Genes with one protein share an entry. Each gene's names stand before a semicolon.
            each = zip_longest(*(cell.split(";") for cell in row[1:]), fillvalue="")
            firsts = [first_name(" ".join(names).split(), known) for names in each]
            return [name or row[0] for name in firsts or [""]]
        found = [genes for cell in row if (genes := genes_in_cell(cell, known))]
        exact = (genes for genes in found if known and any(len(known(g)) == 1 for g in genes))
        return next(exact, found[0] if found else [])

    groups = cells.groupby(list(cells), sort=False).ngroup().to_numpy()
    distinct = cells.drop_duplicates().itertuples(index=False, name=None)
    return pd.Series(list(map(listed, distinct))).take(groups).set_axis(cells.index)


def _go_columns(table: Table) -> list[str]:
    """Those whose filled cells mostly hold GO ids, however few rows of the file fill them."""
    columns = [c for c in table.columns[:200] if not _NOT_ITS_TERMS.search(c.lower())]
    coded, filled = np.zeros((2, len(columns)))
    for block in table.blocks():
        for at, column in enumerate(columns):
            cells = block.column(table.position(column))
            coded[at] += cells.str.contains(f"(?i){GO_ID}").sum()
            filled[at] += (~is_missing(cells)).sum()
    # Without a header, a row may go on with any number of terms.
    return list(compress(columns, coded > (0.3 * filled if table.has_header else 0)))


def _genes_and_terms(
    table: Table, known: Known | None, coded: list[str]
) -> tuple[list[str], list[str]]:
    constant = [] if table.format else _constant_columns(table)
    headed = [column for pattern in _TERM_COLUMNS for column in table.find_all(pattern)]
    # Beside a term, a label of ones and zeros says whether the gene has it.
    flags = [c for c in table.find_all("label|class|annotation") if are_flags(table.peek(c))]
    headed = [column for column in headed if column not in flags] or headed
    varying = [column for column in headed if column not in constant]
    of_ids = (c for c in table.text[:30] if table.peek(c).str.fullmatch(_ONTOLOGY_ID).mean() > 0.9)
    terms = table.roles("term") or coded or [*varying, *of_ids][:1]
    if not terms and table.is_a("uniprot"):
        raise InputError("It has no GO column. Export it again with 'Gene Ontology IDs'.")
    if not (genes := table.roles("gene") + table.roles("names")):
        others = [name for name in table.columns if name not in (terms or headed[:1])]
        if not others:
            raise InputError("Every column holds terms, and none holds genes.")
        named = [column for column in map(table.find, GENE_COLUMNS[:3]) if column in others]
        # A bait or an aspect may be spelled like a gene, and so match in every row.
        others = [name for name in others if name not in constant or name in named] or others
        genes = list(dict.fromkeys([gene_column(table, known, others), *named]))
    if terms:
        return genes, terms
    others = [name for name in table.columns if name not in genes] or genes[1:]
    if len(others) > 1 and set(others) <= set(table.numeric) and not headed:
        raise InputError(f"The columns {examples(others)} hold numbers, not terms.")
    denying = denying_columns(table, others)
    others = [name for name in others if name not in denying] or others
    grouping = [name for name in others if name not in constant and _groups_rows(table, name)]
    # A file may hold one set, but "category" in all rows is more likely the sets' database.
    one_set = [name for name in headed if name != table.find("category|class|label")]
    term = [*one_set, *grouping, *headed, *sorted(others, key=constant.__contains__)][0]
    return [name for name in genes if name != term], [term]


def _constant_columns(table: Table) -> list[str]:
    """Return the columns with one value in all rows. A sorted file's first rows cannot tell."""
    first = {column: table.peek(column) for column in table.columns[:30]}
    same = {c: cells.iloc[0] for c, cells in first.items() if len(cells) > 1 == cells.nunique()}
    for block in table.blocks() if same and len(table.columns) > 2 else ():
        same = {c: one for c, one in same.items() if (block.column(table.position(c)) == one).all()}
    return list(same) if len(table.columns) > 2 else []


def _groups_rows(table: Table, column: str) -> bool:
    """Return whether a column repeats a few names, as terms do, and not evidence codes."""
    cells = table.peek(column)
    repeats = column in table.text and 2 * cells.nunique() <= len(cells)
    return repeats and cells.str.fullmatch(_EVIDENCE).mean() <= 0.5


def _is_gmt(file: TextFile, known: Known | None) -> bool:
    rows = [row for row in _gmt_rows("".join(file.head[:50]), file)[0] if len(row) > 2]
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
        rows, comments = _gmt_rows(stream.read(), file)
    described = _are_described(rows, known)
    members, names = [row[1 + described :] for row in rows], [row[0] for row in rows]
    frame = pd.DataFrame({"gene": members, "term": names}).explode("gene").fillna("").astype("str")
    # Enrichr gives each member a weight.
    frame["gene"] = frame["gene"].str.replace(r",\d\.\d+$", "", regex=True)
    fields = "name, description, genes" if described else "name, genes"
    notes = (*file.notes, f"Each line is a gene set (GMT): {fields}.")
    notes += tuple(Note.about(comments, "comment", "Skipped {}", 2))
    return Reading(frame, notes, format=file.format)


def _has_sets_in_columns(table: Table, known: Known | None) -> bool:
    """Whether every column lists genes, once each, under a name that is not a gene."""
    if table.format:
        return table.is_a("gmx")
    if known is None or table.find(*GENE_COLUMNS):
        return False
    columns = [cells[cells != ""] for cells in map(table.peek, table.columns[:20])]
    of_genes = all(known_share(c, known) > 0.5 and c.nunique() > 0.9 * len(c) for c in columns)
    return len(columns) > 1 and of_genes


def _read_sets_in_columns(table: Table, layout: Layout) -> Reading[pd.DataFrame]:
    table = Table(table.file, replace(layout, header=True))
    described = table.is_a("gmx")
    cells = table.read(table.columns).iloc[int(described) :]
    pairs = pd.concat(pd.DataFrame({"gene": cells[name], "term": name}) for name in cells)
    pairs = pairs[pairs["gene"] != ""]
    empty = left_out(cells.columns.difference(pairs["term"]), "set", "with no genes")
    return table.reading(pairs, "Each column is a gene set, with its name at the top.", *empty)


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
    notes = left_out(matrix.columns.difference(pairs["term"]), "set", "with no genes")
    notes += Note.about(matrix.index.difference(pairs["gene"]), "gene", "No set has {}")
    return table.reading(pairs, "Each column is a gene set, with 1 for its members.", *notes)


def _are_described(rows: list[list[str]], known: Known | None) -> bool:
    """Whether the second cells are descriptions, as they should be, and not the first genes."""
    cells = (row[1] for row in rows if len(row) > 1 and row[1].lower() not in ("", "na"))
    return known_share(cells, known) <= 0.5


def _gmt_rows(text: str, file: TextFile) -> tuple[list[list[str]], list[str]]:
    """The sets, without the empty cells that a spreadsheet pads lines with, and the comments."""
    rows = Cells.split(text, "\t" if file.is_workbook else find_separator(file.head)).rows()
    rows = [row[:2] + list(filter(None, row[2:])) for row in rows if any(row)]
    return [row for row in rows if not is_comment(row)], [row[0] for row in rows if is_comment(row)]
