"""A list of genes, as people paste or save it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress, filterfalse

import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import MISSING, PADDING, Cells, is_number
from pucore.formats.cut import USUAL_CUT, Cut, Selection
from pucore.formats.decoys import is_decoy
from pucore.formats.files import (
    MAX_FEATURES,
    MAX_GENES,
    File,
    Known,
    Reading,
    TextFile,
    check_genes,
    naming_errors,
    reader,
)
from pucore.formats.groups import group_noun
from pucore.formats.identifiers import known_share
from pucore.formats.layout import (
    MAX_HEADING_ROWS,
    find_separator,
    is_comment,
    is_header_word,
    letters,
)
from pucore.formats.list_results import read_results
from pucore.formats.list_tables import (
    MOST_COLUMNS,
    NO_GENES,
    gene_blocks,
    headed_as_genes,
    listed_cells,
    wordy_columns,
)
from pucore.formats.scores import FEWEST_SCREENED
from pucore.wording import Change, Note, count, left_out

MAX_LIST_CHARACTERS = 1000 * MAX_GENES
_GENE_HEADING = r"(?i)genes?(?:[ _.]?(?:id|name|symbol)s?)?|symbol|orf"
_BETWEEN = re.compile(rf"[\s,;|/，；、{PADDING}]+")
_BULLET = re.compile(r"^\s*(?:[-*•–·]|\d+[.)]|\[\d+\]) +")
_AROUND = "\"'“”‘’`[]{}<>.:•"
_LIST_HEADING = re.compile(r"(?i)x|degs?|markers?|candidates?|up|down|top|all")
_MONTH = r"(?:feb(?:ruary)?|mar(?:ch?)?|apr(?:il)?|sept?|oct(?:ober)?|(?:sept|nov|dec)(?:ember)?)"
#: A name and a colon, or a name and a description, and then genes.
_NAMED_SET = re.compile(
    r"(?:(?P<label>[^\t:,;]+): |(?P<name>[^\t]+)\t(?P<about>[^\t]*)\t)(?P<genes>.+)"
)
#: A symbol that became a date with separators in it. Its parts would pass for Entrez ids.
_DATE = re.compile(
    rf"(?i)(?<![\w./-])(?:{_MONTH}\.? \d\d?(?:,? 20\d\d)?|\d\d?\.? {_MONTH}(?: 20\d\d)?"
    r"|\d\d?/\d\d?/(?:20)?\d\d(?: 0?0:00(?::00)?)?|20\d\d[-/]\d\d?[-/]\d\d?(?: 0?0:00(?::00)?)?)"
    r"(?![\w/-]|\.\d)"
)
#: Characters of no script stand in for a date's separators until the text has been split.
_HIDE, _SHOW = (
    str.maketrans(" ,/", "\ue000\ue001\ue002"),
    str.maketrans("\ue000\ue001\ue002", " ,/"),
)
_FRACTION = re.compile(r"(?<![\w.])\d+\.\d*[1-9]")
_NOT_CUT = (
    "Every row was taken, since no column was recognised as a p-value or a score. If the rows are "
    "not all hits, cut the table first (--p-column or --score-column)."
)
#: Among names, a smaller number counts something and is no Entrez id.
_LEAST_STRAY_ID = 100


@dataclass(frozen=True, eq=False)
class GeneList(Reading[list[str]]):
    #: How the rows were chosen, if the list was a table of test results.
    selection: Selection | None = None
    repeated: tuple[str, ...] = ()
    #: Of a whole table of test results, the id in every row.
    screened: tuple[str, ...] = ()


def parse_gene_list(text: str, known: Known | None = None, cut: Cut | None = USUAL_CUT) -> GeneList:
    """Ids separated in any way, in their order and without repeats. Of a table, those of its genes.

    Of a table of results only the rows that pass the `cut`, which may be none.
    """
    lines = [line for line in text.splitlines() if line.strip(PADDING + ",;")]
    if len(lines) > MAX_FEATURES and not any(map(group_noun, re.split("[\t,;]", lines[0]))):
        check_genes(len(set(lines)) - MAX_HEADING_ROWS, so_far=True)
    lines = _sets_as_table(lines, known) or lines
    if not (results := read_results(lines, known, cut or Cut(every_row=True))):
        check_not_cut(cut)
        listed = _plain_list(lines, known)
        measured = sum(bool(_FRACTION.search(line)) for line in lines[:100])
        told = [Change(_NOT_CUT)] if cut and measured >= FEWEST_SCREENED else []
        return replace(listed, notes=(*listed.notes, *told))
    selection = results.selection if cut else None
    if results.is_plain:
        # People's own tables are ragged in ways that only this reading allows for.
        listed = _plain_list(lines, known)
        told = [Change(selection.summary)] if selection and selection.remarks else []
        listed = replace(listed, notes=(*listed.notes, *told))
    else:
        listed = _listed(results.cells, known, list(results.notes))
    return replace(listed, selection=selection, screened=results.screened)


def check_not_cut(cut: Cut | None) -> None:
    """Refuse a cut for a plain list, which would ignore it."""
    if cut and cut.given:
        raise InputError(
            f"A cut was given ({', '.join(cut.given)}), but the list has no column of p-values or "
            "fold changes, nor of scores, grades or groups."
        )


def _sets_as_table(lines: list[str], known: Known | None) -> list[str]:
    """Return a row for each gene, if each line names a set and then lists it, as in a GMT file."""
    rows = []
    for line in lines:
        if not (found := _NAMED_SET.fullmatch(line)):
            return []
        name = (found["label"] or found["name"]).strip(PADDING + _AROUND)
        genes = _names(found["genes"], known)
        is_named = not (known and (known(name) or known(found["about"] or "")))
        # The numbers in a table's row are no set, though they are Entrez ids.
        symbols = [gene for gene in genes if not gene.isdecimal()]
        if not is_named or len(symbols) < 3 or known_share(genes, known) <= 0.5:
            return []
        rows += [f"{name}\t{gene}" for gene in genes]
    return ["group\tgene", *rows] if len(lines) > 1 else []


def _plain_list(lines: list[str], known: Known | None) -> GeneList:
    lines = [_DATE.sub(lambda date: date[0].translate(_HIDE), line) for line in lines]
    comments = [_is_comment(line) for line in lines]
    notes = Note.about(compress(lines, comments), "comment", "Skipped {}", 2)
    lines = [_BULLET.sub("", line) for line, skip in zip(lines, comments, strict=True) if not skip]
    start = _count_titles(lines, known)
    notes += Change.about(lines[:start], "line", "Skipped {} above the genes", 2)
    lines = _cells_of_table(lines[start:], known, notes)
    if _is_heading(lines, known):
        heading = lines[0].strip(PADDING)
        form = Note if is_header_word(heading) or heading == "x" or ":" in heading else Change
        notes.append(form(f"Took {heading!r} for a heading.", lines[:1]))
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
    decoys = is_decoy(pd.Series(cells, dtype="str"))
    notes = notes + left_out(compress(cells, decoys), "id", "of a decoy or contaminant")
    names = [name for cell in compress(cells, ~decoys) for name in _names(cell, known)]
    numbers = [name for name in names if re.fullmatch(r"\d+(?:\.0+)?", name)]
    if known and 2 * len(numbers) <= len(names):
        stray = [number for number in numbers if float(number) < _LEAST_STRAY_ID]
        notes += left_out(stray, "small number", "among the names")
        names = list(filterfalse(set(stray).__contains__, names))
    return list_of_ids(names, known, notes)


def list_of_ids(names: list[str], known: Known | None, notes: Sequence[str] = ()) -> GeneList:
    """Return the ids without repeats and missing values, such as nan, and with notes on both."""
    missing = {name for name in MISSING.intersection(names) if not (known and known(name))}
    ids = Counter(name for name in names if name not in missing)
    check_genes(len(ids))
    repeated = tuple(name for name, times in ids.items() if times > 1)
    told = left_out([name for name in names if name and name in missing], "missing value")
    told += Change.about(repeated, "id", "Listed more than once")
    return GeneList(
        list(ids), (f"Found {count(len(ids), 'id')}.", *notes, *told), repeated=repeated
    )


def _names(line: str, known: Known | None) -> list[str]:
    """Some names hold a separator, as yeast's ARG5,6 and MF(ALPHA)1 do."""
    line = _DATE.sub(lambda date: date[0].translate(_HIDE), re.sub(r"\bc\(", "", line))
    if known and " (" in line:
        # DepMap writes a gene's Entrez id after it, and others a count.
        line = re.sub(r"([\w-]+) \(\d+\)", lambda m: m[1] if known(m[1]) else m[0], line)
    names = []
    for word in re.split(rf"[\s;{PADDING}]+|,(?!\d\b)", line):
        whole = word.strip(_AROUND).translate(_SHOW)
        is_one = known(whole) if known else re.fullmatch(r"[A-Za-z]+\d,\d", whole)
        if is_one or whole in MISSING or _DATE.fullmatch(whole):
            names.append(whole)
            continue
        for part in _BETWEEN.split(word):
            paired = part.count("(") == part.count(")") and not part.startswith("(")
            name = part.strip(_AROUND if paired else _AROUND + "()")
            primed = known and known(f"{name}'") and f"{name}'" == part
            names.append(part if primed else name.translate(_SHOW))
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
    below = [name for line in lines[1:200] for name in _names(line, known)]
    is_usual = bool(is_header_word(first) or _LIST_HEADING.fullmatch(first))
    # Among symbols in capitals, "set" is a heading and "SET" a gene.
    is_unlike = (
        len(below) > 1
        and _case_of(first) not in {"A", *map(_case_of, below)}
        and bool(re.fullmatch(r"[^\W\d]+", first))
    )
    if known and any(map(known, words)):
        return is_usual and is_unlike
    if is_usual or (is_unlike and first not in MISSING and known_share(below, known) > 0.5):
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


def _case_of(name: str) -> str:
    """Return "A" for TP53, "Aa" for Trp53 and "aA" for recA."""
    return re.sub("[a-z]+", "a", re.sub("[A-Z]+", "A", re.sub("[^A-Za-z]", "", name)))


def _cells_of_table(lines: list[str], known: Known | None, notes: list[str]) -> list[str]:
    """Those that name genes, where others hold numbers, remarks or other names. Else `lines`."""
    if len(lines) < 2:
        return lines
    rows = Cells.split("\n".join(lines), find_separator(lines))
    if (width := rows.lengths.max()) > MOST_COLUMNS:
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
    if header and not blocks and all((is_number(c) | (c == "")).all() for _, c in body.items()):
        raise InputError(NO_GENES)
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
