"""Lists that a question comes with: of genes, of terms, and of each gene's fold."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import PADDING, Cells, is_missing, is_number
from pucore.formats.files import (
    COMMENT_MARKS,
    MAX_GENES,
    File,
    Known,
    Reading,
    TextFile,
    check_genes,
    reader,
)
from pucore.formats.identifiers import GENE_COLUMNS, gene_column, known_share
from pucore.formats.layout import (
    AUTO,
    MAX_HEADING_ROWS,
    Layout,
    find_separator,
    is_header_word,
    letters,
)
from pucore.formats.table import Table
from pucore.wording import count, examples

MAX_LIST_CHARACTERS = 1000 * MAX_GENES
_GENE_HEADING = r"(?i)genes?(?:[ _.]?(?:id|name|symbol)s?)?|symbol|orf"
_BETWEEN = re.compile(rf"[\s,;|/，；、{PADDING}]+")
_BULLET = re.compile(r"^\s*(?:[-*•–·]|\d+[.)]|\[\d+\])\s+")
_AROUND = "\"'“”‘’`[]{}<>.:•"
_GO_ID = r"[Gg][Oo][:_]\d{7}"


def parse_gene_list(text: str, known: Known | None = None) -> Reading[list[str]]:
    """Ids separated in any way, in their order and without repeats. Of a table, the gene column."""
    lines = [line for line in text.splitlines() if line.strip(PADDING + ",;")]
    lines = [line for line in lines if not line.lstrip(PADDING).startswith(COMMENT_MARKS)]
    check_genes(len(set(lines)) - MAX_HEADING_ROWS)
    notes: list[str] = []
    lines = _without_titles([_BULLET.sub("", line) for line in lines], known)
    lines = _gene_column(lines, known, notes)
    if _is_heading(lines, known):
        notes.append(f"Took {lines[0].strip(PADDING)!r} for a heading.")
        lines = lines[1:]
    ids: dict[str, None] = {}
    repeated = []
    for line in lines:
        for name in _names(line, known):
            if name in ids:
                repeated.append(name)
            ids[name] = None
        check_genes(len(ids))
    if not ids:
        raise InputError("The list has no gene ids.")
    if repeated:
        notes.append(f"Listed more than once: {examples(repeated)}.")
    return Reading(list(ids), (f"Found {count(len(ids), 'id')}.", *notes))


@reader
def read_gene_list(path: File, known: Known | None = None) -> Reading[list[str]]:
    file = TextFile(path)
    with file.open() as stream:
        text = stream.read(MAX_LIST_CHARACTERS + 1)
    if len(text) > MAX_LIST_CHARACTERS:
        raise InputError(f"This is too long for a list; the limit is {MAX_GENES:,} genes.")
    reading = parse_gene_list(text, known)
    return replace(reading, notes=(*file.notes, *reading.notes))


def _names(line: str, known: Known | None) -> list[str]:
    """Some names hold a separator, as yeast's ARG5,6 and MF(ALPHA)1 do."""
    names = []
    for word in re.split(rf"[\s;{PADDING}]+|,(?!\d\b)", re.sub(r"\bc\(", "", line)):
        whole = word.strip(_AROUND)
        if known(whole) if known else re.fullmatch(r"[A-Za-z]+\d,\d", whole):
            names.append(whole)
            continue
        for part in _BETWEEN.split(word):
            paired = part.count("(") == part.count(")") and not part.startswith("(")
            name = part.strip(_AROUND if paired else _AROUND + "()")
            primed = known and known(f"{name}'") and f"{name}'" == part
            names.append(part if primed else name)
    return [n for n in names if any(map(str.isalnum, n)) and n not in ("and", "or", "Total")]


def _without_titles(lines: list[str], known: Known | None) -> list[str]:
    """From the line that heads a column of genes, if one does before any gene is named."""
    for at, line in enumerate(lines[:MAX_HEADING_ROWS]):
        if known and any(map(known, _names(line, known))):
            break
        cells = (cell.strip(PADDING + _AROUND) for cell in re.split("[\t,;]", line))
        if any(re.fullmatch(_GENE_HEADING, cell) for cell in cells):
            return lines[at:]
    return lines


def _is_heading(lines: list[str], known: Known | None) -> bool:
    if not lines:
        return False
    first = lines[0].strip(PADDING + _AROUND + ",;")
    words = _names(first, known)
    if known and any(map(known, words)):
        return False
    if is_header_word(first) or first == "x":
        # SET1 and END3 are genes.
        return " " in first or not any(map(str.isdigit, first))
    return lines[0].rstrip(PADDING).endswith(":") or (
        bool(known)
        and len(lines) > 1
        and len(words) > 1
        and all(len(_names(line, known)) == 1 for line in lines[1:10])
        and " " in first
        and "," not in first
    )


def _gene_column(lines: list[str], known: Known | None, notes: list[str]) -> list[str]:
    """One column, where the others hold numbers, remarks or other names for the same genes."""
    if len(lines) < 2:
        return lines
    rows = Cells.split("\n".join(lines), find_separator(lines))
    cells = pd.DataFrame({at: rows.flat([at]) for at in range(min(rows.lengths.max(), 50))})
    filled = (cells != "").sum(axis=1)
    if filled.median() < 2:
        return lines
    cells = cells.iloc[int((filled >= 2).argmax()) :]
    body = {at: column[1:][column[1:] != ""] for at, column in cells.items()}
    body = {at: column for at, column in body.items() if len(column)}
    headings = [
        at
        for pattern in GENE_COLUMNS
        for at, column in body.items()
        if re.fullmatch(pattern, letters(cells[at].iloc[0]))
        and letters(cells[at].iloc[0]) != letters(column.iloc[0])
    ]
    wordy = [
        at
        for at, c in body.items()
        if is_number(c).mean() > 0.5 or c.str.contains(" ").mean() > 0.5
    ]
    shares = {at: known_share(column[:200], known) for at, column in body.items()}
    if any(shares.values()):
        genes = [at for at in body if shares[at] >= max(shares.values()) / 2]
        genes = [at for at in genes if at not in wordy] or genes
    else:
        genes = [at for at in body if at not in wordy]
    # Several genes on each line, with nothing to show that the columns differ in kind.
    unknown_beside = [
        at for at in body if at not in genes and (shares[at] > 0 or len(body[at]) < 3)
    ]
    if not headings and (not genes or set(body) <= {*genes, *unknown_beside} - set(wordy)):
        return lines
    chosen = next((at for at in headings if at in genes), (genes or headings)[0])
    notes.append(f"Took the genes from column {chosen + 1} of the table.")
    first = cells.iloc[0]
    over_numbers = any(is_number(body[at]).all() and not is_number(first[[at]])[0] for at in body)
    header = headings or (over_numbers and not (known and known(first[chosen])))
    return cells[chosen].iloc[int(bool(header)) :].tolist()


@reader
def read_terms(path: File, layout: Layout = AUTO) -> Reading[list[str]]:
    """Every GO id in the file; without any, the names in its column of terms."""
    file = TextFile(path, layout.sheet)
    lines = [line.strip(PADDING) for line in file.head if not line.startswith("#")]
    with_ids = sum(bool(re.search(_GO_ID, line)) for line in lines)
    tabular = file.is_workbook or any("\t" in line for line in lines) or ".csv" in path.name.lower()
    if not tabular and any(re.fullmatch(rf"(?:{_GO_ID}\W*){{2,}}", line) for line in lines):
        with file.open() as stream:
            terms = pd.Series(re.findall(_GO_ID, stream.read()))
    else:
        # Names of terms hold commas and spaces.
        table = Table(file, layout if tabular or with_ids else replace(layout, separator="\t"))
        coded = (c for c in table.columns if table.peek(c).str.fullmatch(_GO_ID).mean() > 0.5)
        column = next(coded, None)
        if column is None and not tabular:
            table = Table(file, replace(layout, separator="\t"))
        column = column or table.find("(go)?term(id)?|go(id)?|id|(gene)?set") or table.columns[0]
        terms = table.read([column])[column]
    terms = terms[terms != ""].str.replace(r"(?i)^go[:_](\d{7})\b.*", r"GO:\1", regex=True)
    listed = terms.drop_duplicates().tolist()
    return Reading(listed, (*file.notes, f"Found {count(len(listed), 'term')}."))


@reader
def read_folds(
    path: File, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`gene` and its `fold`. Folds with names are numbered from 0 in the order of the names."""
    table = Table(path, layout, known)
    table.check_paired("Give a gene and its fold on each row.")
    fold = table.find("(cv|test)?folds?|split")
    gene = gene_column(table, known, [column for column in table.columns if column != fold])
    fold = fold or next(column for column in table.columns if column != gene)
    rows = table.read([gene, fold]).set_axis(["gene", "fold"], axis=1)
    rows = rows[(rows["gene"] != "") & ~is_missing(rows["fold"])]
    numbers = rows["fold"].str.replace(r"[.,]0+$", "", regex=True)
    whole = numbers.str.fullmatch(r"\+?\d{1,9}").all()
    rows["fold"] = numbers.astype(np.int64) if whole else pd.factorize(numbers, sort=True)[0]
    rows = rows.drop_duplicates()
    if len(twice := rows["gene"][rows["gene"].duplicated()]):
        raise InputError(f"A gene can be in only one fold, unlike {examples(twice)}.")
    folds = rows["fold"].nunique()
    if folds < 2:
        raise InputError("At least two folds are needed.")
    note = f"Found {count(len(rows), 'gene')} in {folds:,} folds."
    return table.reading(rows.reset_index(drop=True), note)
