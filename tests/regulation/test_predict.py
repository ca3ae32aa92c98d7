import io
import shlex
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics.pairwise import rbf_kernel

import pucore
from pucore import InputError, predict_network, predict_targets
from pucore.api import network
from pucore.api.result import rank
from pucore.cache.decorator import forget
from pucore.regulation import pairs
from pucore.regulation.links import keep_share, regulator_labels
from pucore.regulation.predict import target_table
from pucore.regulation.profiles import profile_kernel
from pucore.regulation.regulators import regulator_task
from tests.simulated import MODULE, UNKNOWN, write_simulated


def read(text):
    return pd.read_csv(io.StringIO(text), sep="\t")


def test_sirenes_kernel_has_sigma_8_on_445_standardised_arrays():
    rng = np.random.default_rng(0)
    standardised = stats.zscore(rng.normal(size=(6, 445)) + 2 * rng.normal(size=445), axis=1)
    expected = rbf_kernel(standardised, gamma=1 / (2 * 8**2))
    np.testing.assert_allclose(profile_kernel(standardised / 445**0.5, 8), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("query", "key"), [(" reg1 ", "Reg1"), ("wee", "Tiny"), ("sim25", "Reg1"), ("G011", "Duo")]
)
def test_a_regulator_is_found_by_name_alias_or_gene(mixed, query, key):
    assert regulator_task(mixed, regulator_labels(mixed), query).key == key


@pytest.mark.parametrize(
    ("query", "message"),
    [("Tinny", "Did you mean 'Tiny'"), ("sim40", "no known link starts"), ("Ghost", "neither")],
)
def test_a_regulator_that_cannot_be_used_says_why(mixed, query, message):
    with pytest.raises(InputError, match=message):
        predict_targets(mixed, query, "sirene")


def test_too_few_targets_fall_back_on_clr_and_no_profile_on_sirene(mixed):
    few = predict_targets(mixed, "Tiny", "sirene")
    assert "1 known target, too few for SIRENE" in few.scores.notes[0]
    assert (few.scores.score == predict_targets(mixed, "Tiny", "clr").scores.score).all()
    metabolite = predict_targets(mixed, "iron", "aracne")
    assert metabolite.settings.method_name == "sirene"
    assert "no expression profile" in metabolite.scores.notes[0]


def test_candidates_have_their_likely_sign_and_operon_mates_are_marked(toy):
    for module, sign in ((1, 1), (2, -1)):
        table = target_table(predict_targets(toy, f"Reg{module}", "sirene"))
        assert (table.loc[np.flatnonzero((module == MODULE) & UNKNOWN), "sign"] == sign).all()
        assert table.loc[table["shares_operon"] == 1, "operon"].tolist() == [f"op{module}-0"]


@pytest.mark.parametrize("seed", range(5))
def test_a_share_keeps_whole_operons_of_one_regulator_and_grows_with_the_share(toy, seed):
    labels, groups = regulator_labels(toy), toy.operon_groups
    less, more = (keep_share(labels, s, seed, regulator="Reg1", groups=groups) for s in (0.3, 0.6))
    kept, withheld = more.positives("Reg1"), labels.positives("Reg1") & ~more.positives("Reg1")
    assert abs(kept.sum() - 0.6 * 19) <= 1
    assert not set(groups[kept]) & set(groups[withheld])
    assert kept[less.positives("Reg1")].all()
    assert more.sizes.drop("Reg1").equals(labels.sizes.drop("Reg1"))


def test_a_result_on_a_share_is_reproduced_by_its_own_lines(saved_toy, run_cli):
    result = predict_targets("toy", "Reg1", "sirene", known_share=0.5, seed=3)
    expected = result.table(10)["gene"].tolist()
    printed = read(run_cli(*shlex.split(result.question.command(10))[1:])[1])
    assert printed["gene"].tolist() == expected
    assert printed["withheld"].sum() >= 4
    namespace = {}
    exec(result.question.python(10), namespace)
    assert namespace["table"]["gene"].tolist() == expected


def test_the_merged_network_is_each_regulators_own_answer_also_from_disk(mixed, monkeypatch):
    merged = predict_network(mixed, "posonly")
    forget(None)
    monkeypatch.setattr(network, "parallel_map", None)
    alone = predict_targets(mixed, "Reg3", "posonly").scores
    for found in (merged, predict_network(mixed, "posonly")):
        assert (found.results["Reg3"].scores.match == alone.match).all()
        assert found.results["Reg3"].scores.notes == alone.notes
    assert set(merged.notes) == {"Tiny", "Ghost"}
    links = merged.links(top=4)
    assert links["known"].sum() == regulator_labels(mixed).positive.nnz
    assert (links[links["known"] == 0].groupby("regulator").size() == 4).all()
    assert links["score"].is_monotonic_decreasing


def test_a_stand_in_keeps_its_order_but_cannot_top_the_network(mixed):
    results = dict(predict_network(mixed, "sirene").results)
    stand_in = results.pop("Tiny")
    assert (stand_in.order == predict_targets(mixed, "Tiny", "clr").order).all()
    assert stand_in.scores.score.max() <= max(
        r.scores.score[r.candidates[0]] for r in results.values()
    )


def test_posonly_on_pairs_scores_an_operon_without_its_labels(toy, monkeypatch):
    trained_on = []

    def leaking(dataset, labels, negatives, settings):
        trained_on.append(negatives.any(axis=1) | (labels.positive.sum(axis=1) > 0))
        return np.tile(np.isin(toy.operon_groups, toy.operon_groups[trained_on[-1]]), (12, 1)).T

    monkeypatch.setattr(pairs, "pair_decisions", leaking)
    model = predict_targets(toy, "Reg1", "posonly-pairs", seed=77).scores.model
    assert (np.sum(trained_on, axis=0) == 2).all()
    assert not model.decisions.any()


@pytest.mark.parametrize("method", ["sirene", "motif", "posonly-pairs"])
def test_held_out_genes_are_scored_afresh_and_are_no_negatives(toy, method):
    result = predict_targets(toy, "Reg1", method)
    hidden = np.isin(np.arange(300), [27, 28, 60, 61])
    task = replace(result.task, labels=result.task.labels.hide_genes(hidden))
    scores = rank(task, result.settings).scores
    assert scores.took_as_negative is None or not scores.took_as_negative[hidden].any()
    assert (scores.score[hidden] != result.scores.score[hidden]).all()


def test_the_users_motifs_supply_the_negatives(toy):
    labels = regulator_labels(toy)
    positive = labels.positive.toarray()
    positive[30:40, 0] = True  # Reg0 and Reg1 now meet on ten genes.
    result = predict_targets(toy, "Reg1", "motif", motifs=["fan-in"])
    task = replace(result.task, labels=labels.with_positive(positive))
    scores = rank(task, result.settings).scores
    assert np.argwhere(scores.model.from_motifs).tolist() == [[0, 1], [25, 0]]
    assert scores.took_as_negative[0]
    assert "random pairs were added" in scores.notes[0]


def test_the_command_lists_every_regulator_and_names_the_stand_in(mixed, run_cli):
    code, out, err = run_cli("targets", mixed.folder, "--method", "sirene", "--top", "all")
    table = read(out)
    assert code == 0
    assert (table.groupby("regulator").size() == 300).all()
    assert set(table.loc[table["method"] == "clr", "regulator"]) == {"Tiny"}
    assert "Falling back on CLR" in err
    assert "Ghost has neither" in err


@pytest.mark.parametrize(
    ("options", "message"),
    [(["--known-share", "0"], "above 0"), (["--method", "motif", "--motifs", "ffl"], "fan-out")],
)
def test_bad_options_exit_2_with_no_output(toy, run_cli, options, message):
    code, out, err = run_cli("targets", toy.folder, "--regulator", "Reg1", *options)
    assert (code, out) == (2, "")
    assert message in err


def test_a_dataset_without_links_says_what_to_add(tmp_path, run_cli):
    write_simulated(tmp_path, without=("regulations", "regulators"))
    code, _, err = run_cli("targets", tmp_path)
    assert code == 2
    assert "--regulations" in err


def test_withheld_targets_count_as_right_when_held_out():
    whole, half = (
        pucore.held_out(pucore.predict_targets("ecoli", "Fur", "clr", known_share=share))
        for share in (1, 0.5)
    )
    assert (half.ap, half.auroc, half.f1) == (whole.ap, whole.auroc, whole.f1)
    for method in ("sirene", "auto"):
        test = pucore.held_out(pucore.predict_targets("ecoli", "Fur", method, known_share=0.5))
        np.testing.assert_array_equal(test.truth, whole.truth)
        assert "withheld count as right" in test.protocol
