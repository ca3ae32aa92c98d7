"""The sheets of a workbook, as tab-separated text.

calamine reserves memory for the whole rectangle around a sheet's cells, and ends the process if
there is none. So a far-off cell is first sought in the file itself. An old .xls sheet is too small
to do harm.
"""

import csv
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import reduce
from pathlib import Path, PurePosixPath
from typing import IO, Any
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from pucore.errors import InputError, did_you_mean
from pucore.wording import examples, left_out

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
ZIP = b"PK\x03\x04"
#: How a workbook's file starts. The second is that of an old or an encrypted one.
SIGNATURES = (ZIP, b"\xd0\xcf\x11\xe0")
_HARMLESS_CELLS, _MOST_CELLS = 2 * 10**6, 10**8
#: How many times larger than its used rows by its used columns a sheet may be.
_MOST_EMPTINESS = 10
#: So many far-off cells are taken for slips of the hand.
_MOST_STRAYS = 20
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})[^>]*(?<!/)>""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_CONTENT = "content.xml"
_XLSB_ROW, _XLSB_VALUES = 0, range(2, 12)

#: The row and column of a filled cell, from 0.
Cell = tuple[int, int]
#: Says from a sheet's name, and from whether it is visible, if it is to be read.
Wanted = Callable[[str, bool], bool]


class _StrayCellError(InputError):
    """It knows the cell, and the file within the workbook that holds it."""

    def __init__(self, cell: str, sheet: str, member: str) -> None:
        super().__init__(
            f"The cell {cell} of {sheet} lies far outside the table. Delete it, or move it next to "
            "the rest."
        )
        self.cell, self.sheet, self.member = cell, sheet, member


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
    _check_no_stray_cell(path, lambda sheet, shown: sheet == name if name else shown)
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
        content, strays = _without_strays(content)
        with CalamineWorkbook.from_filelike(io.BytesIO(content)) as book:
            merges = _ODS_CONTENT.encode() not in content
            tables = (s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet)
            sheets = (book.get_sheet_by_name(name, load_merged_cells=merges) for name in tables)
            texts = {sheet.name: _text(sheet, merges) for sheet in sheets}
    except (CalamineError, zlib.error, zipfile.BadZipFile) as error:
        raise InputError(f"The workbook cannot be read: {error}.") from error
    return texts, left_out(strays, "cell", "far outside the table")


def _without_strays(content: bytes) -> tuple[bytes, list[str]]:
    strays: list[str] = []
    while True:
        try:
            _check_no_stray_cell(io.BytesIO(content), lambda *_: True)
        except _StrayCellError as stray:
            if not stray.member or len(strays) == _MOST_STRAYS:
                raise
            strays.append(f"{stray.cell} of {stray.sheet}")
            content = _without_cell(content, stray.member, stray.cell)
        else:
            return content, strays


def _without_cell(content: bytes, member: str, cell: str) -> bytes:
    element = rf"""(?si)<((?:\w+:)?c)\s[^>]*?\br=["']{cell}["'][^>]*>.*?</\1>""".encode()
    copy = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as old, zipfile.ZipFile(copy, "w") as new:
        for name in old.namelist():
            part = old.read(name)
            new.writestr(name, re.sub(element, b"", part, count=1) if name == member else part)
    return copy.getvalue()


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


def _check_no_stray_cell(file: Path | IO[bytes], wanted: Wanted) -> None:
    """Check the `wanted` sheets of an .xlsx, and every sheet of another workbook."""
    # Of a workbook that is old, damaged or locked, calamine knows more.
    unclear = suppress(zipfile.BadZipFile, ElementTree.ParseError, KeyError)
    with unclear, zipfile.ZipFile(file) as archive:
        for sheet, cells, member in _sheets(archive, wanted):
            _check(sheet, cells, member)


def _check(sheet: str, cells: Iterable[Cell], member: str) -> None:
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

        raise _StrayCellError(xl_rowcol_to_cell(*stray), sheet, member)
    if area > _MOST_CELLS:
        raise InputError(f"There are over {_MOST_CELLS:,} cells in {sheet}. Save it as CSV or TSV.")


def _sheets(archive: zipfile.ZipFile, wanted: Wanted) -> Iterator[tuple[str, Iterable[Cell], str]]:
    """Yield each sheet's title and cells, and in an .xlsx the file that holds them."""
    names = archive.namelist()
    if "xl/workbook.xml" in names:
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
        files = {link.get("Id"): PurePosixPath("/xl", link.get("Target", "")) for link in links}
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(
            ".//{*}sheet"
        ):
            about = {key.rpartition("}")[2]: value for key, value in sheet.items()}
            if wanted(about["name"], about.get("state", "visible") == "visible"):
                with archive.open(member := str(files[about["id"]])[1:]) as stream:
                    yield f"the sheet {about['name']}", _xlsx_cells(stream), member
    elif _ODS_CONTENT in names:
        with archive.open(_ODS_CONTENT) as stream:
            yield from ((sheet, cells, "") for sheet, cells in _ods_sheets(stream))
    for name in names:
        if re.fullmatch(r"xl/worksheets/sheet\d+\.bin", name):
            with archive.open(name) as stream:
                yield PurePosixPath(name).stem, _xlsb_cells(stream), ""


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
