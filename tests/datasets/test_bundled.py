"""The bundled datasets, against facts from textbooks."""

import io
import zipfile

import pytest

from pucore.datasets.build import preview
from pucore.datasets.building.examples import examples_zip
from pucore.datasets.building.guess import guess_kind
from pucore.datasets.building.plan import Input, Plan
from pucore.datasets.catalogue import BUNDLED, load
from pucore.datasets.gene_ids import gene_matcher
from pucore.datasets.tables import TABLES
from pucore.installation import BUNDLED_FOLDER
from pucore.sources.copies import copy_groups, paralogues


def test_every_source_is_credited_and_all_fits_in_92_mb():
    readme = (BUNDLED_FOLDER / "README.md").read_text(encoding="utf-8")
    for dataset in map(load, BUNDLED):
        sources = dataset.manifest.sources
        assert {s.kind for s in sources} == set(filter(dataset.has, TABLES)) - {"absent", "hits"}
        assert all(s.licence and s.credit and s.name in readme for s in sources)
    assert sum(path.stat().st_size for path in BUNDLED_FOLDER.rglob("*")) < 92e6


def test_yeast_knows_its_kinases_and_its_ribosome():
    yeast = load("yeast")
    hog1, act1, rpl3, rps3 = map(gene_matcher(yeast).gene, ["HOG1", "ACT1", "RPL3", "RPS3"])
    assert (hog1, yeast.manifest.releases) == ("YLR113W", ("2022", "2017"))
    for release in yeast.manifest.releases:
        kinase = yeast.term_labels(release).positives("GO:0004672")
        assert kinase[yeast.rows([hog1, act1])].tolist() == [True, False]
    expression = yeast.table("expression")
    assert expression.loc[rpl3].corr(expression.loc[rps3]) > 0.7


def test_yeast_of_2017_has_the_annotations_that_rest_on_several_kinds_of_evidence():
    rows = load("yeast").table("annotations")
    pps1 = rows.query("release == '2017' and gene == 'YBR276C' and term == 'GO:0008138'")
    assert sorted(pps1["evidence"]) == ["IDA", "IEA", "ISA"]


def test_yeast_has_the_interactome_with_its_papers():
    links = load("yeast").table("interactions").set_index(["gene_a", "gene_b"])
    # The transcription factor TFIIIC's subunits Tfc3 and Tfc1.
    assert links.at[("YAL001C", "YBR123C"), "papers"].startswith("37968396|")


@pytest.mark.parametrize(
    ("text", "symbol"),
    [
        *((text, "MYC") for text in ("myc", "ENSG00000136997.21", "4609", "P01106", "HGNC:7553")),
        ("MLL", "KMT2A"),
        ("52", "ACP1"),
    ],
)
def test_human_genes_are_found_by_each_kind_of_id(text, symbol):
    assert gene_matcher(load("human")).gene(text) == symbol


def test_human_knows_its_tissues_vocabularies_and_regulators():
    human = load("human")
    albumin = human.table("expression").loc["ALB"]
    assert set(albumin.nlargest(2).index) == {"GTEx: Liver", "HPA: Hepatocytes"}
    go = "2026", "2024", "2022", "2018"
    assert human.manifest.versions == [go, ("HPO 2025", "HPO 2019"), ("Reactome",)]
    assert human.table("expression").loc["RHO"].idxmax() == "HPA: Rod photoreceptor cells"
    for term in ("GO:0005929", "HP:0000510", "R-HSA-5617833"):
        members = human.term_labels().positives(term)
        assert members[human.rows(["BBS4", "HBB"])].tolist() == [True, False]
    assert "HP:0000001" not in human.term_labels().classes.index
    links = human.table("regulations").set_index(["regulator", "target"])
    famous = [("TP53", "CDKN1A"), ("TP53", "BAX"), ("TP53", "MDM2"), ("HIF1A", "VEGFA")]
    assert links.loc[famous, "sign"].tolist() == [1] * 4
    for repressor in ("MXD1", "SNAI1", "BCL6"):
        assert links.loc[repressor, "sign"].sum() < 0
    assert links.at[("MYC", "ODC1"), "papers"]
    assert not links.index.get_level_values("regulator").str.startswith("COMPLEX").any()


def test_human_has_no_absent_phenotype_and_every_gene_of_a_protein_has_its_terms():
    human = load("human")
    assert not human.term_labels().positives("HP:0001249")[human.rows(["ANTXR2"])].any()
    terms = human.term_labels("2018").read_for("molecular_function").positive
    for twins in (["HBA1", "HBA2"], ["SMN1", "SMN2"], ["H4C1", "H4C2"]):
        first, second = terms[human.rows(twins)].toarray()
        assert first.any() and (first == second).all()
    assert "Human Phenotype Ontology (2025-01-16)" in human.manifest.notices[0]


def test_human_carries_not_forward_and_knows_its_paralogues_and_papers():
    human = load("human")
    denied = human.table("annotations").query("negated")
    then, now = (denied[denied["release"] == name] for name in ("2018", "2026"))
    pairs = [set(zip(rows["gene"], rows["term"], strict=True)) for rows in (then, now)]
    assert pairs[1] < pairs[0] and len(pairs[1]) > 0.7 * len(pairs[0])
    labels = human.term_labels()
    for gene, term in pairs[1]:
        if term in labels.classes.index:
            assert labels.negatives(term)[human.rows([gene])[0]], (gene, term)
    hba1, hba2, hbb, alb = human.rows(["HBA1", "HBA2", "HBB", "ALB"])
    assert copy_groups(human)[hba1] == copy_groups(human)[hba2] != copy_groups(human)[hbb]
    assert paralogues(human)[[hba1]].toarray()[0, [hbb, alb]].tolist() == [1, 0]
    # This is the paper that identified BRCA1.
    assert 7545954 in human.table("literature").query("gene == 'BRCA1'")["paper"].tolist()


def test_ecoli_knows_its_regulons_complexes_and_sos_box():
    ecoli = load("ecoli")
    rec_a, lac_z, lac_y, flh_d = map(gene_matcher(ecoli).gene, ["recA", "lacZ", "lacY", "flhD"])
    signs = ecoli.table("regulations").set_index(["regulator", "target"])["sign"]
    assert signs["LexA", rec_a] == signs["LacI", lac_z] == -1
    assert flh_d in ecoli.table("regulators").set_index("regulator")["genes"]["FlhDC"]
    assert len(set(ecoli.operon_groups[ecoli.rows([lac_z, lac_y])])) == 1
    assert "CTGTATGAGCATACAG" in ecoli.table("promoters").set_index("gene")["sequence"][rec_a]
    assert ecoli.table("proteins").set_index("gene")["sequence"][lac_z].startswith("MTMITDSLAVVLQ")
    assert ecoli.manifest.labels_from_sequence
    assert ecoli.term_labels().sizes["GO:0003677"] > 100


@pytest.fixture(scope="module")
def examples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("examples")
    zipfile.ZipFile(io.BytesIO(examples_zip())).extractall(folder)
    return folder


@pytest.mark.parametrize(
    ("organism", "kinds"),
    [("yeast", {"annotations", "interactions", "proteins"}), ("ecoli", {"regulations", "operons"})],
)
def test_the_example_files_are_recognised_and_match(examples, organism, kinds):
    inputs = tuple(Input(guess_kind(path), path) for path in (examples / organism).iterdir())
    assert {given.kind for given in inputs} == {"genes", "expression", *kinds}
    assert not any(report.error or report.doubts for report in preview(Plan("", inputs)).reports)
