import io
import os

import openpyxl
import pandas as pd
import pytest

from pucore.errors import InputError
from pucore.formats.export import cafa_bytes, table_bytes, write_table_file

RISKY = ["=1+1", "+A1", "-A1", "@SUM(A1)", "{=A1}", "https://example.org", "007"]
TABLE = pd.DataFrame({"gene": ["NA", "café"], "about": ['a, "b"', "c\td"], "score": [-1.5, 2.0]})


@pytest.mark.parametrize("name", ["out.tsv", "out.CSV", "out.xlsx", "out", "out.csv.gz"])
def test_a_table_comes_back_as_it_was(tmp_path, name):
    write_table_file(TABLE, path := tmp_path / name)
    if name.endswith("xlsx"):
        back = pd.read_excel(path, engine="openpyxl", keep_default_na=False)
    else:
        back = pd.read_csv(path, sep="," if "csv" in name.lower() else "\t", keep_default_na=False)
    pd.testing.assert_frame_equal(back, TABLE)
    assert list(tmp_path.iterdir()) == [path]


def test_text_in_a_workbook_is_no_formula_link_or_number():
    content = table_bytes(pd.DataFrame({"=name": RISKY}), "xlsx")
    cells = openpyxl.load_workbook(io.BytesIO(content)).active["A"]
    assert [cell.value for cell in cells] == ["=name", *RISKY]
    assert {(cell.data_type, cell.hyperlink) for cell in cells} == {("s", None)}


@pytest.mark.parametrize(("format", "separator"), [("tsv", "\t"), ("csv", ",")])
def test_text_that_a_spreadsheet_would_run_is_marked_and_numbers_are_not(format, separator):
    frame = pd.DataFrame({"name": RISKY[:4], "score": -1.5})
    lines = table_bytes(frame, format).decode().splitlines()
    assert lines[1:] == [f"'{text}{separator}-1.5" for text in RISKY[:4]]


def test_a_failed_write_leaves_the_earlier_file(tmp_path, monkeypatch):
    (path := tmp_path / "out.tsv").write_text("earlier")

    def fill_the_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        write_table_file(TABLE, path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]


def test_cafa_has_its_frame_two_decimals_and_no_zero():
    frame = pd.DataFrame({"gene": list("BAAA"), "term": list("wxyz"), "score": [1, 0.006, 0.5, 0]})
    assert cafa_bytes(frame).decode().splitlines() == [
        "AUTHOR pucore",
        "MODEL 1",
        "KEYWORDS machine learning.",
        "A\ty\t0.50",
        "A\tx\t0.01",
        "B\tw\t1.00",
        "END",
    ]
    with pytest.raises(InputError, match="between 0 and 1"):
        cafa_bytes(frame.assign(score=2))


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_replaced_file_keeps_its_mode_and_a_link_to_it(tmp_path, mode):
    path, link = tmp_path / "out.tsv", tmp_path / "link.tsv"
    path.touch()
    path.chmod(mode)
    link.symlink_to(path)
    write_table_file(TABLE, link)
    assert (path.stat().st_mode & 0o777, link.is_symlink()) == (mode, True)
    assert path.read_bytes() == table_bytes(TABLE, "tsv")
