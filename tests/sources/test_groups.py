"""Each source's date and group of evidence."""

import re
import tomllib
from dataclasses import replace

import pytest

import pucore
from pucore.datasets.build import build
from pucore.datasets.building.plan import Input, Plan
from pucore.datasets.manifest import ESM_SOURCE, Manifest, Source
from pucore.installation import BUNDLED, BUNDLED_FOLDER
from pucore.methods.table import AUTO
from pucore.sources.registry import sources_of


def described(dataset):
    return {name: (source.group, source.date) for name, source in sources_of(dataset).items()}


@pytest.fixture
def files(toy, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for at, name in enumerate(["fitness.csv", "sequence.csv", "t5.csv"]):
        toy.table("embeddings").iloc[:, at::3].add_prefix("f").to_csv(name, index_label="gene")
    for at, name in enumerate(["heat-2019.csv", "cold-2021-03.csv", "salt.csv"]):
        toy.table("expression").iloc[:, at::3].to_csv(name, index_label="gene")
    for at, name in enumerate(["first.csv", "second.csv"]):
        toy.table("interactions").iloc[at::2, :2].to_csv(name, index=False)
    return tmp_path


def test_the_bundled_datasets():
    assert described(pucore.load("yeast")) == {
        "sequence": ("sequence", "2017-01"),
        "expression": ("expression", "2000"),
        "interactions": ("interactions", "2023"),
        "embeddings": ("sequence", "2023"),
        "positions": ("positions", ""),
    }
    assert described(pucore.load("human")) == {
        "sequence": ("sequence", "2025-05"),
        "embeddings": ("sequence", "2023"),
        "expression": ("expression", "2023-06"),
        "interactions:BioGRID": ("interactions", "2024-04"),
        "interactions:IntAct": ("interactions", "2022-12"),
    }


@pytest.mark.parametrize("name", BUNDLED)
def test_the_recipe_states_the_dates_that_are_bundled(name):
    recipe = tomllib.loads((BUNDLED_FOLDER / "recipe" / f"{name}.toml").read_text("utf-8"))
    bundled = set(pucore.load(name).manifest.sources) - {ESM_SOURCE}
    assert {(source.name, source.date) for source in bundled} == {
        (fields["name"], fields.get("date", "")) for fields in recipe.values()
    }


def test_they_are_stated_or_follow_from_the_release_or_the_name(files, run_cli):
    (files / "sources.toml").write_text(
        '["t5.csv"]\nname = "ProtT5"\ngroup = "Sequence"\ndate = 2024-04-25\n'
        '["first.csv"]\nrelease = "4.4.232 of April 2024"\n'
    )
    code, _, report = run_cli(
        *("build", "d", "--sources", "sources.toml"),
        *("--expression", "heat-2019.csv", "cold-2021-03.csv"),
        *("--embeddings", "fitness.csv", "sequence.csv", "t5.csv"),
        *("--interactions", "first.csv", "second.csv", "--network", "A", "--network", "B 2020"),
    )
    assert code == 0, report
    dataset = pucore.load("d")
    assert described(dataset) == {
        "expression": ("expression", "2021-03"),
        "interactions:A": ("interactions", "2024-04"),
        "interactions:B 2020": ("interactions", "2020"),
        "embeddings": ("fitness", ""),
        "embeddings:sequence": ("sequence features", ""),
        "embeddings:t5": ("sequence", "2024-04-25"),
    }
    defaults = AUTO.default_sources(dataset, "term", labels_from_sequence=True)
    assert set(described(dataset)) - set(defaults) == {"embeddings:t5"}


def test_one_undated_file_leaves_its_source_undated(files):
    dataset = pucore.make_dataset(expression=["heat-2019.csv", "salt.csv"])
    assert described(dataset) == {"expression": ("expression", "")}


@pytest.mark.parametrize(
    ("release", "date"),
    [("2024_13", "2024"), ("20240230", "2024-02"), ("v12.0", ""), ("May 2022, 2.1", "2022-05")],
)
def test_only_a_possible_date_is_read_from_a_release(release, date):
    assert Source("expression", "levels.csv", release).completed("levels").date == date


def test_a_new_group_changes_the_digest_but_not_that_of_the_vectors(files):
    given = Input("embeddings", files / "fitness.csv")
    before = build("d", Plan("d", (given,)))
    restated = replace(given, source=Source("embeddings", "Fitness", group="expression"))
    after = build("d", Plan("d", (restated,), base=before))
    assert [source.group for source in after.manifest.sources] == ["expression"]
    assert before.manifest.files == after.manifest.files
    assert before.digest != after.digest
    assert before.only("embeddings").digest == after.only("embeddings").digest


@pytest.mark.parametrize(
    ("field", "cause"),
    [
        ('date = "04/2024"', "'04/2024', is not written as 2024"),
        ('date = "2024-13"', "'2024-13', is not written as 2024"),
        ('group = "fitness"', "first.csv cannot be put in the group 'fitness'"),
    ],
)
def test_a_bad_date_or_group_is_refused(files, run_cli, field, cause):
    (files / "sources.toml").write_text(f'["first.csv"]\n{field}\n')
    code, _, said = run_cli(
        "build", "d", "--interactions", "first.csv", "--sources", "sources.toml"
    )
    assert (code, cause in said) == (2, True)


def test_embeddings_that_were_stored_in_format_4_are_sequence():
    manifest = pucore.load("yeast").manifest
    text = re.sub(r"(?m)^(date|group|part) = .*\n", "", manifest.to_toml())
    text = re.sub(r"format_version = \d+", "format_version = 4", text)
    assert Manifest.parse(text.encode(), "").inputs_of("embeddings") == [ESM_SOURCE]
