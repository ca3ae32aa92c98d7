"""No writer replaces a shortlist that was edited, or writes under another format's name."""

import gzip
import shlex
import shutil
import tempfile
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from openpyxl.comments import Comment
from openpyxl.styles import PatternFill

import pucore
from pucore.formats.export import table_bytes, write_table_file
from tests.simulated import GENES, module_term

TABLE = pd.DataFrame({"gene": ["A"], "score": [0.5], "description": ["Loss results in death"]})
EARLIER = Path(__file__).with_name("shortlists")
COMMANDS = [
    f"function toy --term {module_term(2)} -o",
    "targets toy --regulator Reg2 -o",
    "rank toy hits.txt -o",
    "modules toy hits.txt -o",
    "enrich toy hits.txt -o",
    "shortlist toy hits.txt -o",
    "assign toy -o",
    "assign toy --cafa -o",
    "sites toy --regulator Reg2 -o",
    "sites toy --regulator Reg2 --meme",
    "evaluate function toy -o",
    "evaluate function toy --save",
    "build new --genes hits.txt --dry-run --report",
]


@pytest.fixture(scope="module")
def chosen(toy):
    return pucore.shortlist(pucore.predict_function(toy, module_term(2)), 4, controls=1)


@pytest.fixture
def folder(saved_toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("hits.txt").write_text("\n".join(GENES[50:62]))


def assert_kept(path, cause="may have been edited"):
    content = path.read_bytes()
    with pytest.raises(pucore.InputError, match=cause):
        write_table_file(TABLE, path)
    assert path.read_bytes() == content


@pytest.mark.parametrize("name", ["s.xlsx", "s.csv", "s.tsv", "s", "s.csv.gz", "s.xlsx.gz"])
def test_an_untouched_shortlist_and_an_ordinary_table_are_replaced(chosen, tmp_path, name):
    path = tmp_path / name
    path.touch()
    for _ in range(2):
        chosen.save(path)
    for table in (chosen.ranking.table(), TABLE, TABLE):
        write_table_file(table, path)
    write_table_file(TABLE, fresh := tmp_path / f"new {name}")
    assert abs(path.stat().st_size - fresh.stat().st_size) < 20


def larger_sheet(book):
    book.active["D2"] = "confirmed"
    raw = book.create_sheet("raw", 0)
    for at in range(200):
        raw.append([at] * 30)


@pytest.mark.parametrize(
    "edit",
    [
        larger_sheet,
        lambda book: book.create_sheet("notes").append(["Order primers"]),
        lambda book: book.active.cell(1, 4, "growth"),
        lambda book: book.active.cell(3, 5, "My own reason"),
        lambda book: book.active.cell(1_048_576, 95, "x"),
        lambda book: book.active.delete_rows(2),
        lambda book: book.active.delete_rows(1),
        lambda book: book.active.delete_cols(4, 20),
        lambda book: setattr(book.active["B2"], "fill", PatternFill("solid", "00FF00")),
        lambda book: setattr(book.active["B2"], "comment", Comment("grew", "")),
        lambda book: (book.create_sheet("empty"), setattr(book.active, "sheet_state", "hidden")),
    ],
)
def test_a_workbook_with_any_edit_is_kept(chosen, tmp_path, edit):
    chosen.save(path := tmp_path / "round.xlsx")
    edit(book := openpyxl.load_workbook(path))
    book.save(path)
    assert_kept(path)
    assert_kept(path.rename(tmp_path / "round.tsv"))


@given(some.data())
@settings(max_examples=60, derandomize=True, deadline=None)
def test_a_text_sheet_with_any_edit_is_kept(chosen, tmp_path_factory, data):
    path = tmp_path_factory.getbasetemp() / "edited.csv"
    text = table_bytes(chosen.table_to_save(), "csv").decode()
    at, cut = data.draw(some.integers(0, len(text))), data.draw(some.integers(0, 300))
    edited = f"{text[:at]}é{text[at + cut :]}"
    content = edited.encode(data.draw(some.sampled_from(["utf-8", "utf-16", "mac-roman"])))
    path.write_bytes(gzip.compress(content) if data.draw(some.booleans()) else content)
    assert_kept(path)


@pytest.mark.parametrize(
    "text",
    ["gene,outcome\nA,yes\n", "ORF;qPCR result\rA;-\r", "gene outcome\nA no", "id\tResult\nA\t1\n"],
)
def test_a_table_of_outcomes_that_was_made_by_hand_is_kept(tmp_path, text):
    (path := tmp_path / "bench.csv").write_text(text)
    assert_kept(path)


@pytest.mark.parametrize("sample", sorted(EARLIER.glob("0.2.0-*")), ids=lambda path: path.name)
def test_a_sheet_without_a_checksum_may_have_been_edited(tmp_path, sample):
    assert_kept(Path(shutil.copy(sample, tmp_path)))


@pytest.mark.parametrize("start", [table_bytes(TABLE, "xlsx")[:900], b"\xd0\xcf\x11\xe0", b"text"])
def test_a_workbook_that_cannot_be_read_is_kept(tmp_path, start):
    (path := tmp_path / "round.xlsx").write_bytes(start + bytes(600))
    assert_kept(path, "cannot be read")


@pytest.mark.parametrize("command", COMMANDS)
def test_no_command_replaces_outcomes_or_writes_under_another_formats_name(
    folder, chosen, run_cli, command
):
    write_table_file(chosen.table().assign(outcome="yes"), path := Path("round"))
    content = path.read_bytes()
    code, _, error = run_cli(*shlex.split(command), path)
    assert (code, path.read_bytes()) == (2, content)
    assert "has outcomes filled in" in error
    for name in ("r.xls", "r.ODS", "r.parquet", "r.html", "r.tsv.zip", "r.txt.bz2", "r.xls.gz"):
        code, _, error = run_cli(*shlex.split(command), name)
        assert (code, Path(name).exists()) == (2, False)
        assert "cannot be saved as" in error


@pytest.mark.parametrize("command", COMMANDS[:7])
def test_a_command_replaces_its_own_output(folder, run_cli, command):
    assert [run_cli(*shlex.split(command), "r.csv")[0] for _ in range(2)] == [0, 0]


def test_what_is_no_table_is_not_named_like_one_and_is_compressed_if_asked(folder, run_cli):
    for command in ("assign toy --cafa -o", "sites toy --regulator Reg2 --meme"):
        assert "cannot be saved as .xlsx" in run_cli(*command.split(), "r.xlsx")[2]
    run_cli("assign", "toy", "--cafa", "-o", "r.txt.gz")
    assert gzip.decompress(Path("r.txt.gz").read_bytes()).startswith(b"AUTHOR")


def test_python_refuses_another_formats_name_and_takes_one_of_no_format(chosen, tmp_path):
    with pytest.raises(pucore.InputError, match=r"End the name in \.tsv, \.csv or \.xlsx"):
        chosen.save(tmp_path / "r.xls")
    for name in ("r.txt", "r.2027", "r.yeast", "xlsx"):
        chosen.save(tmp_path / name)
        assert (tmp_path / name).read_text().startswith("role\tgene")


def test_a_workbook_needs_no_temporary_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "gone"))
    write_table_file(TABLE, tmp_path / "r.xlsx")
    pd.testing.assert_frame_equal(pd.read_excel(tmp_path / "r.xlsx", engine="openpyxl"), TABLE)
