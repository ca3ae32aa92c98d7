"""One sheet of a workbook, as tab-separated text."""

import csv
import io
from datetime import date
from pathlib import Path
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from pucore.errors import InputError, did_you_mean
from pucore.formats.reading import Reading, examples
from pucore.formats.stray_cells import check_no_stray_cell

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def read_sheet(path: Path, name: str | None) -> Reading[str]:
    """The named sheet, or else the visible one with the most cells."""
    check_no_stray_cell(path, name)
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
    text = io.StringIO()
    rows = (map(_cell_text, row) for row in _rows(sheet, merges))
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows(rows)
    others = [other for other in shown if other != sheet.name]
    notes = (f"Read the sheet {sheet.name}, and not {examples(others)}.",) if others else ()
    return Reading(text.getvalue(), notes)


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
