import numpy as np
import pandas as pd
import pytest

from pucore import load
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from pucore.evaluation.experiments import known_positives, sweep
from pucore.evaluation.experiments.table import explain, run_experiment
from pucore.regulation.links import regulator_labels
from pucore.tasks.task import Task
from tests.simulated import GENES, module_term, simulated_tables

TERMS = [module_term(module) for module in range(3)]


@pytest.fixture(scope="module")
def noise(tmp_path_factory):
    """Operon mates share a profile and their regulators. Beyond that nothing can be learned."""
    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("noise")
    operon = np.arange(len(GENES)) // 3
    profiles = rng.normal(size=(100, 60))[operon] + 0.1 * rng.normal(size=(len(GENES), 60))
    tables = {name: simulated_tables()[name] for name in ("genes", "ontology", "annotations")}
    terms = rng.permutation(tables["annotations"]["term"].to_numpy())
    links = np.argwhere((rng.random((100, 4)) < 0.15)[operon])
    tables |= {
        "annotations": tables["annotations"].assign(term=terms),
        "expression": pd.DataFrame(profiles, GENES).add_prefix("s"),
        "operons": pd.DataFrame({"gene": GENES, "operon": operon.astype(str)}),
        "regulations": pd.DataFrame(
            [(f"R{regulator}", GENES[gene], 0) for gene, regulator in links],
            columns=["regulator", "target", "sign"],
        ),
    }
    write_dataset(folder, Manifest("noise", simulated=True, releases=("old", "new")), tables)
    return load(folder)


def section(findings, title):
    table = next(one.table for one in explain(findings).sections if one.title.startswith(title))
    return table.set_index(table.columns[0])


def test_enlarging_first_finds_signal_in_noise_and_the_clean_protocol_does_not(noise):
    ap = run_experiment(noise, "leak-enlarging", term=TERMS).rows.groupby("method")["ap"].mean()
    assert ap["spe-rne"] < 0.3
    assert ap["spe-rne (leak)"] > 0.6


def test_split_operons_find_signal_in_noise_and_whole_ones_do_not(noise):
    findings = run_experiment(noise, "leak-operons")
    auroc = findings.tables["pooled"].set_index("method")["pooled_auroc"]
    assert auroc["sirene"] < 0.65
    assert auroc["sirene (leak)"] > 0.85
    assert "(leak)" in explain(findings).to_markdown()


def test_chens_tables_summarise_the_rows_beside_the_printed_figures(toy):
    findings = run_experiment(toy, "chen", term=TERMS, method=["twoclassbal", "spe-rne"])
    f1 = findings.rows.query("method == 'twoclassbal'")["f1"].to_numpy()
    assert section(findings, "Table 1").loc["Terms"].tolist() == [
        "3 [53]",
        "0 [17]",
        "0 [18]",
        "0 [11]",
    ]
    assert section(findings, "Table 3").at["twoclassbal", "<60"] == f"{f1.mean():.3f} [0.0912]"
    assert section(findings, "Table 4").at["twoclassbal", "<60"] == f"{f1.var(ddof=1):.3f} [0.0142]"
    assert section(findings, "Table 3").at["spe-rne", ">300"] == "– [0.4848]"


def test_table_6_confirms_a_term_only_if_the_later_release_has_it(toy):
    findings = run_experiment(toy, "chen-later", term=TERMS, method="twoclassbal", later="new")
    predictions, old, new = findings.tables["genes"], toy.term_labels(), toy.term_labels("new")
    assert predictions["gene"].nunique() == 10
    for one, row in zip(predictions.itertuples(), toy.rows(predictions["gene"]), strict=True):
        assert old.positive[[row]].nnz == 0
        assert one.confirmed == new.positives(one.term)[row]
    assert section(findings, "Fig. 1").at["Gained the term", "<60"] == "5.0"


def test_cerulos_curves_agree_with_its_table(toy):
    findings = run_experiment(toy, "cerulo", method=["sirene", "relevance"], sample=4)
    pooled = findings.tables["pooled"].set_index("method")
    for method, curve in findings.tables["curves"].groupby("method"):
        area = np.trapezoid(curve["true_rate"], curve["x"])
        assert area == pytest.approx(pooled.at[method, "pooled_auroc"], abs=0.01)
    assert section(findings, "Recall").at["sirene", "At 60% precision"].endswith("[44.5%]")
    assert pooled.at["sirene", "pooled_ap"] > pooled.at["relevance", "pooled_ap"]
    assert "SIRENE-Bias (leak)" in pooled.index


def test_a_point_of_a_sweep_is_that_method_on_that_seeds_split(toy):
    options = {"term": TERMS[:2], "vary": ["enlarge=0,2", "k=2,5"], "seeds": 2}
    findings = run_experiment(toy, "sweep", **options)
    alone = run_experiment(
        toy, "chen", term=TERMS[:2], method="spe-rne:enlarge=2,k=5", seed=1, resume=False
    )
    point = findings.rows.query("enlarge == 2 and k == 5")
    assert point.query("seed == 1")["ap"].tolist() == alone.table()["ap"].tolist()
    assert sweep.spread(findings, "f1").at[(2, 5), "mean"] == pytest.approx(point["f1"].mean())


@pytest.mark.parametrize("level", [0, 0.25, 1])
def test_contamination_is_the_share_of_hidden_links_among_the_negatives(toy, level):
    truth = regulator_labels(toy)
    told, fewer = (known_positives.keep_links(truth, share, 0) for share in (30, 1))
    assert (told.sizes == 6).all()
    assert (fewer.sizes == 1).all()
    assert (fewer.positive > told.positive).nnz == 0
    task = Task(toy, truth, "Reg0")
    negatives = known_positives.contaminated_negatives(task, Task(toy, told, "Reg0"), level, 0)
    assert negatives[task.positive].sum() == round(level * 13)
    assert negatives[~task.positive].all()


def test_more_known_links_help_and_with_all_known_nothing_contaminates(toy):
    findings = run_experiment(toy, "known-positives", share=[20, 100], sample=2, folds=2)
    auroc = findings.rows.pivot(index="method", columns="known", values="pooled_auroc")
    assert auroc.loc[list(known_positives.CONTAMINATIONS), 100].nunique() == 1
    assert auroc.at[known_positives.PLAIN, 100] > auroc.at[known_positives.PLAIN, 20]
    assert "20% of the links known" in explain(findings).verdict
