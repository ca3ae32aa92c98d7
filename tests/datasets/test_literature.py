"""Adding papers to a dataset."""

import io

import pandas as pd
import pytest

import pucore
from pucore.datasets.archive import export_zip, import_zip

FILES = {
    "papers-2024-09.csv": "gene,pmid\nsim1,111111\nsim2,222222\n",
    "undated.csv": "gene,pmid\nsim2,222222\nsim3,333333\n",
    "papers-2022.csv": "gene,pmid\nG001,111111\n",
}
DATED = [["G001", 111111, "2022"], ["G002", 222222, "2024-09"], ["G003", 333333, ""]]


@pytest.fixture
def files(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)
    return [tmp_path / name for name in FILES]


def rows(dataset):
    return dataset.table("literature")[["gene", "paper", "date"]].to_numpy().tolist()


@pytest.mark.parametrize("step", [1, -1])
def test_a_link_has_the_date_of_the_earliest_file_that_has_it(toy, files, step):
    assert rows(pucore.make_dataset(base=toy, literature=files[::step])) == DATED


def test_the_command_adds_to_the_papers_of_its_base_and_a_zip_keeps_them(
    toy, files, tmp_path, run_cli
):
    folder = tmp_path / "cited"
    assert run_cli("build", folder, "--base", toy.folder, "--literature", *files[:2])[0] == 0
    code, _, report = run_cli("build", folder, "--base", folder, "--literature", files[2])
    assert code == 0 and "3 links to 3 papers" in report
    dataset = pucore.load(folder)
    assert rows(dataset) == DATED
    assert [one.date for one in dataset.manifest.inputs_of("literature")] == ["2024-09", "", "2022"]
    import_zip(io.BytesIO(export_zip(dataset)), tmp_path / "copy")
    assert rows(pucore.load(tmp_path / "copy")) == DATED


def test_a_frame_is_dated_by_its_name_and_adds_no_gene(toy):
    links = pd.DataFrame({"gene": ["sim1", "sim2", "other"], "paper": [111111, 222222, 333333]})
    with pytest.warns(UserWarning, match="other"):
        dataset = pucore.make_dataset(base=toy, literature={"2020": links})
    assert rows(dataset) == [["G001", 111111, "2020"], ["G002", 222222, "2020"]]
    assert len(dataset) == len(toy)


def test_gene2pubmed_is_matched_by_the_entrez_ids_of_a_gene_table(tmp_path):
    genes = pd.DataFrame({"gene": ["TP53", "MDM2"], "aliases": ["GeneID:7157", "GeneID:4193"]})
    levels = pd.DataFrame({"a": [0.5, -1.5], "b": [1.5, 0.5], "c": [0.1, 0.2]}, genes["gene"])
    path = tmp_path / "gene2pubmed"
    path.write_text("#tax_id\tGeneID\tPubMed_ID\n9606\t7157\t9843981\n10090\t22059\t9843981\n")
    dataset = pucore.make_dataset(genes=genes, expression=levels, literature=path)
    assert rows(dataset) == [["TP53", 9843981, ""]]
