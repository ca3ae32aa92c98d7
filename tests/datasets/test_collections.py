"""Which annotation files are releases of one another, and which are offered together."""

from dataclasses import replace

import pytest

import pucore
from pucore.datasets.dataset import Dataset
from pucore.datasets.releases import release_pair
from pucore.errors import InputError
from pucore.methods.table import settings_for
from pucore.tasks.task import Task
from tests.datasets.samples import LOCI, levels, told
from tests.simulated import GENES, curated, module_term, process_term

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


def test_predictions_are_used_beside_curated_terms_but_not_their_iea(drafted, annotated):
    draft = drafted(expression={"e.tsv": levels()}, annotations={"o.txt": eggnog(LOCI[:12])})
    assert draft.manifest.labels_from_sequence
    assert "sequence data is off" in told(draft)
    gaf = pairs(KINASE, LOCI[10:16]) + f"{LOCI[30]}→{KINASE}→IEA\n"
    both = annotated({"o.txt": eggnog(LOCI[:12]), "c.tsv": gaf})
    sizes = [both.term_labels(None, codes).sizes[KINASE] for codes in (None, ["SEQ"], [])]
    assert sizes == [16, 6, 17]


def test_sequence_is_off_for_just_the_terms_that_it_predicted(made, toy):
    files = {"o.txt": eggnog(GENES[:12]), "c.tsv": pairs(KINASE, GENES[:6])}
    files["mine.gmt"] = gmt(mine=GENES[:9])
    bare = toy.only("proteins", "hits", "expression")
    dataset = made(base=bare, annotations=files)

    def uses_sequence(term, excluded=None):
        task = Task(dataset, dataset.term_labels(None, excluded), term)
        return "sequence" in settings_for().all_sources(task)

    assert not uses_sequence(KINASE)
    assert uses_sequence(KINASE, ["SEQ"])
    assert uses_sequence("mine")


def test_the_option_marks_only_the_unreviewed_file_as_predicted(tmp_path, run_cli):
    files = {
        "e.tsv": levels(),
        "guessed.tsv": pairs(KINASE, LOCI[:12], "IEA"),
        "curated.tsv": pairs(TRANSLATION, LOCI[:8]) + f"{LOCI[30]}→{TRANSLATION}→IEA\n",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text.replace("→", "\t"))
    expression, *annotations = (tmp_path / name for name in files)
    given = "--expression", expression, "--annotations", *annotations, "--labels-from-sequence"
    assert run_cli("build", tmp_path / "mine", *given)[0] == 0
    sizes = pucore.load(tmp_path / "mine").term_labels().sizes
    assert sizes[[KINASE, TRANSLATION]].tolist() == [12, 8]


def test_a_dataset_that_was_marked_as_a_whole_keeps_its_labels():
    """As formats 1 to 3 stored predictions."""
    rows = curated().table("annotations").assign(evidence="IEA")
    unmarked = curated(annotations=rows)
    stored = Dataset(replace(unmarked.manifest, labels_from_sequence=True), None, unmarked.files())
    assert stored.term_labels().digest == unmarked.term_labels(None, []).digest
    assert Task(stored, stored.term_labels(), process_term(0)).labels_from_sequence


@pytest.mark.parametrize(
    ("named", "size"), [(None, 20), (["IPI"], 20), ("ipi", 20), ([], 21), (["none", "IPI"], 21)]
)
def test_excluding_a_code_does_not_let_electronic_annotations_in(named, size):
    dataset = curated(releases=("2010",))
    labels = dataset.term_labels(None, named)
    assert labels.sizes[module_term(0)] == size
    assert dataset.term_labels(**labels.origin) is labels
