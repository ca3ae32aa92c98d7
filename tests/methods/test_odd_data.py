"""Whatever the numbers, a method gives finite scores or refuses in words."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pucore
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from pucore.methods.table import METHODS
from pucore.regulation.profiles import gene_profiles
from pucore.tasks.method import Scores
from tests.simulated import GENES, simulated_tables

FEW = GENES[:75]
QUICK = {"genie3": {"trees": 10}, "bagging": {"bags": 3}, "spe-rne": {"C": 1, "gamma": 1}}


def dataset_of(folder, **sources):
    """Three modules of the simulated organism, with only these sources."""
    tables = {name: simulated_tables()[name] for name in ("genes", "regulators", "regulations")}
    tables["genes"], tables["regulators"] = tables["genes"][:75], tables["regulators"][:3]
    tables["regulations"] = tables["regulations"].query("target in @FEW")
    write_dataset(folder, Manifest("odd", simulated=True), tables | sources)
    return pucore.load(folder)


def numbers(rng, columns=8):
    return pd.DataFrame(rng.normal(size=(len(FEW), columns)), FEW).add_prefix("s")


def pairs():
    a, b = np.triu_indices(len(FEW), 1)
    return pd.DataFrame({"gene_a": np.array(FEW)[a], "gene_b": np.array(FEW)[b]})


def spoiled(rng):
    """With rows, regulators' among them, and columns that are extreme, flat, empty or copies."""
    values = numbers(rng).to_numpy(copy=True)
    rows = [*rng.permutation([0, 25, 50]), *rng.choice(len(FEW), 12)]
    for row, factor in zip(
        rows, np.resize(rng.permutation([1e-25, 1e-44, 1e30, 0, 1]), 15), strict=True
    ):
        values[row] *= factor
    values[rng.choice(len(FEW), 3)] = values[25]
    values[:, 1] *= rng.choice([0, 1e-30, 1])
    values[rng.random(values.shape) < 0.05] = rng.choice([np.nan, np.inf, 3e38])
    return pd.DataFrame(values, FEW).add_prefix("s")


def predict(dataset, method, **options):
    return pucore.predict_targets(dataset, "Reg1", method, **QUICK.get(method, {}), **options)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(3))
def test_extreme_values_give_finite_scores(tmp_path, seed):
    rng = np.random.default_rng(seed)
    links = pairs().sample(150, random_state=seed)
    links = links.assign(weight=rng.choice([1, 0.5, 1e-20, 1e-44], 150), network="odd")
    sources = {"expression": spoiled(rng), "embeddings": spoiled(rng), "interactions": links}
    dataset = dataset_of(tmp_path, **sources)
    for name, method in METHODS.items():
        options = {} if method.expression_only else {"sources": list(sources)}
        scores = predict(dataset, name, **options).scores
        assert np.isfinite(scores.score).all(), name
        assert scores.probability is None or np.isfinite(scores.probability).all(), name


@pytest.mark.parametrize("unit", [1, 1e-25, 1e25])
def test_profiles_are_correlations_in_any_unit_and_a_trace_of_a_value_is_none(tmp_path, unit):
    table = numbers(np.random.default_rng(0))
    table.iloc[40] = [3e-25, *[0] * 7]
    profiles = gene_profiles(dataset_of(tmp_path, expression=table * unit))
    assert not profiles[40].any()
    np.testing.assert_allclose(profiles[:40] @ profiles[:40].T, np.corrcoef(table[:40]), atol=1e-5)


FLAT = {
    "one value": ("expression", numbers(np.random.default_rng(0)) * 0 + 5),
    "a level for each gene": ("expression", pd.DataFrame(dict.fromkeys("abcdef", range(75)), FEW)),
    "one profile": ("expression", pd.DataFrame(np.add.outer(range(75), [1, 5, 2, 0, 3]), FEW)),
    "one sample": ("expression", numbers(np.random.default_rng(0), 1)),
    "constant features": ("embeddings", numbers(np.random.default_rng(0)) * 0 + 1),
    "all linked": ("interactions", pairs().assign(weight=1.0, network="all")),
    "only self hits": ("hits", pd.DataFrame({"gene_a": FEW, "gene_b": FEW, "log10_evalue": -50})),
}


@pytest.mark.parametrize("case", FLAT)
def test_data_with_no_variation_is_refused(tmp_path, case):
    table, values = FLAT[case]
    dataset = dataset_of(tmp_path, **{table: values})
    for name, method in METHODS.items():
        if table == "expression" or not method.expression_only:
            with pytest.raises(pucore.InputError, match="no variation to rank genes by"):
                predict(dataset, name)
    with pytest.raises(pucore.InputError, match="no variation"):
        pucore.rank_genes(dataset, FEW[:9])


@pytest.mark.parametrize("case", FLAT)
def test_a_flat_source_does_not_spoil_one_that_varies(tmp_path, case):
    table, values = FLAT[case]
    good = "embeddings" if table == "expression" else "expression"
    sources = {table: values, good: simulated_tables()[good].query("index in @FEW")}
    dataset = dataset_of(tmp_path, **sources)
    both, alone = (pucore.rank_genes(dataset, FEW[25:40], sources=s) for s in (None, [good]))
    assert np.corrcoef(both.scores.score, alone.scores.score)[0, 1] > 0.9


def test_a_score_that_is_no_number_never_leaves_a_method(toy, monkeypatch):
    score = np.where(np.arange(len(toy)) == 7, np.nan, 1)
    monkeypatch.setitem(
        METHODS, "auto", replace(METHODS["auto"], score=lambda *_: Scores(score, score > 0))
    )
    with pytest.raises(pucore.InputError, match="came out as no number"):
        predict(toy, "auto")
