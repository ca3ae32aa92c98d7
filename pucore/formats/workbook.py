"""The sheets of a workbook, as tab-separated text."""

import csv
import io
import os
import zipfile
import zlib
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pucore.errors import InputError, did_you_mean
from pucore.formats.stray_cells import ODS_CONTENT, check_no_stray_cell, without_strays
from pucore.wording import examples, left_out

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ZIP = b"PK\x03\x04"
#: How a workbook's file starts. The second is that of an old or an encrypted one.
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")


def is_workbook(path: Path) -> bool:
    """Return whether a file is named and starts like one. Many a published ".xls" is text."""
    if path.suffix.lower() not in SUFFIXES or not os.access(path, os.R_OK) or not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(4) in SIGNATURES


def unzipped_size(path: Path) -> int:
    """Return the size of all that a zip holds, or that of any other file."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(path) as archive:
        return sum(member.file_size for member in archive.infolist())
    return path.stat().st_size


def read_sheet(path: Path, name: str | None) -> tuple[bytes, tuple[str, ...]]:
    """The named sheet, or else the visible one with the most cells, and a note on the choice."""
    check_no_stray_cell(path, lambda sheet, shown: sheet == name if name else shown)
    merges = path.suffix.lower() != ".ods"
    try:
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            if name is not None and name not in book.sheet_names:
                offer = did_you_mean(name, book.sheet_names)
                raise InputError(f"There is no sheet {name!r}.{offer}")
            shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
            names = [name] if name else shown
            sheets = (book.get_sheet_by_name(n, load_merged_cells=merges) for n in names)
            sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    except CalamineError as error:
        raise InputError(f"The workbook cannot be read: {error}.") from error
    others = [other for other in shown if other != sheet.name]
    notes = (f"Read the sheet {sheet.name}, and not {examples(others)}.",) if others else ()
    return _text(sheet, merges), notes


def read_sheets(content: bytes) -> tuple[dict[str, bytes], list[str]]:
    """Return every sheet by its name, hidden ones too, and a note on any far-off cells.

    Those of an .xlsx are left out, and those of another workbook are refused.
    """
    try:
        content, strays = without_strays(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            merges = ODS_CONTENT.encode() not in content
            tables = (s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet)
            sheets = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in tables)
            texts = {sheet.name: _text(sheet, merges) for sheet in sheets}
    except (CalamineError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"The workbook cannot be read: {error}.") from error
    return texts, left_out(strays, "cell", "far outside the table")


def _text(sheet: CalamineSheet, merges: bool) -> bytes:
    text = io.StringIO()
    rows = (map(_cell_text, row) for row in _rows(sheet, merges))
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    return text.getvalue().encode()


def _rows(sheet: CalamineSheet, merges: bool) -> list[list[Any]]:
    """A name that is merged down over several rows stands in each of them."""
    rows = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, right) in sheet.merged_cell_ranges if merges else ():
        if left == right < len(rows[0] if rows else ()):
            for row in rows[top + 1 : bottom + 1]:
                row[left] = rows[top][left]
    return rows


def _cell_text(value: Any) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    if isinstance(value, date):
        # As the spreadsheet shows the gene name that it took for a date.
        return f"{value.day}-{value:%b}"
    return str(value)
