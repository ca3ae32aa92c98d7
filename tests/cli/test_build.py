import errno
import io
from pathlib import Path

import pandas as pd
import pytest

from pucore.datasets.catalogue import load
from tests.simulated import GENES, MODULE, UNKNOWN, simulated_tables


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    """Samples in rows, with semicolons and decimal commas, and gene sets in another case."""
    monkeypatch.chdir(tmp_path)
    table = simulated_tables()["expression"].round(3).T
    table.to_csv("arrays.csv", sep=";", decimal=",", index_label="sample")
    sets = pd.Series(GENES).str.lower()[~UNKNOWN].groupby(MODULE[~UNKNOWN]).agg("\t".join)
    (tmp_path / "sets.gmt").write_text("\n".join(f"set{m}\tna\t{row}" for m, row in sets.items()))


def test_a_spreadsheet_and_gene_sets_give_predictions(run_cli):
    code, output, report = run_cli(
        "build", "d", "--expression", "arrays.csv", "--annotations", "sets.gmt"
    )
    assert (code, output) == (0, "")
    assert "Genes are in columns" in report
    assert "234 of 240 ids matched" in report
    found = pd.read_csv(
        io.StringIO(run_cli("function", "d", "--term", "set2", "--top", 5)[1]), sep="\t"
    )
    assert found["gene"].isin(GENES[70:75]).sum() >= 3


def test_overrides_and_credits_reach_the_dataset(run_cli, tmp_path):
    (tmp_path / "credits.toml").write_text('["arrays.csv"]\nlicence = "CC0"\nrelease = 2020\n')
    options = ("--genes-in", "rows", "--decimal", ",", "--sources", "credits.toml")
    assert run_cli("build", "d", "--expression", "arrays.csv", *options)[0] == 0
    (source,) = load("d").manifest.sources
    assert (len(load("d")), source.licence, source.release) == (40, "CC0", "2020")


def test_a_dry_run_reports_and_writes_nothing(run_cli, tmp_path):
    code, _, report = run_cli("build", "d", "--expression", "arrays.csv", "--dry-run")
    assert (code, "294 genes and 40 samples" in report) == (0, True)
    assert not (tmp_path / "d").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to learn from"),
        (["--expression", "absent.csv"], "absent.csv"),
        (["--proteins", "arrays.csv"], "not FASTA"),
        (["--operons", "arrays.csv", "--operons", "arrays.csv"], "only one file"),
        (["--expression", "arrays.csv", "--release", "2020"], "as many names"),
        (["--expression", "arrays.csv", "--sources", "sets.gmt"], "sets.gmt should have"),
        (["--expression", "arrays.csv", "--base", "yeast"], "match the genes of the dataset yeast"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_the_earlier_dataset(run_cli, arguments, message):
    run_cli("build", "d", "--expression", "arrays.csv")
    earlier = load("d").digest
    code, output, error = run_cli("build", "d", *arguments)
    assert (code, output, error.count("Error:")) == (2, "", 1)
    assert message in error
    assert load("d").digest == earlier


def test_a_read_only_place_is_named_before_any_file_is_read(run_cli, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "touch", refuse)
    code, _, error = run_cli("build", "d", "--expression", "absent.csv")
    assert (code, "Cannot write to d: Read-only file system" in error) == (2, True)


def test_releases_whose_files_share_a_name_stay_apart(run_cli, tmp_path):
    (tmp_path / "later").mkdir()
    others = (tmp_path / "sets.gmt").read_text().partition("\n")[2]
    (tmp_path / "later" / "sets.gmt").write_text(f"set0\tna\tG020\tG021\tG022\n{others}")
    releases = ("--annotations", "sets.gmt", "--annotations", "later/sets.gmt")
    report = run_cli("build", "yeast", "--expression", "arrays.csv", *releases)[2]
    assert "as ./yeast" in report
    dataset = load("./yeast")
    assert [dataset.term_labels(r).sizes["set0"] for r in dataset.manifest.releases] == [19, 3]
