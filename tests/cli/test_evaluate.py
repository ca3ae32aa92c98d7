import shlex

import pandas as pd
import pytest

from pucore.evaluation.experiments.table import read_findings
from tests.simulated import GENES, MODULE, UNKNOWN, module_term, write_simulated

TERMS = [module_term(module) for module in range(3)]


@pytest.fixture
def evaluate(toy, run_cli, tmp_path, monkeypatch):
    """Run `pucore evaluate NAME toy OPTIONS -o out.tsv` beside a terms file."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "terms.tsv").write_text("term\n" + "\n".join(TERMS))

    def run(name, options="", dataset=toy.folder):
        return run_cli("evaluate", name, dataset, *shlex.split(options), "-o", "out.tsv")

    return run


def written():
    return pd.read_csv("out.tsv", sep="\t")


def test_function_writes_a_row_for_each_method_and_term(evaluate):
    code, output, _ = evaluate("function", "--terms terms.tsv --method auto --method twoclass:C=1")
    table = written()
    assert code == 0
    assert table["method"].tolist() == ["auto"] * 3 + ["twoclass:C=1"] * 3
    assert table["term"].tolist() == TERMS * 2
    assert (table[["ap", "auroc", "f1"]] > 0.6).all(axis=None)
    assert (table["degree_ap"] < 0.3).all()
    assert f"{table['ap'][:3].mean():.3f} (" in output
    assert "5 folds" in output
    assert "simulated" in output


def test_targets_defaults_to_three_folds_of_operons(evaluate):
    _, output, _ = evaluate("targets", "--method sirene")
    assert sorted(written()["regulator"]) == sorted(f"Reg{module}" for module in range(12))
    assert "3 folds of whole operons" in output
    assert "regulon-size" in output


def test_a_term_with_no_held_out_gene_is_counted_and_left_out(evaluate):
    folds = pd.DataFrame({"gene": GENES, "fold": [row % 25 // 2 % 2 for row in range(len(GENES))]})
    folds[MODULE > 0].to_csv("folds.csv", index=False)
    _, output, _ = evaluate("function", "--terms terms.tsv --folds folds.csv --method twoclass")
    assert written()["term"].tolist() == TERMS[1:]
    assert f"Left out 1 term with no held-out positive: {TERMS[0]}." in output


def test_a_later_gaf_gives_what_the_same_release_gives(evaluate, tmp_path):
    line = "DB\t{0}\t{0}\t{1}\t{2}\tREF:1\t{3}\t\tF\t\t\tprotein\ttaxon:1\t20150101\tDB\t\t\n"
    lines = [line.format(g, "", module_term(m), "IDA") for g, m in zip(GENES, MODULE, strict=True)]
    lines += [
        line.format(GENES[-1], "", TERMS[0], "IEA"),
        line.format(GENES[-1], "NOT", TERMS[1], "IDA"),
    ]
    (tmp_path / "later.gaf").write_text("!gaf-version: 2.1\n" + "".join(lines))
    evaluate("function", "--terms terms.tsv --method twoclass --later later.gaf")
    from_file = written()
    evaluate("function", "--terms terms.tsv --method twoclass --later new")
    pd.testing.assert_frame_equal(from_file, written())
    assert from_file["chance"].tolist() == pytest.approx([5 / UNKNOWN.sum()] * 3)


def test_saved_findings_hold_the_command_that_makes_them_again(evaluate, toy, run_cli, tmp_path):
    evaluate("chen", "--terms terms.tsv --method twoclass --seed 4 --save first.json.gz")
    command = read_findings(tmp_path / "first.json.gz").request.command(str(toy.folder))
    run_cli(*shlex.split(command)[1:], "--fresh", "--save", "second.json.gz")
    assert (tmp_path / "first.json.gz").read_bytes() == (tmp_path / "second.json.gz").read_bytes()


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("function", "--method spe-rn", "Did you mean 'spe-rne'"),
        ("function", "--method clr", "cannot rank genes for a term"),
        ("function", "--method spe-rne:k", "like spe-rne:k=5"),
        ("function", "--method spe-rne:k=0", "from 1 to 50"),
        ("function", "--term GO:0000404", "There is no term"),
        ("function", "--terms terms.tsv --sample 2", "not both"),
        ("function", "--folds 1", "from 2 to 20"),
        ("function", "--folds missing.tsv", "missing.tsv"),
        ("function", "--later old", "cannot also judge"),
        ("function", "--later missing.gaf", "There is no missing.gaf"),
        ("function", "--seed -1", "Seed must be"),
        ("chen-later", "", "--later needs"),
        ("targets", "--regulator Rag1", "There is no regulator"),
        ("sweep", "--vary kk=1,2", "no parameter kk"),
        ("sweep", "--vary k=5", "two or more values"),
        ("sweep", "--vary k --vary m --vary enlarge", "one parameter, or two"),
    ],
)
def test_bad_input_gets_one_message_and_no_output(evaluate, tmp_path, name, options, message):
    code, output, error = evaluate(name, options)
    assert (code, output) == (2, "")
    assert message in error
    assert not (tmp_path / "out.tsv").exists()


def test_a_dataset_that_lacks_what_is_needed(evaluate, tmp_path):
    write_simulated(tmp_path / "bare", without=["operons"])
    code, _, error = evaluate("leak-operons", dataset=tmp_path / "bare")
    assert code == 2
    assert "has no operons" in error
