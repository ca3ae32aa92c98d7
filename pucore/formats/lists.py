"""A list of genes, as people paste or save it."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress

import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import PADDING, Cells, is_number
from pucore.formats.cut import USUAL_CUT, Cut, Selection, select
from pucore.formats.files import (
    MAX_FEATURES,
    MAX_GENES,
    File,
    InMemory,
    Known,
    Reading,
    TextFile,
    check_genes,
    naming_errors,
    reader,
)
from pucore.formats.layout import (
    MAX_HEADING_ROWS,
    find_separator,
    is_comment,
    is_header_word,
    letters,
)
from pucore.formats.list_tables import gene_blocks, headed_as_genes, listed_cells, wordy_columns
from pucore.formats.statistics import change_columns, p_value_columns
from pucore.formats.table import Table
from pucore.wording import Change, Note, count

MAX_LIST_CHARACTERS = 1000 * MAX_GENES
_GENE_HEADING = r"(?i)genes?(?:[ _.]?(?:id|name|symbol)s?)?|symbol|orf"
_BETWEEN = re.compile(rf"[\s,;|/，；、{PADDING}]+")
_BULLET = re.compile(r"^\s*(?:[-*•–·]|\d+[.)]|\[\d+\]) +")
_AROUND = "\"'“”‘’`[]{}<>.:•"
#: More columns than this are genes on one line, and no table.
_MOST_COLUMNS = 2000


@dataclass(frozen=True, eq=False)
class GeneList(Reading[list[str]]):
    #: How the rows were chosen, if the list was a table of test results.
    selection: Selection | None = None
    repeated: tuple[str, ...] = ()
    #: Of a whole table of test results, the id in every row.
    screened: tuple[str, ...] = ()


def parse_gene_list(text: str, known: Known | None = None, cut: Cut | None = USUAL_CUT) -> GeneList:
    """Ids separated in any way, in their order and without repeats. Of a table, those of its genes.

    Of a table of test results only the rows that pass the `cut`, which may be none.
    """
    lines = [line for line in text.splitlines() if line.strip(PADDING + ",;")]
    if len(lines) > MAX_FEATURES:
        check_genes(len(set(lines)) - MAX_HEADING_ROWS)
    if cut and (results := _of_results(lines, known, cut)):
        return results
    if cut not in (None, USUAL_CUT):
        raise InputError("A cut was given, but the list has no column of p-values or fold changes.")
    comments = [_is_comment(line) for line in lines]
    notes = Note.about(compress(lines, comments), "comment", "Skipped {}", 2)
    lines = [_BULLET.sub("", line) for line, skip in zip(lines, comments, strict=True) if not skip]
    start = _count_titles(lines, known)
    notes += Change.about(lines[:start], "line", "Skipped {} above the genes", 2)
    lines = _cells_of_table(lines[start:], known, notes)
    if _is_heading(lines, known):
        notes.append(Note(f"Took {lines[0].strip(PADDING)!r} for a heading.", lines[:1]))
        lines = lines[1:]
    if not (listed := _listed(lines, known, notes)).data:
        raise InputError("The list has no gene ids.")
    return listed


@reader
def read_list_text(path: File) -> Reading[str]:
    """A file of any kind that may hold a list, as text."""
    file = TextFile(path, kind="gene list")
    with file.open() as stream:
        text = stream.read(MAX_LIST_CHARACTERS + 1)
    if len(text) > MAX_LIST_CHARACTERS:
        raise InputError(f"This is too long for a list; the limit is {MAX_GENES:,} genes.")
    return Reading(text, file.notes)


def read_gene_list(
    path: File | str, known: Known | None = None, cut: Cut | None = USUAL_CUT
) -> GeneList:
    text = read_list_text(path)
    with naming_errors(path):
        listed = parse_gene_list(text.data, known, cut)
    return replace(listed, notes=(*text.notes, *listed.notes))


def _is_comment(line: str) -> bool:
    """#N/A is a cell that a spreadsheet could not fill."""
    return is_comment(re.split(r"[\t,;]", line.lstrip(PADDING), maxsplit=1)[:1])


def _listed(cells: list[str], known: Known | None, notes: list[str]) -> GeneList:
    ids = Counter(name for cell in cells for name in _names(cell, known))
    check_genes(len(ids))
    repeated = tuple(name for name, times in ids.items() if times > 1)
    notes = [*notes, *Change.about(repeated, "id", "Listed more than once")]
    return GeneList(list(ids), (f"Found {count(len(ids), 'id')}.", *notes), repeated=repeated)


def _of_results(lines: list[str], known: Known | None, cut: Cut) -> GeneList | None:
    """None unless a heading speaks of p-values or fold changes."""
    top = [cell for line in lines[:MAX_HEADING_ROWS] for cell in re.split(r"[\t,;]", line[:20_000])]
    named = cut.p_column or cut.fc_column or p_value_columns(top) or change_columns(top)
    if not named or len(lines) < 2:
        return None
    try:
        table = Table(InMemory("the list", "\n".join(lines).encode(), is_frame=False), known=known)
    except InputError:
        return None
    if not (selection := select(table, cut)):
        return None
    tests = {*selection.p_columns, *selection.fc_columns}
    named_columns = [table.columns[at] for at in headed_as_genes(table.columns)]
    # Entrez ids are numbers.
    header = [c for c in table.columns if c in (*table.text, *named_columns, table.columns[0])]
    header = [column for column in header if column not in tests]
    body = table.read(header).set_axis(range(len(header)), axis="columns")
    blocks = gene_blocks(header, body, known) or ([[0]] if header else [])
    if not blocks:
        raise InputError("The table has no column of genes.")
    if not named_columns and not _has_gene(body[:200].stack().tolist(), known):
        # With nothing to tell them by, the other columns are remarks.
        blocks = blocks[:1]
    if len(blocks) > 1 and not selection.kept.all():
        raise InputError(
            "Several tables of results stand side by side, so one cut cannot serve them. Give one "
            "at a time."
        )
    cells, notes = listed_cells(header, body[selection.kept], blocks, known)
    dropped = body.loc[~selection.kept, blocks[0][0]]
    reading = table.reading(None, Change(selection.summary, dropped), *notes)
    screened = tuple(body[blocks[0][0]].tolist() if selection.is_whole else ())
    listed = _listed(cells, known, list(reading.notes))
    return replace(listed, selection=selection, screened=screened)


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


def _count_titles(lines: list[str], known: Known | None) -> int:
    """The lines above the one that heads a column of genes, if one does before any is named."""
    for at, line in enumerate(lines[:MAX_HEADING_ROWS]):
        if known and any(map(known, _names(line, known))):
            break
        cells = (cell.strip(PADDING + _AROUND) for cell in re.split("[\t,;]", line))
        if any(re.fullmatch(_GENE_HEADING, cell) for cell in cells):
            return at
    return 0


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


def _cells_of_table(lines: list[str], known: Known | None, notes: list[str]) -> list[str]:
    """Those that name genes, where others hold numbers, remarks or other names. Else `lines`."""
    if len(lines) < 2:
        return lines
    rows = Cells.split("\n".join(lines), find_separator(lines))
    if (width := rows.lengths.max()) > _MOST_COLUMNS:
        return lines
    cells = pd.DataFrame({at: rows.flat([at]) for at in range(width)})
    filled = (cells != "").sum(axis=1)
    if filled.median() < 2 and not wordy_columns(cells.iloc[:, 1:], known):
        return lines
    start = int((filled >= 2).argmax())
    if not start or not _is_header(cells[start:], known) or _has_gene(lines[:start], known):
        start = 0
    has_header = _is_header(cells[start:], known)
    header = cells.iloc[start].tolist() if has_header else []
    body = cells[start + has_header :].reset_index(drop=True)
    if header and not header[-1] and (body.iloc[:, -1] != "").all() and width > 1:
        # R writes no name over its row names.
        header = ["", *header[:-1]] if not headed_as_genes(header[:1]) else header
    blocks = gene_blocks(header, body, known)
    if not blocks or (not header and len(blocks) == width):
        return lines
    listed, told = listed_cells(header, body, blocks, known)
    notes += Change.about(lines[:start], "line", "Skipped {} above the genes", 2) + told
    return listed


def _has_gene(lines: list[str], known: Known | None) -> bool:
    return known is not None and any(known(name) for line in lines for name in _names(line, known))


def _is_header(cells: pd.DataFrame, known: Known | None) -> bool:
    """Whether the first row names the columns."""
    first, body = cells.iloc[0], cells.iloc[1:]
    if body.empty:
        return False
    if any(letters(first[at]) != letters(body[at].iloc[0]) for at in headed_as_genes(first)):
        return True
    if first.iloc[0] == "" and body.iloc[:, 0].str.isdecimal().all():
        return not _has_gene(first.tolist()[1:], known) or first.iloc[1] == "0"
    words = (first != "") & ~is_number(first)
    numbers = {at: column[column != ""] for at, column in body.items()}
    over_numbers = any(words[at] and len(c) and is_number(c).all() for at, c in numbers.items())
    return over_numbers and not _has_gene(first.tolist(), known)
