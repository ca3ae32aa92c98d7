"""CollecTRI assumes activation where no paper gives a sign."""

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.formats.regulations import read_regulations
from pucore.regulation.links import regulator_labels
from pucore.regulation.predict import likely_signs
from pucore.tasks.task import Task
from tests.simulated import GENES

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

TEXT_MINED, CURATED, SIGNED = (f"CollecTRI;{r}_CollecTRI" for r in ("ExTRI", "TRRUST", "SIGNOR"))


@pytest.mark.parametrize(
    ("name", "column", "signs"),
    [
        ("links", {"sources": [CURATED, CURATED, SIGNED, TEXT_MINED]}, [0, -1, 1, 0]),
        ("links", {"resources": [CURATED, "DoRothEA", "DoRothEA", CURATED]}, [0, -1, 1, -1]),
        (
            "links",
            {"sign_decision": ["default", "PMID", "PMID", "regulon"]},
            [0, -1, 1, 0],
        ),
        ("CollecTRI", {}, [0, -1, 0, -1]),
        ("links", {"sources": "our ChIP"}, [1, -1, 1, -1]),
    ],
)
def test_a_sign_that_may_be_the_assumed_one_is_unknown(tmp_path, name, column, signs):
    links = pd.DataFrame({"source": "MXD1", "target": GENES[:4], "weight": [1, -1, 1, -1]} | column)
    links.to_csv(path := tmp_path / f"{name}.csv", index=False)
    assert read_regulations(path).data["sign"].tolist() == signs


def test_a_weight_gives_the_sign_whatever_grades_stand_before_it(tmp_path):
    links = {"source": "A", "confidence": list("ABCA"), "target": GENES[:4], "score": [5, 3, 9, 2]}
    pd.DataFrame(links | {"weight": [1, -0.5, 0.33, -1]}).to_csv(tmp_path / "d.csv", index=False)
    assert read_regulations(tmp_path / "d.csv").data["sign"].tolist() == [1, -1, 1, -1]


@pytest.mark.parametrize(
    ("stated", "likely"),
    [
        ({(CURATED, 1): 14, (CURATED, -1): 6}, 0),
        ({(CURATED, 1): 12, (CURATED, -1): 6, (SIGNED, 1): 2}, 1),
        ({(CURATED, 1): 18, (SIGNED, -1): 2}, -1),
        ({(CURATED, 1): 6, (CURATED, -1): 14}, -1),
    ],
)
def test_likely_signs_lean_neither_to_the_assumption_nor_against_it(toy, stated, likely):
    rows = [link for link, times in stated.items() for _ in range(times)]
    links = pd.DataFrame(rows, columns=["sources", "mor"]).assign(source="G000", target=GENES[1:21])
    dataset = pucore.make_dataset(expression=toy.table("expression"), regulations=links)
    task = Task(dataset, regulator_labels(dataset), "G000")
    assert np.unique(likely_signs(task)[~task.positive]).tolist() == [likely]
