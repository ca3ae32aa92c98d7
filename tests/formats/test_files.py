import bz2
import gzip
import io
import lzma
import os
import threading
import zipfile
from datetime import date

import pytest

from pucore.errors import InputError
from pucore.formats.layout import Layout
from tests.formats.samples import read_table, rows, said, workbook

TEXT = "gene\tnote\nYAL001C\t37 °C\nYAL002W\tµM café\n"
ROWS = [("YAL001C", "37 °C"), ("YAL002W", "µM café")]
SHEET = [("gene", "note"), *ROWS]


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


SAVED = {
    "utf-8.tsv": TEXT.encode(),
    "bom.tsv": TEXT.encode("utf-8-sig"),
    "utf-16.txt": TEXT.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-without-bom.txt": TEXT.encode("utf-16-le"),
    "windows-1252.txt": TEXT.encode("cp1252"),
    "crlf.tsv": TEXT.replace("\n", "\r\n").encode(),
    "old-mac.tsv": TEXT.replace("\n", "\r").encode(),
    "packed.tsv.gz": gzip.compress(TEXT.encode()),
    "packed.tsv.bz2": bz2.compress(TEXT.encode()),
    "packed.tsv.xz": lzma.compress(TEXT.encode()),
    "packed-utf-16.GZ": gzip.compress(TEXT.encode("utf-16")),
    "packed-without-suffix": gzip.compress(TEXT.encode()),
    "unpacked-by-a-browser.tsv.gz": TEXT.encode(),
    "packed.zip": zipped({"table.tsv": TEXT}),
    "packed-on-a-mac.zip": zipped({"d/": "", "d/table.tsv": TEXT, "__MACOSX/d/._table.tsv": "x"}),
    "really-text.xls": TEXT.encode(),
    "book.XLSX": workbook(data=SHEET),
    "book-with-notes.xlsx": workbook(notes=[("Read me",)], data=SHEET),
}


@pytest.mark.parametrize("name", SAVED)
def test_every_way_of_saving_gives_the_same_rows(file, name):
    assert rows(read_table(file(SAVED[name], name))) == ROWS


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_only_accent_may_lie_far_down(file, encoding):
    text = "gene\tnote\n" + f"YAL001C\t{'plain ' * 100}\n" * 2000 + "YAL002W\tcafé\n"
    assert read_table(file(text.encode(encoding))).data["note"].iloc[-1] == "café"


def test_a_byte_that_is_no_character_is_shown_and_not_lost(file):
    table = read_table(file(b"gene\tnote\nYAL001C\tcaf\xe9 \x81\nYAL002W\tplain\n")).data
    assert table["note"][0] == "café \\x81"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-le"])
@pytest.mark.parametrize("judged", range(400, 408))
def test_the_part_that_is_judged_may_end_within_a_character(file, monkeypatch, encoding, judged):
    monkeypatch.setattr("pucore.formats.files.BLOCK", judged)
    text = "gene\tnote\n" + "YAL001C\t€€€€€€\n" * 50
    assert set(read_table(file(text.encode(encoding))).data["note"]) == {"€€€€€€"}


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_an_accent_is_found_however_far_down(file, monkeypatch, encoding):
    monkeypatch.setattr("pucore.formats.files.BLOCK", 1000)
    text = "gene\tnote\n" + f"Y1\t{'plain ' * 100}\n" * 20 + "Y2\tcafé\n"
    assert read_table(file(text.encode(encoding))).data["note"].iloc[-1] == "café"


@pytest.mark.parametrize("encoding", ["shift_jis", "gbk", "cp1251", "mac_roman"])
def test_remarks_in_another_code_page_leave_the_ids_readable(file, encoding):
    remark = {"cp1251": "тепло", "mac_roman": "été"}.get(encoding, "高温")
    text = f"gene\tnote\nYAL001C\t{remark}\nYAL002W\tplain\n"
    assert list(read_table(file(text.encode(encoding))).data["gene"]) == ["YAL001C", "YAL002W"]


REFUSED = {
    "empty.tsv": (b"", "empty"),
    "blank.tsv": (b"\n \n", "empty"),
    "header.tsv": (b"gene\tnote\n", "no rows"),
    "cut.tsv.gz": (gzip.compress(TEXT.encode() * 99)[:-9], "cut off"),
    "cut.zip": (zipped({"table.tsv": TEXT})[:-30], "cut off"),
    "cut.xlsx": (workbook(data=SHEET)[:-99], "cut off"),
    "two.zip": (zipped({"a.tsv": TEXT, "b.tsv": TEXT}), "a.tsv, b.tsv"),
    "not-a-book.xlsx": (zipped({"a.tsv": TEXT}), "workbook cannot be read"),
    "page.tsv": (b"\n<!DOCTYPE html>\n<html><body>Not found</body></html>", "web page"),
    "picture.png": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "not a text file"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_is_no_table_is_refused_with_its_name_and_the_cause(file, name):
    content, cause = REFUSED[name]
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        read_table(file(content, name))


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.tsv: .*No such file"):
        read_table(tmp_path / "gone.tsv")


def test_the_sheet_is_reported_and_can_be_chosen(file):
    path = file(workbook(small=[("gene",), ("YAL003W",)], data=SHEET), "book.xlsx")
    assert "Read the sheet data, and not small" in said(read_table(path))
    assert rows(read_table(path, Layout(sheet="small"))) == [("YAL003W",)]
    with pytest.raises(InputError, match="Did you mean 'small'"):
        read_table(path, Layout(sheet="smal"))


def test_cells_read_as_the_spreadsheet_shows_them(file):
    sheet = [("gene", "set"), (date(2024, 10, 1), "heat"), (7157, None)]
    path = file(workbook(merged=["B2:B3"], data=sheet), "book.xlsx")
    assert rows(read_table(path)) == [("1-Oct", "heat"), ("7157", "heat")]


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_reads_like_a_file(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[TEXT.encode()], daemon=True).start()
    assert rows(read_table(pipe)) == ROWS
