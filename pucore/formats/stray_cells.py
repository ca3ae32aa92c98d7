"""Finding a cell that lies far outside a workbook's table.

calamine reserves memory for the whole rectangle around a sheet's cells, and ends the process if
there is none. So a far-off cell is first sought in the file itself. An old .xls sheet is too small
to do harm.
"""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import reduce
from pathlib import Path, PurePosixPath
from typing import IO
from xml.etree import ElementTree

from pucore.errors import InputError

_HARMLESS_CELLS, _MOST_CELLS = 2 * 10**6, 10**8
#: How many times larger than its used rows by its used columns a sheet may be.
_MOST_EMPTINESS = 10
#: So many far-off cells are taken for slips of the hand.
_MOST_STRAYS = 20
_XLSX_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})[^>]*(?<!/)>""")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
ODS_CONTENT = "content.xml"
_XLSB_ROW, _XLSB_VALUES = 0, range(2, 12)

#: The row and column of a filled cell, from 0.
Cell = tuple[int, int]
#: Says from a sheet's name, and from whether it is visible, if it is to be read.
Wanted = Callable[[str, bool], bool]


class _StrayCellError(InputError):
    """A refusal that knows the cell, and in an .xlsx the file that holds its sheet."""

    def __init__(self, cell: str, sheet: str, member: str) -> None:
        super().__init__(
            f"The cell {cell} of {sheet} lies far outside the table. Delete it, or move it next to "
            "the rest."
        )
        self.cell, self.sheet, self.member = cell, sheet, member


def without_strays(content: bytes) -> tuple[bytes, list[str]]:
    """Return an .xlsx without its far-off cells, and their addresses."""
    strays: list[str] = []
    while True:
        try:
            check_no_stray_cell(io.BytesIO(content), lambda *_: True)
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


def check_no_stray_cell(file: Path | IO[bytes], wanted: Wanted) -> None:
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
    elif ODS_CONTENT in names:
        with archive.open(ODS_CONTENT) as stream:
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
