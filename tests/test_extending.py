"""Editing a copy of pucore as docs/architecture.md says, and using it in a process of its own."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.simulated import module_term, write_simulated

ROOT = Path(__file__).resolve().parent.parent

SOURCE = '''
import numpy as np

from pucore.sources.base import DataSource
from pucore.sources.vectors import unit


class Numbering(DataSource):
    """Simulated modules are runs of 25 genes, which no table that is left here tells."""

    kind = "numbering"
    tables = ("genes",)
    legend = "Numbered alike"

    def vectors(self):
        rows = np.arange(len(self.dataset))
        return [unit(np.eye(12)[rows // 25] + 0.1 * np.sin(np.outer(rows, np.arange(12))))]
'''
EVIDENCE = '''
import numpy as np

from pucore.features.base import Clue, Evidence


class NextNumber(Evidence):
    """Simulated modules are runs of 25 genes, which noisy expression hardly tells."""

    candidates_only = %s

    def features(self, pairs):
        module = np.arange(len(self.dataset)) // 25
        same = (module[:, None] == module) & ~np.eye(len(module), dtype=bool)
        yield "known in its run", np.sqrt(pairs.known @ same)

    def clue(self, task, row, gain):
        return Clue(row, gain, "numbering", ("numbered among known genes",), "numbered alike")
'''
LEARNER = '''
from pucore.learners.twoclass import TwoClass


class Sparing(TwoClass):
    """Takes every other unlabeled row as a negative."""

    def _choose_negatives(self, problem):
        return problem.unlabeled[::2]
'''
ROW = '_learner("sparing", "Sparing SVM", "Spares half.", "Enough.", "Toy", "sparing:Sparing", C),'


@pytest.fixture
def copy(tmp_path):
    for folder in ("pucore", "pages", ".streamlit"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("*.pyc"))
    (tmp_path / "data").symlink_to(ROOT / "data")
    return tmp_path


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert text.count(old) == 1
    path.write_text(text.replace(old, new), encoding="utf-8")


def found_by(copy, script, cache="cache"):
    """What `script` leaves in `found`, when it runs on the copy."""
    variables = {"PYTHONPATH": str(ROOT), "PUCORE_CACHE": str(copy / cache)}
    script = f"import json, pucore\n{script}\nprint(json.dumps(found))"
    options = {"cwd": copy, "env": os.environ | variables | {"PUCORE_DATA": str(copy / "saved")}}
    output = subprocess.check_output([sys.executable, "-c", script], text=True, **options)
    return json.loads(output.splitlines()[-1])


def test_a_source_is_one_file_that_methods_evidence_and_networks_all_use(copy):
    (copy / "pucore/sources/numbering.py").write_text(SOURCE)
    others = ["proteins", "hits", "expression", "interactions", "embeddings", "promoters"]
    write_simulated(copy / "saved/toy", without=[*others, "positions", "operons"])
    found = found_by(
        copy,
        f"""
from pucore.analysis.similarity_network import class_graph
from pucore.figures.network.drawing import drawing
from pucore.methods.table import methods_for
from tests.apps import open_page

results = {{
    method.name: pucore.predict_function("toy", "{module_term(4)}", method.name)
    for method in methods_for("term")
}}
auto = results["auto"]
network = drawing(class_graph(auto, auto.candidates[:5]))
found = {{
    "modules": {{name: int(r.candidates[0]) // 25 for name, r in results.items()}},
    "evidence": auto.table(1)["evidence"].item(),
    "regulator": pucore.predict_targets("toy", "Reg4").table(1)["evidence"].item(),
    "legend": [entry["label"] for entry in network["legend"]],
    "links": [edge["title"] for edge in network["edges"]],
    "menu": open_page("gene_function", dataset="toy").sidebar.pills[0].options,
}}
""",
    )
    assert len(found["modules"]) == 10
    assert set(found["modules"].values()) == {4}
    assert "(numbering similarity 0." in found["evidence"]
    assert "numbering similarity" in found["regulator"]
    assert "Numbered alike" in found["legend"]
    assert found["links"]
    assert all("numbering similarity" in link for link in found["links"])
    assert found["menu"] == ["numbering", "annotations"]


@pytest.mark.parametrize("candidates_only", [False, True])
def test_a_kind_of_evidence_is_one_file_and_its_weight_is_learned(copy, candidates_only):
    script = """
from tests.simulated import GENES, curated, curated_tables, module_term, simulated_tables

tables = {name: simulated_tables()[name] for name in ("regulators", "regulations")}
tables["expression"] = 0.7 * simulated_tables()["expression"] + 0.3 * curated_tables()["expression"]
dataset, options = curated(**tables), {"sources": ["expression"]}
kinds = [
    [pucore.predict_function(dataset, module_term(m), **options) for m in range(12)],
    [pucore.predict_targets(dataset, f"Reg{m}", **options) for m in range(12)],
    [pucore.rank_genes(dataset, GENES[25 * m :][:24], **options) for m in range(12)],
]
found = {
    "right": [sum(int(r.candidates[0] // 25 == m) for m, r in enumerate(own)) for own in kinds],
    "named": ["numbered among" in own[4].table(1)["evidence"].item() for own in kinds],
    "tested": pucore.held_out(kinds[0][4]).ap,
}
"""
    before = found_by(copy, script)
    (copy / "pucore/features/numbering.py").write_text(EVIDENCE % candidates_only)
    after = found_by(copy, script)
    assert max(before["right"]) < 12
    if candidates_only:
        # Only the terms have two releases to learn its weight from, and no test may see it.
        assert after["right"] == [12, *before["right"][1:]]
        assert (after["named"], after["tested"]) == ([True, False, False], before["tested"])
    else:
        assert (after["right"], after["named"]) == ([12] * 3, [True] * 3)
        assert after["tested"] > 0.9 > before["tested"]


def test_a_method_is_one_file_and_one_row_also_in_the_playground(copy):
    (copy / "pucore/learners/sparing.py").write_text(LEARNER)
    edit(copy / "pucore/methods/table.py", "_ROWS = (", f"_ROWS = ({ROW}")
    write_simulated(copy / "saved/toy")
    found = found_by(
        copy,
        f"""
import pandas as pd
from pucore.cli.main import pucore as program
from tests.apps import open_page, words

words_of_command = "function toy --term {module_term(4)} --method sparing --C 2 -o out.tsv"
program(words_of_command.split(), standalone_mode=False)
result = pucore.predict_function("toy", "{module_term(4)}", "sparing", C=2)
playground = open_page("playground", view="compare", left="sparing")
found = {{
    "same": pd.read_csv("out.tsv", sep="\\t")["gene"].tolist() == result.table(50)["gene"].tolist(),
    "test": pucore.held_out(result).beats_chance,
    "figures": list(result.figures()),
    "page": words(open_page("gene_function", dataset="toy", method="sparing").markdown),
    "playground": [box.value for box in playground.selectbox if box.label == "Left"],
    "refusals": words(playground.warning),
}}
""",
    )
    assert found["same"]
    assert found["test"]
    assert "iteration" in found["figures"]
    assert "Sparing SVM puts" in found["page"]
    assert (found["playground"], found["refusals"]) == (["sparing"], "")


def test_changed_code_gives_no_stale_answer(copy):
    write_simulated(copy / "saved/toy")
    script = """
result = pucore.predict_targets("toy", "Reg1", "sirene")
network = pucore.predict_network("toy", "sirene").results["Reg1"]
found = [s.score.tolist() for s in (result.scores, network.scores, pucore.held_out(result))]
"""
    before = found_by(copy, script)
    assert len(list((copy / "cache").rglob("*.npy"))) > 3
    edit(copy / "pucore/regulation/profiles.py", "(2 * sigma**2)", "(3 * sigma**2)")
    after = found_by(copy, script)
    assert after == found_by(copy, script, cache="empty")
    assert all(old != new for old, new in zip(before, after, strict=True))
