import pytest

import pucore
from pucore import InputError
from pucore.analysis.search import better_dataset, hits_in, term_hits
from pucore.datasets.gene_ids import gene_matcher


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("glycolysis", "glycolytic process"),
        ("apoptosis", "apoptotic process"),
        ("repair DNA", "DNA repair"),
        ("  Repair of DNA ", "DNA repair"),
        ("kinases", "kinase activity"),
        ("mitochondria", "mitochondrion"),
        ("TCA cycle", "tricarboxylic acid cycle"),
        ("translation", "translation"),
        ("macroauto", "macroautophagy"),
        ("go:0006914", "autophagy"),
        ("6914", "autophagy"),
    ],
)
def test_a_term_is_found_by_the_words_that_people_use(query, best):
    assert term_hits(pucore.load("yeast").term_labels(), query, 5)[0].title == best


@pytest.mark.parametrize("query", ["zebra stripes", "(a+)+$ qq", "\\ ñ"])
def test_unrelated_terms_are_not_offered(query):
    assert term_hits(pucore.load("yeast").term_labels(), query, 5) == []


def test_a_command_offers_the_same_terms():
    with pytest.raises(InputError, match="Did you mean 'glycolytic process'"):
        pucore.predict_function("yeast", "glycolysis")


@pytest.mark.parametrize(
    ("query", "best"),
    [
        ("lexa", ("regulator", "LexA", "ecoli")),
        ("HOG1", ("gene", "YLR113W", "yeast")),
        ("PYK1", ("gene", "YAL038W", "yeast")),
        ("flagellum bacterial-type", ("term", "GO:0009288", "ecoli")),
    ],
)
def test_one_search_finds_terms_regulators_and_genes(query, best):
    hit = hits_in([pucore.load("yeast"), pucore.load("ecoli")], query)[0]
    assert (hit.kind, hit.key, hit.dataset) == best


def test_another_dataset_is_offered_only_if_it_knows_clearly_more():
    yeast, ecoli = pucore.load("yeast"), pucore.load("ecoli")
    genes = ["recA", "lexA", "uvrA", "uvrB", "sulA", "nonsense"]
    assert better_dataset(gene_matcher(yeast).report(genes), [ecoli]) == (ecoli, 5)
    assert better_dataset(gene_matcher(ecoli).report(genes), [yeast]) is None
    assert better_dataset(gene_matcher(yeast).report(["qq1", "qq2", "recA"]), [ecoli]) is None
