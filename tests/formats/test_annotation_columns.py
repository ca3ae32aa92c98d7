"""Which columns of an annotation table are its genes and terms, and which rows deny their term."""

import pytest

from pucore.errors import InputError
from pucore.formats.annotations import read_annotations
from tests.formats.samples import IDS, knowing, known, rows

SEIZURE = "HP:0001250"


@pytest.mark.parametrize(
    ("heading", "present", "absent"),
    [
        ("frequency", ["3/14", "10/10", "-"], ["0/14", "HP:0040285", "0%"]),
        ("frequency", ["HP:0040284", "0.5%", ""], ["0 of 6", "Excluded (0%)", "0"]),
        ("seen", ["HP:0040281", "1/2", "-"], ["HP:0040285", "0/2", "0/30"]),
        (
            "classification",
            ["Definitive", "Limited", ""],
            ["Refuted", "Disputed", "Absent"],
        ),
        ("present", ["1", "TRUE", "yes"], ["0", "FALSE", "no"]),
        ("excluded", ["0", "false", ""], ["1", "true", "Yes"]),
    ],
)
def test_stated_absence_is_never_a_positive(file, heading, present, absent):
    lines = [f"{g}→{SEIZURE}→{cell}\n" for g, cell in zip(IDS, present + absent, strict=True)]
    reading = read_annotations(file(f"gene→term→{heading}\n{''.join(lines)}"), known)
    assert rows(reading, "gene", "negated") == [(g, at > 2) for at, g in enumerate(IDS)]


def test_hpos_own_file_is_read_by_its_frequencies_and_the_one_without_them_refused(file):
    header = "ncbi_gene_id→gene_symbol→hpo_id→hpo_name→frequency→disease_id\n"
    lines = f"1→TFC3→{SEIZURE}→Seizure→0/14→OMIM:1\n2→VPS8→{SEIZURE}→Seizure→2/14→OMIM:1\n"
    reading = read_annotations(file(header + lines), known)
    assert rows(reading, "gene", "negated") == [("TFC3", True), ("VPS8", False)]
    header = "hpo_id→hpo_name→ncbi_gene_id→gene_symbol→disease_id\n"
    with pytest.raises(InputError, match="Give genes_to_phenotype"):
        read_annotations(file(f"{header}{SEIZURE}→Seizure→1→TFC3→OMIM:1\n"), known)


@pytest.mark.parametrize(
    ("cell", "terms"),
    [
        ("ko04140,ko04136", ["ko04136", "ko04140"]),
        ("ko:K00001, ko:K00002", ["ko:K00001", "ko:K00002"]),
        ("PF00069 PF07714", ["PF00069", "PF07714"]),
        ("2.7.11.1,1.1.1.-", ["1.1.1.-", "2.7.11.1"]),
        ("Autophagy; Glycine, serine metabolism", ["Autophagy", "Glycine, serine metabolism"]),
        ("Kinases|Ankyrin repeats", ["Ankyrin repeats", "Kinases"]),
        ("heat, cold", ["cold", "heat"]),
        ("heat, in part", ["heat, in part"]),
        ("1,2-dichloroethane degradation", ["1,2-dichloroethane degradation"]),
        ("NOTCH1 t(7;9) mutant", ["NOTCH1 t(7;9) mutant"]),
    ],
)
def test_a_cell_of_several_terms_gives_each_and_a_name_stays_whole(file, cell, terms):
    text = f"gene→pathway\n{IDS[0]}→{cell}\n{IDS[1]}→heat\n{IDS[2]}→cold\n"
    found = read_annotations(file(text), known).data
    assert sorted(found["term"][found["gene"] == IDS[0]]) == terms


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("gene→species→process", "{gene}→yeast→{term}"),
        ("gene→category→name", "{gene}→KEGG→{term}"),
        ("gene→class→module", "{gene}→ORF→{term}"),
        ("bait→prey→complex", "SET1→{gene}→{term}"),
        ("", "yeast→{gene}→{term}"),
    ],
)
def test_a_constant_column_is_neither_the_genes_nor_the_terms(file, header, row):
    pairs = [(gene, "heat" if at < 3 else "cold") for at, gene in enumerate(IDS)]
    lines = [row.format(gene=gene, term=term) for gene, term in pairs]
    reading = read_annotations(file("\n".join([header, *lines]).lstrip()), known)
    assert rows(reading, "gene", "term") == pairs


def test_a_file_may_still_hold_one_set(file):
    lines = "".join(f"{gene}→{at % 2 + 1}R→mine\n" for at, gene in enumerate(IDS))
    assert set(read_annotations(file(f"gene→arm→set\n{lines}"), known).data["term"]) == {"mine"}


def test_a_sorted_files_first_term_is_not_taken_for_a_constant(file):
    genes = [f"G{at}" for at in range(3000)]
    lines = "".join(f"{g}→KEGG→{'heat' if at < 2900 else 'cold'}\n" for at, g in enumerate(genes))
    found = read_annotations(file(f"gene→class→label\n{lines}"), knowing(*genes)).data
    assert found["term"].value_counts().to_dict() == {"heat": 2900, "cold": 100}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("blast.annot", "TFC3→GO:0006914→a protein\nTFC3→GO:0006914\n"),
        ("omicsbox.txt", "SeqName→Description→e-Value→GO IDs\nTFC3→a protein→0→P:GO:0006914\n"),
        ("GO.out", "qpid→ontology→goid→desc→ARGOT_PPV\nTFC3→BP→0006914→autophagy→0.7\n"),
        ("a.txt", "GeneID→TranscriptID→InterPro→GO Terms\nTFC3→T1→→GO_process: GO:0006914 - x\n"),
    ],
)
def test_an_annotators_terms_are_known_as_predictions(file, name, text):
    reading = read_annotations(file(text, name), known)
    assert reading.format.predicted
    assert rows(reading, "gene", "term") == [("TFC3", "GO:0006914")]


@pytest.mark.parametrize(
    "header", ["gene→cluster→avg_log2FC→p_val_adj→pct.1", "names→group→logfoldchanges→pvals_adj→x"]
)
def test_a_clusters_set_is_its_markers_and_not_all_that_was_tested(file, header):
    tests = ["T→2.5→1e-9", "T→-2.5→1e-9", "T→2.5→0.8", "B→3→1e-4", "B→0.1→0.9", "B→-3→1e-4"]
    lines = [f"{gene}→{test}→0.5\n" for gene, test in zip(IDS, tests, strict=True)]
    reading = read_annotations(file(f"{header}\n{''.join(lines)}"), known)
    assert rows(reading, "gene", "term") == [(IDS[0], "T"), (IDS[3], "B")]
    assert any("Left out 4 rows without" in note for note in reading.notes)
