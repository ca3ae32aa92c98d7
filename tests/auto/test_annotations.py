"""A candidate's own annotations as a source."""

import re

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import average_precision_score

import pucore
from pucore.auto.evidence import brief_evidence, evidence
from pucore.auto.model import with_known_placed
from pucore.auto.scoring import score_all
from pucore.errors import InputError
from pucore.features.annotations import _name_vectors
from tests.simulated import (
    BROADER,
    ELECTRONIC,
    GENES,
    MODULE,
    MODULES,
    curated,
    curated_tables,
    module_term,
    process_term,
)

TERM = module_term(0)


@pytest.fixture(scope="module")
def one_release():
    return curated(("2010",))


def mean_ap(dataset, **settings):
    found = []
    for module in range(MODULES):
        result = pucore.predict_function(dataset, module_term(module), **settings)
        rows = result.candidates
        found.append(average_precision_score(MODULE[rows] == module, result.scores.score[rows]))
    return np.mean(found)


def test_they_find_what_noisy_data_cannot_unless_switched_off(one_release):
    assert mean_ap(one_release) > 0.9
    assert mean_ap(one_release, sources=["expression"]) < 0.5


def test_switched_off_the_electronic_ones_count_for_nothing(one_release):
    rows = curated_tables()["annotations"]
    without = curated(("2010",), annotations=rows[rows["evidence"] != "IEA"])
    first, second = (
        pucore.predict_function(dataset, TERM, sources=["expression"]).scores.score
        for dataset in (one_release, without)
    )
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize(
    ("row", "phrase"),
    [
        (ELECTRONIC, "has this term by an electronic annotation"),
        (BROADER, 'has the broader term "family 0 activity"'),
        (22, 'has "pathway0", like 20 known genes'),
    ],
)
def test_they_show_in_the_evidence(one_release, row, phrase):
    result = pucore.predict_function(one_release, TERM)
    assert evidence(result, row).query("source == 'annotations'")["detail"].tolist() == [phrase]
    assert phrase in result.table().loc[row, "evidence"]
    assert "annotations" not in set(evidence(result, 0)["source"])


def test_a_known_genes_place_sees_no_parent_and_no_electronic_copy(one_release):
    rows = curated_tables()["annotations"]
    own = rows[(rows["release"] == "2010") & (rows["term"] == TERM) & (rows["evidence"] == "IDA")]
    more = [own.assign(evidence="IEA"), own.assign(term="GO:2000000", evidence="TAS")]
    richer = curated(("2010",), annotations=pd.concat([rows, *more]))

    def beaten(dataset):
        result = pucore.predict_function(dataset, TERM)
        score, known = result.scores.score, result.task.positive
        return (score[known, None] > score[~known]).sum(axis=1)

    np.testing.assert_array_equal(beaten(one_release), beaten(richer))
    # Their shared pathway would put all twenty first.
    assert np.median(beaten(one_release)) < len(GENES) - 30


def test_a_known_gene_keeps_the_rank_that_the_data_gave_it():
    rng = np.random.default_rng(0)
    tested, scores = rng.normal(size=(2, 30, 50))
    known = rng.random(scores.shape) < 0.3
    placed = np.array(list(map(with_known_placed, scores, tested, known)))
    np.testing.assert_array_equal(placed[~known], scores[~known])
    for now, blind, own in zip(placed, tested, known, strict=True):
        np.testing.assert_array_equal(now.argsort().argsort()[own], blind.argsort().argsort()[own])


def test_a_held_out_gene_loses_its_electronic_annotations_too(one_release):
    hidden = np.arange(len(GENES)) == ELECTRONIC
    labels = one_release.term_labels()
    assert labels.electronic[[ELECTRONIC]].sum() == 2
    assert labels.hide_genes(hidden).electronic[[ELECTRONIC]].sum() == 0
    assert one_release.term_labels(excluded_evidence=[]).electronic.nnz == 0


def test_a_ranking_never_learns_from_a_later_release(one_release):
    alone = score_all(one_release, one_release.term_labels())
    for releases in (("2010", "2015"), ("2015", "2010")):
        both = curated(releases)
        found = score_all(both, both.term_labels("2010"))
        np.testing.assert_array_equal(found.score, alone.score)
        assert found.probability is None


@pytest.mark.parametrize(
    ("method", "sources", "why"),
    [
        ("auto", ["annotations"], "select a data source beside them"),
        ("twoclass", ["annotations", "expression"], "only for the method auto, on a term"),
    ],
)
def test_where_they_cannot_be_used_the_reason_is_given(one_release, method, sources, why):
    with pytest.raises(InputError, match=why):
        pucore.predict_function(one_release, TERM, method, sources=sources)


def test_a_list_reads_them_as_a_term_does(one_release):
    listed = GENES[:20]
    with_them, without = (
        pucore.rank_genes(one_release, listed, sources=sources)
        for sources in (None, ["expression"])
    )
    assert set(with_them.candidates[:5]) == {20, 21, 22, 23, 24} != set(without.candidates[:5])
    assert 'has "pathway0", like 20 known genes' in with_them.table().loc[22, "evidence"]
    # The listed genes share those terms too, which must not flatter their own test.
    first, second = (pucore.held_out(result).score for result in (with_them, without))
    np.testing.assert_array_equal(first, second)


def test_the_words_of_names_are_weighted_as_scikit_learn_does(one_release):
    labels = one_release.term_labels()

    def stems(name):
        return [word[:6] if word.isalpha() else word for word in re.findall(r"\w+", name)]

    theirs = TfidfVectorizer(analyzer=stems, binary=True).fit_transform(labels.classes["name"])
    ours = _name_vectors(labels)
    np.testing.assert_allclose((ours @ ours.T).toarray(), (theirs @ theirs.T).toarray(), atol=1e-6)


def test_a_term_that_most_genes_have_is_no_reason():
    rows = curated_tables()["annotations"]
    is_process = rows["aspect"] == "biological_process"
    rows = rows.assign(
        term=rows["term"].mask(is_process & (rows.index < len(rows) // 2), process_term(0))
    )
    result = pucore.predict_function(curated(("2010",), annotations=rows), TERM)
    assert not result.table()["evidence"].str.contains("pathway0").any()


def test_a_candidates_own_term_leaves_room_for_a_known_gene_in_brief(one_release):
    result = pucore.predict_function(one_release, TERM)
    known = evidence(result, ELECTRONIC).query("source != 'annotations'")["name"].iloc[0]
    (brief,) = brief_evidence(result, [ELECTRONIC])
    assert brief == f"like {known}; has this term by an electronic annotation"


def test_what_homologues_add_is_credited_to_known_genes_and_not_to_the_candidates_term():
    result = pucore.predict_function("yeast", "macroautophagy")
    found, (row,) = result.scores.model, result.task.dataset.rows(["YHR033W"])
    kinds = [type(one).__name__ for one in found.model.family.evidence]
    gains = dict(zip(kinds, found.gains[:, row], strict=True))
    own = evidence(result, row, top=100).set_index("row").at[row, "share"]
    assert gains["Homologues"] > 1
    assert own == pytest.approx(gains["OwnAnnotations"] / sum(gains.values()), rel=1e-4)
