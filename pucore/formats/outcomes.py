"""A shortlist that has come back from the bench, with its outcome column filled in.

Every sheet of a workbook is read, and every round that was pasted under another with its headings.
"""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import pandas as pd

from pucore.errors import InputError
from pucore.formats import workbook
from pucore.formats.cells import Cells
from pucore.formats.files import File, InMemory, Known, Reading, TextFile, check_size, reader
from pucore.formats.identifiers import gene_column
from pucore.formats.known_formats import plain_name
from pucore.formats.layout import Layout, extent, find_separator
from pucore.formats.overwriting import CHECKSUM
from pucore.formats.table import Table
from pucore.wording import examples, left_out

CANDIDATE, POSITIVE_CONTROL, NEGATIVE_CONTROL = "candidate", "positive control", "negative control"
_ROLES = (CANDIDATE, POSITIVE_CONTROL, NEGATIVE_CONTROL)
#: A row with two of these is a row of headings.
_HEADINGS = {"role", "gene", "name", "outcome", "reason"}
#: The columns that pucore fills, by their plain names.
_FILLED = {
    *("role", "gene", "name", "reason", "rank", "probability", "lead", "closeparalogues"),
    *("operon", "description", "term", "regulator", "list", CHECKSUM),
}
_CONFIRMED = "confirmed|yes|y|true|positive|pos|hit|1|1[.,]0|[✓✔]"
_REFUTED = "refuted|notconfirmed|no|n|false|negative|neg|nohit|0|0[.,]0|[✗✘]"
_OPEN = r"|\?+|#?n/?a|nan|n\.?d|unclear|inconclusive|untested|nottested|pending"
_MINUS = "[-−–—]"


@reader
def read_outcomes(path: File, known: Known) -> Reading[list[pd.DataFrame]]:
    """Return a table for each round that has an outcome, with a row for each of its genes.

    `confirmed` is true, false or missing. `gene`, `role`, `reason`, `question` and `list` are
    text, and empty where the sheet has no such column.
    """
    sheets, notes = _sheets(path)
    tables = [(name, table) for name, file in sheets.items() for table in _tables(file, known)]
    has_shortlist = any(_is_shortlist(table) for _, table in tables)
    rounds, has_column = [], False
    for name, table in tables:
        try:
            outcome = _outcome_column(table, notes)
            if outcome and has_shortlist and _is_other_data(table, outcome):
                notes.append(f"Did not read the sheet {name}, which has no column named outcome.")
            elif outcome:
                has_column = True
                rounds.append(_rows(table, outcome, known, notes))
        except InputError as error:
            raise InputError(f"Sheet {name}: " * (len(sheets) > 1) + str(error)) from error
    if not has_column:
        raise InputError(
            "There is no column named outcome. Write confirmed or refuted in one beside each gene."
        )
    if not (rounds := [rows for rows in rounds if rows["confirmed"].notna().any()]):
        raise InputError("The outcome column is empty. Write confirmed or refuted beside a gene.")
    return Reading(rounds, tuple(dict.fromkeys(notes)))


def _sheets(path: File) -> tuple[dict[str, TextFile], list[str]]:
    """Return the sheets that are not empty, by name. A text file is one sheet."""
    if not isinstance(path, Path) or not workbook.is_workbook(path):
        return {"": TextFile(path)}, []
    check_size(workbook.unzipped_size(path))
    texts, notes = workbook.read_sheets(path.read_bytes())
    filled = {name: text for name, text in texts.items() if text.strip()}
    return {name: _as_file(text) for name, text in filled.items()}, notes


def _as_file(text: bytes) -> TextFile:
    return TextFile(InMemory("a sheet", text, is_frame=False))


def _tables(file: TextFile, known: Known) -> Iterator[Table]:
    """Yield the table under each row of headings, or else the whole sheet."""
    with file.open() as stream:
        text = stream.read()
    if not re.search("(?i)outcome|result|reason|role", text):
        return
    headings = [line for line in file.head if _are_headings(re.split("[\t,; ]", line))]
    tabbed = [line for line in headings if "\t" in line]
    rows = Cells.split(text, "\t" if tabbed else find_separator(file.head)).rows()
    starts = [at for at, row in enumerate(rows) if _are_headings(row)]
    if not starts and sum(map(any, rows)) > 1:
        yield Table(file, Layout(header=True), known)
    for start, end in pairwise([*starts, len(rows)]):
        names, *body = rows[start:end]
        if _roles_stand_under_their_heading(names, body):
            # Notes with no heading beside the table would make its header seem too short.
            body = [row[: extent(names)] for row in body]
        if any(map(any, body)):
            csv.writer(part := io.StringIO(), delimiter="\t", lineterminator="\n").writerows(
                [names, *body]
            )
            yield Table(_as_file(part.getvalue().encode()), Layout("\t", True, skip_rows=0), known)


def _are_headings(row: list[str]) -> bool:
    return len(_HEADINGS.intersection(map(plain_name, row))) >= 2


def _roles_stand_under_their_heading(names: list[str], body: list[list[str]]) -> bool:
    return any(("role", CANDIDATE) in zip(names, row, strict=False) for row in body)


def _role_column(table: Table) -> str | None:
    holding = (name for name in table.text if table.peek(name).isin(_ROLES).mean() > 0.5)
    return table.find("role") or next(holding, None)


def _is_shortlist(table: Table) -> bool:
    role = _role_column(table)
    return bool(table.find(CHECKSUM) or (role and table.peek(role).str.lower().isin(_ROLES).any()))


def _is_other_data(table: Table, outcome: str) -> bool:
    """Return whether a sheet beside a shortlist, with a column of results, holds measurements."""
    is_named = "outcome" in plain_name(outcome)
    is_plain = _words(table.peek(outcome)).isin(["confirmed", "refuted"]).any()
    return not (is_named or is_plain or _is_shortlist(table))


def _words(cells: pd.Series) -> pd.Series:
    return cells.str.lower().str.replace("^'|\\s|\ufe0f|[.!]$", "", regex=True)


def _holds_outcomes(table: Table, column: str) -> bool:
    words = _words(table.peek(column))
    words = words[~words.str.fullmatch(_OPEN)]
    return bool(words.str.fullmatch(rf"{_CONFIRMED}|{_REFUTED}|{_MINUS}|\+").sum() > len(words) / 2)


def _outcome_column(table: Table, notes: list[str]) -> str | None:
    """Return the column of outcomes. In a shortlist it may have been given any name."""
    own = [name for name in table.columns if plain_name(name) not in _FILLED]
    holding = [name for name in own if _holds_outcomes(table, name)]
    numbered = [n for n in holding if re.fullmatch(r"outcomes?(round|r)?\d*", plain_name(n))]
    usual = table.find("outcomes?", "results?")
    if usual and len(numbered) < 2 and (table.peek(usual) != "").any():
        return usual
    named = [name for name in holding if re.search("outcome|result", plain_name(name))]
    if named or usual or not _is_shortlist(table):
        found = numbered or named
    else:
        # The outcome column was saved between these two.
        left, right = table.find("name", "gene"), table.find("reason")
        places = range(table.position(left), table.position(right)) if left and right else ()
        between = [name for name in own if table.position(name) in places]
        found = [name for name in between if name in holding] or between[-1:] or holding
        if not found:
            raise InputError("There is no column named outcome. Give that name to your results.")
    if len(found) > 1:
        raise InputError(
            f"More than one column may hold the outcomes: {examples(found)}. Name one of them "
            "outcome, and no other. Another round goes in a sheet of its own."
        )
    if found and (table.peek(found[0]) != "").any():
        notes.append(f"Took the outcomes from the column {found[0]}.")
    elif unread := [name for name in holding if usual or found]:
        raise InputError(
            f"The outcome column is empty. If {examples(unread)} holds your results, name it "
            "outcome."
        )
    return found[0] if found else usual


def _rows(table: Table, outcome: str, known: Known, notes: list[str]) -> pd.DataFrame:
    more = {"role": _role_column(table), "question": table.find("term|regulator")}
    is_shortlist = _is_shortlist(table)
    more |= {name: table.find(name) if is_shortlist else None for name in ("reason", "list")}
    others = [column for column in table.columns if column not in (outcome, *more.values())]
    if not others:
        raise InputError("There is no column of genes beside the outcomes.")
    gene = table.find("gene") or gene_column(table, known, others)
    name = table.find("name") or gene
    cells = table.read(list(dict.fromkeys([gene, name, outcome, *filter(None, more.values())])))
    # A row that was added by hand may have only a name.
    genes = cells[gene].mask(cells[gene] == "", cells[name])
    rows = pd.DataFrame({"gene": genes} | {k: cells[c] if c else "" for k, c in more.items()})
    rows["role"] = rows["role"].str.lower().str.strip(". ")
    written, words = cells[outcome], _words(cells[outcome])

    # A remark or a sum under the table belongs to no gene.
    is_outcome = words.str.fullmatch(rf"{_CONFIRMED}|{_REFUTED}|{_MINUS}|\+")
    stray = ~rows["role"].isin(_ROLES) & ~genes.map(lambda text: bool(known(text))).astype(bool)
    stray &= ~is_outcome | ((genes == "") & is_shortlist)
    notes += left_out(written[stray & (written != "")], "cell", "beside no gene")
    rows, words = rows[~stray], words[~stray]
    if ((rows["gene"] == "") & is_outcome[~stray]).any():
        raise InputError("A row has an outcome but no gene.")

    confirmed, refuted = words.str.fullmatch(_CONFIRMED), words.str.fullmatch(_REFUTED)
    # Among words, a dash may as well mean that the gene was not tested.
    if (words == "+").any() or not (confirmed | refuted).any():
        confirmed, refuted = confirmed | (words == "+"), refuted | words.str.fullmatch(_MINUS)
    for at in words.index[~confirmed & ~refuted & ~words.str.fullmatch(_OPEN)]:
        raise InputError(
            f"The outcome of {genes[at] or 'a row'} is {written[at]!r}. Write confirmed or "
            "refuted, or leave it empty."
        )
    return rows.assign(confirmed=confirmed.astype("boolean").where(confirmed | refuted))
