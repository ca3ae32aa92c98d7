import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pucore import InputError
from pucore.datasets.labels import Labels
from pucore.evaluation import protocols
from pucore.evaluation.experiments.study import sampled_terms
from pucore.evaluation.protocols import NO_FOLD, draw_folds, given_folds
from pucore.evaluation.tables import size_groups
from pucore.regulation.links import regulator_labels
from tests.simulated import GENES, MODULE, UNKNOWN, module_term

TERMS = [module_term(module) for module in range(3)]


def labels_of(positive):
    index = [f"T{column}" for column in range(positive.shape[1])]
    classes = pd.DataFrame({"name": index, "aspect": "molecular_function"}, index=index)
    return Labels.of("term", classes, positive)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.integers(2, 6))
def test_drawn_folds_keep_groups_whole_and_spread_the_smallest_class(seed, count):
    rng = np.random.default_rng(seed)
    groups = np.unique(rng.integers(60, size=120), return_inverse=True)[1]
    positive = rng.random((120, 4)) < 0.5
    positive[:, 0] = False
    positive[np.unique(groups, return_index=True)[1][:count], 0] = True
    folds = draw_folds(labels_of(positive), groups, count, seed)
    assert pd.Series(folds).groupby(groups).nunique().max() == 1
    assert sorted(folds[positive[:, 0]]) == list(range(count))


def test_a_held_out_gene_loses_every_label_and_is_not_trained_on(toy):
    protocol = protocols.cross_validation(toy, toy.term_labels(), TERMS)
    assert (sum(split.scored.astype(int) for split in protocol.splits) == 1).all()
    for split in protocol.splits:
        task = protocol.task(split, TERMS[0])
        assert task.labels.positive[split.hidden].nnz == 0
        assert not (task.positive | task.unlabeled)[split.scored].any()
    assert (protocol.tested[TERMS[0]] == ~UNKNOWN).all()


def test_given_folds_that_split_an_operon_hide_its_other_genes(toy):
    labels = regulator_labels(toy)
    protocol = protocols.cross_validation(toy, labels, ["Reg0"], np.arange(len(toy)) % 3)
    for split in protocol.splits:
        assert not set(toy.operon_groups[split.scored]) & set(toy.operon_groups[~split.hidden])
    assert "split operons" in protocol.description


def test_the_papers_split_holds_out_a_fifth_of_the_positives(toy):
    labels = toy.term_labels()
    protocol = protocols.single_split(toy, labels, TERMS)
    alone = protocols.single_split(toy, labels, TERMS[1:2])
    assert [labels.positives(key)[protocol.tested[key]].sum() for key in TERMS] == [4, 4, 4]
    assert (alone.tested[TERMS[1]] == protocol.tested[TERMS[1]]).all()


def test_a_later_release_tests_only_the_genes_then_unknown(toy):
    protocol = protocols.later_release(toy, toy.term_labels("old"), toy.term_labels("new"), TERMS)
    assert (protocol.tested[TERMS[0]] == UNKNOWN).all()
    assert not protocol.task(protocol.splits[0], TERMS[0]).positive[UNKNOWN].any()


def test_a_class_that_cannot_be_measured_is_left_out_with_its_reason(toy):
    folds = np.select([MODULE == 0, MODULE == 1], [NO_FOLD, 0], toy.operon_groups % 2)
    protocol = protocols.cross_validation(toy, toy.term_labels(), TERMS, folds)
    assert protocol.keys == TERMS[2:]
    assert protocol.left_out == {TERMS[0]: protocols.NO_POSITIVE, TERMS[1]: protocols.NO_TRAINING}
    with pytest.raises(InputError, match="each has no held-out positive"):
        protocols.cross_validation(toy, toy.term_labels(), TERMS[:1], folds)


def test_given_folds_match_names_and_refuse_a_gene_in_two(toy):
    table = pd.DataFrame({"gene": ["sim0", "G001", "nobody"], "fold": [7, 3, 3]})
    folds, unknown = given_folds(toy, table)
    assert (folds[:3].tolist(), unknown) == ([1, 0, NO_FOLD], ["nobody"])
    with pytest.raises(InputError, match="more than one fold"):
        given_folds(toy, table.assign(gene=["sim0", GENES[0], GENES[1]]))


def test_a_sample_has_the_papers_mix_of_sizes_and_grows_by_adding():
    sizes = np.repeat([10, 30, 80, 200, 400], 60)
    labels = labels_of(np.arange(500)[:, None] < sizes)
    sample = sampled_terms(labels, 99)
    assert size_groups(labels.sizes[sample]).value_counts(sort=False).tolist() == [53, 17, 18, 11]
    assert labels.sizes[sample].min() == 30
    assert set(sampled_terms(labels, 40)) < set(sample)
