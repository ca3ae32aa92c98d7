"""No option of a build is ignored in silence."""

import pandas as pd
import pytest

from pucore.datasets.build import make_dataset
from pucore.errors import InputError
from tests.formats.test_interactions import biogrid, mitab

FILES = {
    "levels.csv": "gene,a,b\nYAL001C,1.5,2\nYAL002W,0.5,3\nEFB1,2,1\n",
    "links.sif": "YAL001C pp YAL002W\n",
    "scored.csv": "a,b,score\nYAL001C,YAL002W,0.9\nYAL001C,EFB1,0.1\n",
    "biogrid.txt": biogrid("Organism"),
    "mitab.txt": mitab("YAL001C", "YAL002W"),
    "known.csv": "regulator,target\nYAL001C,YAL002W\n",
}


@pytest.fixture
def build(run_cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text.replace("→", "\t"))
    return lambda words: run_cli("build", "new", "--dry-run", *words.split())


@pytest.mark.parametrize(
    ("files", "option"),
    [
        ("--expression levels.csv", "--min-score 0"),
        ("--expression levels.csv", "--genetic"),
        ("--expression levels.csv", "--sum-by cluster"),
        ("--expression levels.csv", "--sheet counts"),
        ("--expression levels.csv", "--targets-in rows"),
        ("--expression levels.csv", "--labels-from-sequence"),
        ("--embeddings levels.csv", "--log"),
        ("--embeddings levels.csv", "--depth"),
        ("--interactions scored.csv", "--genes-in rows"),
        ("--interactions links.sif", "--min-score 0.5"),
        ("--interactions biogrid.txt", "--min-score 0.5"),
        ("--interactions mitab.txt", "--min-score 0.5"),
        ("--expression levels.csv --regulations known.csv", "--min-score 0.5"),
        ("--expression levels.csv --regulations known.csv", "--targets-in rows"),
    ],
)
def test_an_option_that_no_file_can_use_is_refused(build, files, option):
    assert build(files)[0] == 0
    code, _, error = build(f"{files} {option}")
    assert (code, option.split()[0] in error) == (2, True)


def test_an_option_that_some_files_use_is_named_by_the_others(build):
    code, _, report = build("--interactions scored.csv biogrid.txt --min-score 0.5 --genetic")
    assert code == 0
    scored, curated = report.split("biogrid.txt")
    assert "1 link below 0.5" in scored
    assert "(--genetic) has no effect" in scored
    assert "(--min-score) has no effect" in curated


@pytest.mark.parametrize(
    ("kind", "option"),
    [
        ("embeddings", {"log": True}),
        ("embeddings", {"depth": True}),
        ("expression", {"sum_by": "a"}),
    ],
)
def test_make_dataset_refuses_an_option_that_it_cannot_use(kind, option):
    frame = pd.DataFrame({"a": [1.5, 2], "b": [3, 0.5]}, ["YAL001C", "YAL002W"])
    with pytest.raises(InputError, match="has no effect"):
        make_dataset(**{kind: frame}, **option)
