"""What is said of a protein holds for every gene that encodes it."""

import pandas as pd
import pytest

import pucore

GENES = pd.DataFrame(
    {
        "gene": ["HBA1", "HBA2", "HBB", "ALB"],
        "aliases": ["P69905|HBH", "P69905|HBH", "P68871", "P02768"],
    }
)
LINKS = pd.DataFrame({"gene_a": ["HBA1", "HBA2", "HBB"], "gene_b": "ALB"})
OXYGEN = "GO:0005344"
GAF = "UniProtKB\t{}\t{}\t\t" + OXYGEN + "\tPMID:1\tIDA\t\tF\t\t\tprotein\ttaxon:9606\t2020\tX\n"

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize(
    ("text", "genes"),
    [
        (GAF.format("P69905", "HBA1") + GAF.format("P68871", "HBB"), ["HBA1", "HBA2", "HBB"]),
        (f"gene\tterm\nP69905\t{OXYGEN}\nP68871\t{OXYGEN}\n", ["HBA1", "HBA2", "HBB"]),
        (f"id\tsymbol\tterm\nUniProtKB:P69905\tHBA1\t{OXYGEN}\n", ["HBA1", "HBA2"]),
        (f"gene\tterm\nHBH\t{OXYGEN}\nHBB\t{OXYGEN}\n", ["HBB"]),
    ],
    ids=["GAF", "accessions", "beside a symbol", "an ambiguous alias is no accession"],
)
def test_each_gene_gets_the_proteins_terms(tmp_path, text, genes):
    (path := tmp_path / "terms.txt").write_text(text)
    dataset = pucore.make_dataset(genes=GENES, interactions=LINKS, annotations=path)
    assert dataset.table("annotations")["gene"].tolist() == genes


def test_each_gene_gets_the_proteins_sequence_and_partners(drafted):
    tables = drafted(
        genes={"genes.tsv": GENES.to_csv(sep="\t", index=False)},
        proteins={"p.fasta": ">sp|P69905|HBA_HUMAN Hemoglobin GN=HBA1 PE=1\nMVLSPEEK\n"},
        interactions={"links.tsv": "gene_a→gene_b\nP69905→P68871\nP68871→P02768\n"},
    ).tables
    assert tables["proteins"]["gene"].tolist() == ["HBA1", "HBA2"]
    assert tables["interactions"]["gene_a"].tolist() == ["ALB", "HBA1", "HBA2"]
