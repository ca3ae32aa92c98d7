"""One question has one table and one held-out answer, however it is asked."""

import io

import pandas as pd
import pytest

import pucore
from pucore.evaluation.protocols import draw_folds
from pucore.formats.export import table_bytes
from pucore.regulation.links import regulator_labels
from pucore.regulation.regulators import regulator_table
from tests.apps import downloads, open_page, words
from tests.simulated import GENES, module_term

TERM = module_term(2)
LISTED = " ".join(GENES[50:62])


@pytest.mark.parametrize(
    ("kind", "method", "more"),
    [
        ("term", "auto", {}),
        ("term", "twoclassbal", {"seed": 2}),
        ("regulator", "auto", {}),
        ("regulator", "sirene", {"known_share": 0.5}),
        ("regulator", "clr", {}),
        ("list", "auto", {}),
        ("list", "psol", {}),
    ],
)
def test_python_the_command_and_the_page_agree(
    saved_toy, run_cli, monkeypatch, tmp_path, kind, method, more
):
    (tmp_path / "genes.txt").write_text(LISTED)
    ask, question, command, page = {
        "term": (pucore.predict_function, TERM, ["function", "--term", TERM], "gene_function"),
        "regulator": (
            pucore.predict_targets,
            "Reg2",
            ["targets", "--regulator=Reg2"],
            "regulation",
        ),
        "list": (pucore.rank_genes, LISTED, ["rank", tmp_path / "genes.txt"], "gene_list"),
    }[kind]
    result = ask("toy", question, method, **more)
    table, test = table_bytes(result.table(), "tsv"), pucore.held_out(result)
    assert ("evidence" in result.table(1)) == (method == "auto")

    options = [f"--{name.replace('_', '-')}={value}" for name, value in more.items()]
    _, out, err = run_cli(
        command[0], "toy", *command[1:], "--method", method, "--top=300", *options
    )
    assert out.encode() == table
    assert test.summary in err

    offered = downloads(monkeypatch)
    asked = {} if kind == "list" else {kind: question}
    app = open_page(page, dataset="toy", method=method, **asked, **more)
    if kind == "list":
        offered.clear()
        app.text_area(key="list_genes").set_value(LISTED).run()
    assert next(make for name, make in offered.items() if name.endswith(".tsv"))() == table
    assert test.top_counts in words(app.markdown)


@pytest.mark.parametrize(
    ("dataset", "regulator", "method", "folds"),
    [
        ("toy", "Reg2", "twoclassbal", None),
        ("toy", "Reg2", "clr", None),
        ("toy", "Reg2", "auto", None),
        ("ecoli", "LexA", "sirene", None),
        ("ecoli", "LexA", "auto", "leave-one-out"),
    ],
)
def test_held_out_is_what_evaluate_finds(saved_toy, dataset, regulator, method, folds):
    test = pucore.held_out(pucore.predict_targets(dataset, regulator, method))
    options = {"regulator": regulator, "method": method, "folds": folds, "resume": False}
    row = pucore.run_experiment(dataset, "targets", **options).table().iloc[0]
    assert row[["ap", "auroc", "f1"]].tolist() == [test.ap, test.auroc, test.f1]


def test_all_regulators_at_once_have_the_rows_of_each_alone(toy, run_cli):
    def read(*options):
        _, out, err = run_cli("targets", toy.folder, "--top=5", *options)
        return pd.read_csv(io.StringIO(out), sep="\t"), err

    (everyone, said), (alone, _) = read(), read("--regulator=Reg3")
    pd.testing.assert_frame_equal(
        everyone.query("regulator == 'Reg3'").reset_index(drop=True), alone
    )
    assert alone["evidence"].str.len().all()
    assert said.count("\n") == 1
    links = pucore.predict_network(toy).links(5).query("regulator == 'Reg3' and known == 0")
    assert links["evidence"].tolist() == alone["evidence"].tolist()


def test_brief_leaves_out_the_evidence_and_the_test(toy, run_cli):
    code, out, err = run_cli("function", toy.folder, "--term", TERM, "--brief")
    assert (code, err) == (0, "")
    assert "evidence" not in out


def test_targets_that_share_a_fold_are_untestable_in_plain_words():
    ecoli = pucore.load("ecoli")
    labels = regulator_labels(ecoli)
    folds = draw_folds(labels, ecoli.operon_groups, 3, 0)
    two = regulator_table(ecoli, labels).query("operons == 2 and targets >= 3").index
    regulator = next(name for name in two if len(set(folds[labels.positives(name)])) == 1)
    with pytest.raises(pucore.InputError, match="so few that they all fall in one fold"):
        pucore.held_out(pucore.predict_targets(ecoli, regulator, "sirene"))
