"""A far-off cell is refused by its address, before memory is reserved for the gap."""

import struct
import zipfile

import pytest
import xlsxwriter

from pucore.errors import InputError
from pucore.formats import workbook
from pucore.formats.expression import read_expression

ROWS = [["gene", "heat", "cold"], *([f"G{at}", at, -at] for at in range(300))]


def xlsx(path, **strays):
    """A sheet for each name, with the table and a cell at that address."""
    with xlsxwriter.Workbook(path) as book:
        for name, address in strays.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(ROWS):
                sheet.write_row(at, 0, row)
            sheet.write_blank("XFD1000", None, book.add_format({"bold": True}))
            if address:
                sheet.write(address, "oops")
    return path


def zipped(path, name, content):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(name, content)
    return path


@pytest.fixture
def never_loaded(monkeypatch):
    monkeypatch.delattr(workbook, "CalamineWorkbook")


@pytest.mark.parametrize("address", ["CQ1048576", "A1048576", "XFD200"])
def test_in_an_xlsx(tmp_path, never_loaded, address):
    with pytest.raises(InputError, match=f"cell {address} of the sheet levels lies far outside"):
        read_expression(xlsx(tmp_path / "a.xlsx", levels=address))


def test_a_cell_with_only_a_format_and_one_in_another_sheet_do_no_harm(tmp_path):
    path = xlsx(tmp_path / "a.xlsx", notes="XFD900", levels="")
    assert len(workbook.read_sheet(path, "levels")[0].splitlines()) == len(ROWS)
    assert read_expression(xlsx(tmp_path / "b.xlsx", levels="")).data.shape == (300, 2)


def test_in_an_ods(tmp_path, never_loaded):
    filled = '<t:table-cell o:value-type="float"/>'
    content = f"""<document xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0" xmlns:o="o">
        <t:table t:name="levels"><t:table-row>{filled * 3}</t:table-row>
        <t:table-row t:number-rows-repeated="1048574"><t:table-cell/></t:table-row>
        <t:table-row><t:table-cell t:number-columns-repeated="94"/>{filled}</t:table-row>
        </t:table></document>"""
    with pytest.raises(InputError, match="cell CQ1048576 of the sheet levels"):
        read_expression(zipped(tmp_path / "a.ods", "content.xml", content))


def test_in_an_xlsb(tmp_path, never_loaded):
    row, number = 0, 5
    records = [(row, 0), (number, 0), (number, 1), (row, 1048575), (number, 94)]
    content = b"".join(struct.pack("<BBI12x", kind, 16, place) for kind, place in records)
    with pytest.raises(InputError, match="cell CQ1048576 of sheet1"):
        read_expression(zipped(tmp_path / "a.xlsb", "xl/worksheets/sheet1.bin", content))
