"""Shortlists as they come back from the bench are read whole, and only for their question."""

from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

import pucore
from pucore.api.result import rank
from pucore.formats.export import table_bytes
from pucore.tasks.subjects import Subject
from tests.simulated import GENES, module_term

#: A sheet of each format that pucore has written, for the simulated dataset.
EARLIER = Path(__file__).parents[1] / "formats" / "shortlists"
MARKS = ["confirmed", "refuted", "refuted", None, "confirmed", "refuted"]
HITS = [*GENES[50:70:2], *GENES[150:166:2], "G210"]


@pytest.fixture(scope="module")
def result(toy):
    return pucore.predict_function(toy, module_term(2))


@pytest.fixture(scope="module")
def rounds(result):
    first = filled(result)
    return first, filled(result.with_outcomes(first))


def filled(result, **choices):
    table = pucore.shortlist(result, 4, **{"controls": 1} | choices).table_to_save()
    return table.assign(outcome=MARKS[: len(table)])


def learned(result):
    ids = result.task.dataset.genes.index
    return set(ids[result.task.confirmed]), set(ids[result.task.refuted])


def written(*sheets):
    """The genes that `MARKS` confirms and refutes."""
    return tuple(
        {gene for sheet in sheets for gene in sheet["gene"].iloc[rows]} for rows in ([0], [1, 2])
    )


def workbook(path, **sheets):
    with pd.ExcelWriter(path, engine="openpyxl") as book:
        for name, sheet in sheets.items():
            sheet.to_excel(book, sheet_name=name, index=False)
    return path


def test_every_rounds_sheet_is_read_among_others(result, rounds, tmp_path):
    raw = pd.DataFrame({"gene": GENES, "name": "x", "result": [0, 1] * 150, "Ct": 21.5})
    path = workbook(
        tmp_path / "bench.xlsx",
        raw=raw,
        one=rounds[0],
        empty=pd.DataFrame(),
        two=rounds[1].rename(columns={"outcome": "growth"}),
        three=rounds[1].assign(outcome=""),
        notes=pd.DataFrame({"Results so far": ["Promising", "Ask about the outcome"]}),
        remark=pd.DataFrame({"The outcome was good": []}),
        plates=rounds[0][["role", "gene"]].assign(plate=1, result=21.5),
        sums=pd.DataFrame({"outcome": ["confirmed", "refuted"], "genes": [2, 4]}),
        other=rounds[0].assign(term=module_term(3), gene="G100"),
    )
    after = result.with_outcomes(path)
    assert learned(after) == written(*rounds)
    notes = " ".join(after.scores.notes)
    assert "Did not read the sheet raw" in notes
    assert "from the column growth" in notes
    assert "Left out the sheet for module 3 activity" in notes


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_rounds_that_were_pasted_under_one_another_are_read(result, rounds, tmp_path, suffix):
    later = rounds[1].iloc[:, ::-1]
    content = b"Round 1\n%b\nRound 2\n%b" % tuple(
        table_bytes(s, suffix) for s in (rounds[0], later)
    )
    (path := tmp_path / f"bench.{suffix}").write_bytes(content)
    assert learned(result.with_outcomes(path)) == written(*rounds)


@pytest.mark.parametrize("name", ["Result", "Outcome (qPCR)", "Ergebnis", "rep 1", ""])
@pytest.mark.parametrize("moved", [False, True])
def test_the_outcome_column_may_have_any_name(result, rounds, tmp_path, name, moved):
    sheet = rounds[0].assign(plate=range(1, 7))
    if moved and name:
        sheet = sheet[[*sheet.columns.drop("outcome"), "outcome"]]
    path = workbook(tmp_path / "bench.xlsx", one=sheet.rename(columns={"outcome": name}))
    assert learned(result.with_outcomes(path)) == written(sheet)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda s: s.drop(columns="outcome").assign(a="yes", b="no"), "More than one column"),
        (lambda s: s.assign(**{"outcome 2": "yes"}), "More than one column"),
        (lambda s: s.assign(outcome="faint"), "Sheet two: The outcome of G0.. is 'faint'"),
    ],
)
def test_no_column_is_guessed_and_no_round_is_skipped(result, rounds, tmp_path, change, cause):
    path = workbook(tmp_path / "bench.xlsx", one=rounds[0], two=change(rounds[1]))
    with pytest.raises(pucore.InputError, match=cause):
        result.with_outcomes(path)


@pytest.mark.parametrize("name", ["outcome", "growth"])
@pytest.mark.parametrize("word", ["yes", "confirmed"])
def test_another_column_is_not_taken_for_outcomes(result, rounds, tmp_path, name, word):
    waiting = rounds[1].assign(outcome="", ordered=word).rename(columns={"outcome": name})
    with pytest.raises(pucore.InputError, match="If ordered holds your results"):
        result.with_outcomes(waiting)
    after = result.with_outcomes(workbook(tmp_path / "bench.xlsx", one=rounds[0], two=waiting))
    assert learned(after) == written(rounds[0])
    assert "Did not read ordered" in " ".join(after.scores.notes)


def test_a_round_that_was_typed_beside_the_shortlist_is_read(result, rounds, tmp_path):
    typed = rounds[1][:3][["name", "outcome"]].set_axis(["Strain", "Spot test"], axis="columns")
    after = result.with_outcomes(workbook(tmp_path / "bench.xlsx", one=rounds[0], two=typed))
    assert learned(after) == written(*rounds)


@pytest.mark.parametrize("text", ["done in March", 1, "-"])
@pytest.mark.parametrize(
    "cell", ["A9", "B9", "D8", "D12", "L9", "P1", "P3", "Z900", "XFD200", "CQ1048576"]
)
def test_a_stray_cell_changes_nothing(result, rounds, tmp_path, cell, text):
    book = openpyxl.load_workbook(path := workbook(tmp_path / "bench.xlsx", one=rounds[0]))
    book.active[cell] = text
    book.save(path)
    assert learned(result.with_outcomes(path)) == written(rounds[0])


@pytest.mark.parametrize("dash", ["-", "–", " - "])
def test_a_round_of_nothing_but_dashes_refutes_all(result, rounds, tmp_path, dash):
    dashes = rounds[1].assign(outcome=[dash] * 4 + ["", ""])
    after = result.with_outcomes(workbook(tmp_path / "bench.xlsx", one=rounds[0], two=dashes))
    assert learned(after)[1] == written(rounds[0])[1] | set(dashes["gene"][:4])
    (path := tmp_path / "bench.csv").write_bytes(table_bytes(dashes, "csv"))
    assert learned(result.with_outcomes(path)) == (set(), set(dashes["gene"][:4]))


def test_sheets_of_every_format_come_back(toy, result, tmp_path):
    book = openpyxl.load_workbook(EARLIER / "0.2.0-term.xlsx")
    for row, mark in enumerate(MARKS, 2):
        book.active.cell(row, 4, mark)
    book.save(path := tmp_path / "term.xlsx")
    assert learned(result.with_outcomes(path)) == written(pd.read_excel(path, engine="openpyxl"))
    for name, separator, asked in (
        ("0.2.0-regulator.csv", ",", pucore.predict_targets(toy, "Reg2")),
        ("checksum-list.tsv", "\t", pucore.rank_genes(toy, GENES[50:62])),
        ("0.2.0-list.tsv", "\t", pucore.rank_genes(toy, GENES[50:62])),
    ):
        sheet = pd.read_csv(EARLIER / name, sep=separator).assign(outcome=MARKS)
        sheet.to_csv(path := tmp_path / name, sep=separator, index=False)
        assert learned(asked.with_outcomes(path)) == written(sheet)
    with pytest.raises(pucore.InputError, match="are for a list with sim53, not for"):
        pucore.rank_genes(toy, GENES[150:162]).with_outcomes(path)


def test_a_modules_sheet_is_for_that_module_whatever_its_number(toy, result):
    def module(genes, number):
        return rank(pucore.find_modules(toy, genes).task_of(number), result.settings)

    sheet = filled(module(HITS, 1), controls=0)
    for other in (module(HITS, 2), pucore.rank_genes(toy, HITS), result):
        with pytest.raises(pucore.InputError, match=r"are for module 1 \(10 genes\) with sim50"):
            other.with_outcomes(sheet.iloc[1:])
    overtaken = module([*HITS[2:], "G166", "G168"], 2)
    for same in (overtaken, pucore.rank_genes(toy, GENES[50:70:2])):
        assert learned(same.with_outcomes(sheet)) == written(sheet)


def test_a_lists_sheet_holds_for_a_looser_or_a_tighter_cut(toy):
    sheet = filled(pucore.rank_genes(toy, GENES[50:62]))
    for genes in (GENES[50:54], [*GENES[50:62], *GENES[200:260]]):
        assert learned(pucore.rank_genes(toy, genes).with_outcomes(sheet)) == written(sheet)


@given(some.integers(3, 15_000), some.integers(15, 440))
@settings(max_examples=30, derandomize=True, deadline=None)
def test_a_list_of_any_length_fits_in_its_sheet(genes, rows):
    asked = Subject("list", "module", "module 2", tuple(f"ENSG{at:011}" for at in range(genes)))
    cells = asked.cells(rows)
    assert len(cells) == rows
    assert max(map(len, cells)) < 2**15
    assert Subject.of_cells(cells).likeness(asked) == 1
