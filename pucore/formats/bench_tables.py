"""Finding the tables in a file from the bench, where rounds lie in sheets or under one another."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from pucore.errors import InputError
from pucore.formats import workbook
from pucore.formats.cells import Cells
from pucore.formats.files import File, InMemory, Known, TextFile, check_size
from pucore.formats.known_formats import plain_name
from pucore.formats.layout import Layout, extent, find_separator
from pucore.formats.table import Table

#: A row with two of these is a row of headings.
_HEADINGS = {"role", "gene", "name", "outcome", "reason"}
#: A sheet with none of these words holds no outcomes, however large it is.
_TELLING = re.compile("(?i)outcome|result|reason|role|confirmed|refuted")
_UNDER_HEADINGS = Layout("\t", header=True, skip_rows=0)


def bench_tables(path: File, known: Known) -> tuple[list[tuple[str, Table]], list[str]]:
    """Return the tables that may hold outcomes, and notes on what was left out.

    Each table comes with the name of its sheet, if there is more than one sheet.
    """
    if not isinstance(path, Path) or not workbook.is_workbook(path):
        return [("", table) for table in _tables(TextFile(path), known)], []
    check_size(workbook.unzipped_size(path))
    texts, notes = workbook.read_sheets(path.read_bytes())
    tables = []
    for name, text in texts.items():
        try:
            own = _tables(_as_file(text), known) if text.strip() else ()
            tables += [(name if len(texts) > 1 else "", table) for table in own]
        except InputError as error:
            notes.append(f"Did not read the sheet {name}. {error}")
    return tables, notes


def _as_file(text: bytes) -> TextFile:
    return TextFile(InMemory("a sheet", text, is_frame=False))


def _tables(file: TextFile, known: Known) -> Iterator[Table]:
    """Yield the table under each row of headings, or else the whole sheet."""
    with file.open() as stream:
        text = stream.read()
    if not _TELLING.search(text):
        return
    is_tabbed = any(_are_headings(line.split("\t")) for line in file.head)
    rows = Cells.split(text, "\t" if is_tabbed else find_separator(file.head)).rows()
    starts = [at for at, row in enumerate(rows) if _are_headings(row)]
    if not starts:
        yield Table(file, Layout(header=True), known)
    for start, end in pairwise([*starts, len(rows)]):
        names, *body = rows[start:end]
        if any(("role", "candidate") in zip(names, row, strict=False) for row in body):
            # Notes with no heading beside the table would make its header seem too short.
            body = [row[: extent(names)] for row in body]
        if any(map(any, body)):
            part = io.StringIO()
            csv.writer(part, delimiter="\t", lineterminator="\n").writerows([names, *body])
            yield Table(_as_file(part.getvalue().encode()), _UNDER_HEADINGS, known)


def _are_headings(row: list[str]) -> bool:
    return len(_HEADINGS.intersection(map(plain_name, row))) >= 2
