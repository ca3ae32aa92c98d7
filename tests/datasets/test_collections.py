"""Which annotation files are releases of one another, and which are offered together."""

import pytest

import pucore
from pucore.datasets.releases import release_pair
from pucore.errors import InputError
from tests.datasets.samples import LOCI, levels, told
from tests.simulated import GENES, curated, process_term

KINASE, TRANSLATION, NEWER = "GO:0004672", "GO:0006412", "GO:0999999"


def gmt(**sets):
    return "".join(f"{name}→na→{'→'.join(genes)}\n" for name, genes in sets.items())


def pairs(term, genes, evidence="IDA"):
    return "gene→term→evidence\n" + "".join(f"{gene}→{term}→{evidence}\n" for gene in genes)


def eggnog(genes):
    rows = "".join(f"{gene}→1.X→{KINASE}\n" for gene in genes)
    return f"## emapper-2.1.12\n#query→seed_ortholog→GOs\n{rows}"


@pytest.fixture
def annotated(made):
    return lambda files, **more: made(expression={"e.tsv": levels()}, annotations=files, **more)


def test_two_files_of_sets_are_both_offered_even_under_one_name(annotated):
    first, second = gmt(heat=LOCI[:8], c1=LOCI[8:16]), gmt(cold=LOCI[20:26], c1=LOCI[30:37])
    dataset = annotated({"a.gmt": first, "b.gmt": second})
    for release in (None, "a", "b"):
        sizes = dataset.term_labels(release).sizes.to_dict()
        assert sizes == {"heat": 8, "c1": 8, "cold": 6, "c1 (b)": 7}
    assert dataset.manifest.rival_releases == ()
    assert not pucore.track_record(pucore.predict_function(dataset, "cold")).measured


@pytest.mark.parametrize(
    ("files", "versions"),
    [
        ({"new.gmt": gmt(a=LOCI[:9], b=LOCI[9:20]), "old.gmt": gmt(a=LOCI[:6])}, True),
        ({"x.tsv": pairs(KINASE, LOCI[:9]), "y.tsv": pairs(KINASE, LOCI[:7])}, True),
        (
            {"go-2020.tsv": pairs(KINASE, LOCI[:9]), "go-2015.tsv": pairs(TRANSLATION, LOCI[:5])},
            True,
        ),
        ({"heat-2020.gmt": gmt(c1=LOCI[:9]), "cold-2021.gmt": gmt(c1=LOCI[20:29])}, False),
        ({"mf.tsv": pairs(KINASE, LOCI[:9]), "bp.tsv": pairs(TRANSLATION, LOCI[:9])}, False),
        ({"all.tsv": pairs(KINASE, LOCI[:50]), "few.tsv": pairs(KINASE, LOCI[:2])}, False),
        ({"curated.tsv": pairs(KINASE, LOCI[:9]), "out.annotations": eggnog(LOCI[:12])}, False),
        (
            {"curated.tsv": pairs(KINASE, LOCI[:9]), "iea.tsv": pairs(KINASE, LOCI[:12], "IEA")},
            False,
        ),
    ],
)
def test_only_versions_of_one_another_are_releases(annotated, files, versions):
    assert len(annotated(files).manifest.rival_releases) == 2 * versions


def test_sets_beside_two_releases_leave_their_track_record_and_get_none(made):
    base = curated()
    dataset = made(base=base, annotations={"mine.gmt": gmt(mine=GENES[:12])})
    assert dataset.manifest.versions == [("mine",), ("2015", "2010")]
    assert release_pair(dataset, "mine", "") is None
    records = [
        pucore.track_record(pucore.predict_function(one, process_term(0)))
        for one in (base, dataset)
    ]
    assert records[0].measured.gained.tolist() == records[1].measured.gained.tolist()
    assert not pucore.track_record(pucore.predict_function(dataset, "mine")).measured
    with pytest.raises(InputError, match="cannot also judge"):
        pucore.run_experiment(dataset, "chen-later", release="2010", later="mine")


def test_the_bundled_ontology_names_terms_and_loses_none(annotated, made):
    dataset = annotated({"a.tsv": pairs(KINASE, LOCI[:6])})
    later = made(base=dataset, annotations={"b.tsv": pairs(NEWER, LOCI[:7])})
    labels = later.term_labels()
    assert labels.classes.at[KINASE, "name"] == "protein kinase activity"
    assert labels.sizes[["GO:0016301", NEWER]].tolist() == [6, 7]
    assert [s.licence for s in later.manifest.sources if s.kind == "ontology"] == ["CC BY 4.0"]


def test_predictions_are_used_without_sequence_unless_curated_terms_are_there(drafted, annotated):
    draft = drafted(expression={"e.tsv": levels()}, annotations={"o.txt": eggnog(LOCI[:12])})
    assert draft.manifest.labels_from_sequence
    assert "sequence data is off" in told(draft)
    both = annotated({"o.txt": eggnog(LOCI[:12]), "c.tsv": pairs(KINASE, LOCI[:6])})
    assert not both.manifest.labels_from_sequence
    assert (both.term_labels().sizes[KINASE], both.term_labels(None, ()).sizes[KINASE]) == (6, 12)
