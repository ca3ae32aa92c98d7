"""One sheet of a workbook, as tab-separated text.

calamine reserves memory for the whole rectangle around a sheet's cells, and ends the process if
there is none. So a far-off cell is first sought in the file itself. An old .xls sheet is too small
to do harm.
"""

import csv
import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import reduce
from pathlib import Path, PurePosixPath
from typing import IO, Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from pucore.errors import InputError, did_you_mean
from pucore.wording import examples

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_HARMLESS_CELLS, _MOST_CELLS = 2 * 10**6, 10**8
#: How many times larger than its used rows by its used columns a sheet may be.
_MOST_EMPTINESS = 10
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})[^>]*(?<!/)>""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_XLSB_ROW, _XLSB_VALUES = 0, range(2, 12)

#: The row and column of a filled cell, from 0.
Cell = tuple[int, int]


def read_sheet(path: Path, name: str | None) -> tuple[bytes, tuple[str, ...]]:
    """The named sheet, or else the visible one with the most cells, and a note on the choice."""
    _check_no_stray_cell(path, name)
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
    return text.getvalue().encode(), notes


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


def _check_no_stray_cell(path: Path, wanted: str | None) -> None:
    """In the `wanted` sheet of an .xlsx, or else its visible ones. In every sheet of the others."""
    # Of a workbook that is old, damaged or locked, calamine knows more.
    unclear = suppress(zipfile.BadZipFile, ElementTree.ParseError, KeyError)
    with unclear, zipfile.ZipFile(path) as archive:
        for sheet, cells in _sheets(archive, wanted):
            _check(sheet, cells)


def _check(sheet: str, cells: Iterable[Cell]) -> None:
    column_in: dict[int, int] = {}
    row_in: dict[int, int] = {}
    for row, column in cells:
        column_in[row], row_in[column] = column, row
    bottom, right = max(column_in, default=0), max(row_in, default=0)
    area = (bottom + 1) * (right + 1)
    if area > max(_HARMLESS_CELLS, _MOST_EMPTINESS * len(column_in) * len(row_in)):
        is_below = bottom / len(column_in) > right / len(row_in)
        stray = (bottom, column_in[bottom]) if is_below else (row_in[right], right)
        from xlsxwriter.utility import xl_rowcol_to_cell

        raise InputError(
            f"The cell {xl_rowcol_to_cell(*stray)} of {sheet} lies far outside the table. Delete "
            "it, or move it next to the rest."
        )
    if area > _MOST_CELLS:
        raise InputError(f"There are over {_MOST_CELLS:,} cells in {sheet}. Save it as CSV or TSV.")


def _sheets(archive: zipfile.ZipFile, wanted: str | None) -> Iterator[tuple[str, Iterable[Cell]]]:
    names = archive.namelist()
    if "xl/workbook.xml" in names:
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        files = {link.get("Id"): PurePosixPath("/xl", link.get("Target", "")) for link in links}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(
            ".//{*}sheet"
        ):
            about = {key.rpartition("}")[2]: value for key, value in sheet.items()}
            if about["name"] == wanted if wanted else about.get("state", "visible") == "visible":
                with archive.open(str(files[about["id"]])[1:]) as stream:
                    yield f"the sheet {about['name']}", _xlsx_cells(stream)
    elif "content.xml" in names:
        with archive.open("content.xml") as stream:
            yield from _ods_sheets(stream)
    for name in names:
        if re.fullmatch(r"xl/worksheets/sheet\d+\.bin", name):
            with archive.open(name) as stream:
                yield PurePosixPath(name).stem, _xlsb_cells(stream)


def _xlsx_cells(stream: IO[bytes]) -> Iterator[Cell]:
    """One cell of each row and of each column, which is all that `_check` keeps."""
    rest = b""
    while block := stream.read(2**20):
        text = rest + block
        found, rest = _XLSX_CELL.findall(text), text[-1000:]
        by_row = {row: letters for letters, row in found}
        for letters, row in [*dict(found).items(), *zip(by_row.values(), by_row, strict=True)]:
            column = reduce(lambda number, letter: 26 * number + letter % 32, letters, 0)
            yield int(row) - 1, column - 1


def _ods_sheets(stream: IO[bytes]) -> Iterator[tuple[str, list[Cell]]]:
    """Of equal rows or cells, which are stored once with their number, only the last is given."""
    cells: list[Cell] = []
    rows = 0
    for _, element in ElementTree.iterparse(stream):
        if element.tag == f"{_ODS}table-row":
            rows += int(element.get(f"{_ODS}number-rows-repeated", 1))
            columns = 0
            for cell in element:
                columns += int(cell.get(f"{_ODS}number-columns-repeated", 1))
                if any(key.endswith("value-type") for key in cell.attrib):
                    cells.append((rows - 1, columns - 1))
            element.clear()
        elif element.tag == f"{_ODS}table":
            yield f"the sheet {element.get(f'{_ODS}name')}", cells
            cells, rows = [], 0


def _xlsb_cells(stream: IO[bytes]) -> Iterator[Cell]:
    """A record is its type, its size and its content, which starts with its row or column."""
    row = 0
    while stream.peek(1):  # type: ignore[attr-defined]
        kind = _xlsb_number(stream)
        place = int.from_bytes(stream.read(_xlsb_number(stream))[:4], "little")
        if kind == _XLSB_ROW:
            row = place
        elif kind in _XLSB_VALUES:
            yield row, place


def _xlsb_number(stream: IO[bytes]) -> int:
    """Seven bits a byte, lowest first. The eighth says that more follow."""
    number = 0
    for shift in (0, 7, 14, 21):
        byte = int.from_bytes(stream.read(1), "little")
        number |= (byte & 127) << shift
        if byte < 128:
            break
    return number
