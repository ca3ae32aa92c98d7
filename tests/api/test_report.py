"""A report's own command and Python lines must give its table again."""

import io
import os
import re
import shlex
import shutil
import subprocess
import sys
from html import unescape
from pathlib import Path

import pandas as pd
import pytest

import pucore
from pucore.api.report import REPORTED, result_report
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from tests.apps import downloads, open_page
from tests.simulated import GENES, module_term, simulated_tables

QUESTIONS = {
    "term": lambda dataset: pucore.predict_function(
        dataset,
        module_term(2),
        "spe-rne",
        release="new",
        excluded_evidence=[],
        sources={"sequence": 0.5, "expression": 1},
        m=1.5,
        C=3,
        seed=4,
    ),
    "regulator": lambda dataset: pucore.predict_targets(
        dataset, "Reg3", "sirene", known_share=0.5, seed=2
    ),
    "list": lambda dataset: pucore.rank_genes(dataset, GENES[:9], negatives=GENES[30:33]),
}


def report_of(result):
    return result_report(result)


def block(report, language):
    return unescape(re.search(f'<pre class="{language}">(.*?)</pre>', report, re.DOTALL)[1])


@pytest.mark.skipif(not shutil.which("sh"), reason="the command is written for a POSIX shell")
@pytest.mark.parametrize("kind", QUESTIONS)
def test_the_command_and_the_python_lines_reproduce_the_result(saved_toy, tmp_path, kind):
    result = QUESTIONS[kind]("toy")
    report, expected = report_of(result), result.table(REPORTED)

    names = {}
    exec(block(report, "python"), names)
    pd.testing.assert_frame_equal(names["table"], expected)

    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    printed = subprocess.check_output(
        ["sh", "-ec", block(report, "shell")], cwd=tmp_path, env=os.environ | path, text=True
    )
    table = pd.read_csv(io.StringIO(printed), sep="\t")
    assert table["gene"].tolist() == expected["gene"].tolist()
    assert table["score"].tolist() == pytest.approx(expected["score"].tolist(), abs=1e-5)

    for part in ("simulated data", saved_toy.digest, result.settings.method.citation, "with seed"):
        assert part in unescape(report)
    assert str(tmp_path) not in report


def test_names_and_descriptions_stay_text(tmp_path):
    tables = simulated_tables()
    markup = "</script><img src=x onerror=alert(1)>"
    tables["genes"] = tables["genes"].assign(name=markup, description=markup)
    write_dataset(tmp_path, Manifest("toy", "simulated", simulated=True, releases=("old",)), tables)
    report = report_of(pucore.predict_function(tmp_path, module_term(0), "twoclassbal"))
    assert "<img src=x" not in report
    assert "&lt;img src=x" in report


@pytest.mark.parametrize(
    ("name", "link", "passes"),
    [
        ("gene_function", {"only": "unknown_function"}, "unknown_function == 1"),
        (
            "gene_function",
            {"only": "predicted|unknown_function"},
            "predicted == unknown_function == 1",
        ),
        ("gene_function", {"search": "OF MODULE 1"}, "description.str.contains('module 1')"),
        ("regulation", {"new_operons": 1, "search": "sim2"}, "shares_operon == 0"),
        ("gene_list", {"only": "predicted"}, "predicted == 1"),
    ],
)
def test_a_report_saved_with_filters_reproduces_its_own_genes(
    saved_toy, tmp_path, monkeypatch, run_cli, name, link, passes
):
    monkeypatch.chdir(tmp_path)
    offered = downloads(monkeypatch)
    shown = open_page(name, dataset="toy", **link).dataframe[-1].value["gene"].tolist()[:REPORTED]
    report = next(make for file, make in offered.items() if file.endswith(".html"))()
    assert shown
    assert re.findall(r"<td>(G\d{3})</td>", report) == shown
    assert "after these filters" in report

    names = {}
    exec(block(report, "python"), names)
    assert names["table"]["gene"].tolist() == shown
    *writing, command = map(shlex.split, block(report, "shell").splitlines())
    for words in writing:
        Path(words[-1]).write_text("\n".join(words[2:-2]))
    printed = pd.read_csv(io.StringIO(run_cli(*command[1:])[1]), sep="\t")
    assert printed["gene"].tolist() == shown
    assert printed.eval(passes).all()


def test_a_search_is_only_text_in_the_command_and_may_find_nothing(saved_toy, run_cli):
    result = pucore.predict_function("toy", module_term(2)).filtered(search="--x 'a' $(b) [")
    code, output, _ = run_cli(*shlex.split(block(report_of(result), "shell"))[1:])
    assert (code, len(output.splitlines())) == (0, 1)
