"""A question's JSON, link, command and Python lines all give the same table."""

import json
import shutil
import subprocess
import sys
from dataclasses import fields, replace
from urllib.parse import parse_qsl, urlsplit

import pandas as pd
import pytest

import pucore
from pucore import InputError, Question
from pucore.datasets.folder import write_dataset
from pucore.formats.export import table_bytes
from pucore.installation import saved_folder
from pucore.tasks.ranking import Filters
from tests.apps import downloads, open_page, words
from tests.simulated import GENES, module_term, simulated_tables

pytestmark = pytest.mark.usefixtures("saved_toy")
TERM = module_term(2)
ALL = len(GENES)
RESULTS = {
    "term": lambda: pucore.predict_function(
        "toy",
        "module 2 activity",
        "spe-rne",
        release="new",
        excluded_evidence=[],
        sources={"sequence": 0.5, "expression": 1},
        m=1.5,
        C=3,
        laplacian="plain",
        seed=4,
    ).filtered(search="module 1", lead=["weak", "one-source"]),
    "term by auto": lambda: pucore.predict_function(
        "toy", TERM, sources=["expression", "annotations"], seed=1
    ).filtered(unknown_only=True, above_cut=True, fold_copies=True),
    "regulator": lambda: pucore.predict_targets(
        "toy", "reg3", "sirene", known_share=0.5, sigma=12, seed=2
    ).filtered(hide_operon_mates=True, search="sim"),
    "regulator by motifs": lambda: pucore.predict_targets(
        "toy", "Reg3", "motif", motifs=["fan-out", "chain"]
    ).filtered(little_studied=True),
    "list": lambda: pucore.rank_genes(
        "toy",
        "sim1 sim2 sim3 sim4 sim5 sim6 sim7 sim8",
        "bagging",
        negatives=GENES[30:33],
        sources={"interactions": 2, "expression": 1},
        bags=4,
        seed=3,
    ).filtered(above_cut=True, fold_copies=True),
}
each_result = pytest.mark.parametrize("name", RESULTS)


def page_of(question):
    link = urlsplit(question.link())
    app = open_page(link.path.strip("/"), **dict(parse_qsl(link.query, keep_blank_values=True)))
    if question.genes:
        app.text_area(key="list_negatives").set_value(" ".join(question.negatives))
        app.text_area(key="list_genes").set_value(" ".join(question.genes)).run()
    assert "link was left out" not in words(app.warning)
    return app


def saved_from_page(question, monkeypatch, ending):
    offered = downloads(monkeypatch)
    page_of(question)
    return [make for file, make in offered.items() if file.endswith(ending)][-1]()


def printed_by(question, folder):
    script = question.command(ALL).replace("pucore ", f"{sys.executable} -m pucore ")
    return subprocess.run(["sh", "-ec", script], cwd=folder, capture_output=True, check=True).stdout


@each_result
def test_its_json_and_its_python_lines_give_the_same_table(name):
    result = RESULTS[name]()
    question, table = result.question, result.table(ALL)
    assert 0 < len(table) < ALL
    read = Question.from_json(question.to_json())
    assert (read, hash(read)) == (question, hash(question))
    pd.testing.assert_frame_equal(read.ask().table(ALL), table)
    assert read.ask().question == question
    exec(question.python(ALL), names := {})
    pd.testing.assert_frame_equal(names["table"], table)


@pytest.mark.skipif(not shutil.which("sh"), reason="the command is written for a POSIX shell")
@each_result
def test_its_command_gives_the_same_table(name, tmp_path):
    result = RESULTS[name]()
    assert printed_by(result.question, tmp_path) == table_bytes(result.table(ALL), "tsv")


@each_result
def test_its_link_gives_the_same_table(name, monkeypatch):
    result = RESULTS[name]()
    saved = saved_from_page(result.question, monkeypatch, ".csv")
    assert saved == table_bytes(result.table(), "csv")


def test_a_link_fits_its_weights_and_evidence_to_the_pages_controls(saved_toy, monkeypatch):
    tables = simulated_tables()
    tables["annotations"].loc[::3, "evidence"] = "IBA"
    write_dataset(saved_folder() / "coded", saved_toy.manifest, tables)
    choices = {"excluded_evidence": ["IBA"], "sources": {"sequence": 8, "expression": 2}}
    result = pucore.predict_function("coded", TERM, "twoclassbal", **choices)
    assert result.task.positive.sum() < 20
    assert saved_from_page(result.question, monkeypatch, ".csv") == table_bytes(
        result.table(), "csv"
    )


def test_the_report_of_a_page_gives_the_link_that_opened_it(monkeypatch):
    question = RESULTS["regulator"]().question
    report = saved_from_page(question, monkeypatch, ".html")
    assert f'<pre class="link">{question.link().replace("&", "&amp;")}</pre>' in report


def test_a_link_can_hold_every_filter():
    plain = Question(dataset="toy", kind="term", term=TERM)
    values = {"search": "kinase", "lead": ["weak"]}
    for name in (one.name for one in fields(Filters)):
        usual = RESULTS["regulator"]().question if name == "hide_operon_mates" else plain
        filtered = replace(usual, filters={name: values.get(name, True)})
        assert filtered.link() != replace(usual, filters={}).link(), name


def test_pins_and_outcomes_are_kept_by_gene_id_and_stay_out_of_the_link():
    sheet = pd.DataFrame(
        {
            "role": ["candidate", "candidate", "positive control"],
            "gene": ["sim62", "sim200", "sim50"],
            "outcome": ["confirmed", "refuted", "refuted"],
        }
    )
    asked = Question(dataset="toy", kind="list", genes=GENES[50:60], pins=["sim290"])
    result = replace(asked, strikes=["sim63"]).ask().with_outcomes(sheet)
    written = json.loads(result.question.to_json())
    assert (written["pins"], written["strikes"]) == (["G290"], ["G063"])
    assert written["outcomes"][0] == ["G062", "confirmed", "candidate"]
    assert result.question.link() == "http://localhost:8501/gene_list?dataset=toy&fold=0"

    again = Question.from_json(json.dumps(written)).ask()
    assert again.table().equals(result.table())
    assert again.scores.notes == result.scores.notes
    assert "A positive control failed (sim50)" in " ".join(again.scores.notes)
    roles = pucore.shortlist(again).table().set_index("gene")["role"]
    assert roles.index[0] == "G290"
    assert not {"G050", "G063"} & set(roles.index)
    assert roles.get("G062") != "candidate"
    assert "G063" in pucore.shortlist(again, strike=()).table()["gene"].tolist()


def test_it_follows_its_genes_to_other_rows(saved_toy):
    result = pucore.rank_genes("toy", GENES[:8]).with_outcomes(confirmed="sim9", refuted="sim99")
    tables = simulated_tables()
    tables["genes"] = tables["genes"][::-1]
    task = result.question.ask(pucore.Dataset.in_memory(saved_toy.manifest, tables)).task
    ids = task.dataset.genes.index
    assert ids[0] == GENES[-1]
    assert (set(ids[task.positive]), set(ids[task.refuted])) == ({*GENES[:8], "G009"}, {"G099"})


def test_a_module_and_a_stand_in_method_are_asked_again_as_such():
    module = Question(dataset="toy", kind="list", genes=GENES[:8], module=2).ask()
    assert module.question.module == 2
    assert pucore.held_out(module.question.ask()).of_module
    few = pucore.predict_targets("toy", "Reg1", "sirene", known_share=0.05)
    assert (few.settings.method_name, few.question.method) == ("clr", "sirene")
    assert few.question.ask().caveat == few.caveat != ""


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"trem": TERM}, "There is no field 'trem'. Did you mean 'term'"),
        ({"kind": "gene"}, "kind takes 'term' or 'regulator' or 'list', not 'gene'"),
        ({"term": None}, "about a term needs the field 'term'"),
        ({"genes": ["G001"]}, "about a term takes no genes"),
        ({"seed": "2"}, "seed takes a whole number, not '2'"),
        ({"seed": True}, "seed takes a whole number"),
        ({"pins": [17]}, "pins takes text, not 17"),
        ({"pins": "G001"}, "pins takes a list"),
        ({"sources": {"sequence": float("nan")}}, "sources takes a number"),
        ({"outcomes": [["G001", "confirmed"]]}, "outcomes needs 3 values"),
        ({"outcomes": [["G001", "maybe", "candidate"]]}, "'confirmed' or 'refuted', not 'maybe'"),
        ({"filters": {"above": True}}, "There is no filter 'above'"),
        ({"filters": {"above_cut": "no"}}, "above_cut takes true or false"),
        ({"filters": {"lead": ["twin"]}}, "no kind of lead 'twin'"),
        ({"parameters": {"k": 3}}, "auto has no parameter k"),
        ({"parameters": {"seed": 3}}, "seed as a field"),
        ({"method": "motif", "parameters": {"motifs": 3}}, "Motifs must be one of"),
        ({"method": "magic"}, "There is no method 'magic'"),
        ({"dataset": "elsewhere"}, "'elsewhere' is not a dataset"),
        ({"pins": ["G999"]}, "G999"),
    ],
)
def test_a_wrong_field_is_named(change, cause):
    text = json.dumps({"dataset": "toy", "kind": "term", "term": TERM} | change)
    with pytest.raises(InputError, match=cause):
        Question.from_json(text).ask()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"dataset": "toy",', "not valid JSON: .* line 1 column"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        ('["toy"]', "one JSON object"),
        ('{"kind": "term"}', "needs the field 'dataset'"),
    ],
)
def test_bad_json_is_named(text, cause):
    with pytest.raises(InputError, match=cause):
        Question.from_json(text)


def test_what_cannot_be_asked_again_is_refused():
    with pytest.raises(InputError, match=r"cannot hold TwoClassBalanced\(\)"):
        _ = pucore.predict_function("toy", TERM, pucore.TwoClassBalanced()).question
    with pytest.raises(InputError, match="withheld across the whole network"):
        _ = pucore.predict_network("toy", known_share=0.5).results["Reg1"].question
    question = pucore.rank_genes("toy", GENES[:8]).filtered(hide_operon_mates=True).question
    for write in (question.link, question.command):
        with pytest.raises(InputError, match="hide_operon_mates only for a regulator"):
            write()
