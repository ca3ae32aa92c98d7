import pytest

from pucore import InputError, load
from pucore.tasks.terms import term_task, usable_terms


@pytest.fixture(scope="module")
def find():
    yeast = load("yeast")
    return lambda query: term_task(yeast, yeast.term_labels(), query)


@pytest.mark.parametrize(
    "query", ["GO:0004672", " go:0004672 ", "GO_0004672", "4672", "Protein Kinase Activity"]
)
def test_a_term_is_found_however_it_is_written(find, query):
    assert find(query).key == "GO:0004672"


def test_a_former_id_leads_to_its_successor(find):
    assert find("GO:0050222").key == "GO:0004672"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ("protein kinse activity", "Did you mean 'protein kinase activity'"),
        (
            "photosynthesis",
            r"has 0 known genes in yeast \(release 2022\), and learning needs at least 5",
        ),
        ("GO:0000012", r"\(GO:0000012\) has [1-4] known genes? in yeast \(release 2022\)"),
        ("molecular_function", "covers every gene"),
        ("GO:9999999", "There is no term"),
    ],
)
def test_a_term_that_cannot_be_used_gets_one_sentence(find, query, message):
    with pytest.raises(InputError, match=message):
        find(query)


def test_terms_of_all_three_aspects_are_offered(find):
    terms = usable_terms(find("4672").labels)
    assert terms["genes"].min() == 5
    assert terms["aspect"].nunique() == 3


@pytest.mark.parametrize("name", ["yeast", "ecoli"])
def test_every_small_term_of_every_release_is_refused_with_its_size(name):
    dataset = load(name)
    for labels in map(dataset.term_labels, dataset.manifest.releases):
        small = labels.sizes[labels.sizes < 5]
        assert set(small) >= {1, 2, 3, 4}
        for term, size in small.items():
            with pytest.raises(InputError) as refusal:
                term_task(dataset, labels, term)
            assert f"has {size} known {'gene' if size == 1 else 'genes'} in" in str(refusal.value)
