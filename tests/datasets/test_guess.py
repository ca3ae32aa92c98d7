import pytest

from pucore.datasets.building.guess import GENE_LIST, guess_kind


@pytest.mark.parametrize(
    ("name", "text", "kind"),
    [
        ("a.csv", "gene;heat;cold;salt\nA1;1,5;2;3\nB1;0,5;1;2", "expression"),
        (
            "a.txt",
            "id\tdescription\ts1\ts2\ts3\nA1\tkinase\t1\t2\t3\nB1\tpump\t4\t5\t6",
            "expression",
        ),
        ("a.txt", "gene,ctrl,treated\nA1,1.5,2\nB1,0.5,1", "expression"),
        ("esm.csv", "gene,e0,e1,e2\nA1,0.1,0.2,0.3\nB1,0.4,0.5,0.6", "embeddings"),
        ("a.txt", ">A1\nMKV\n", "proteins"),
        ("upstream.fa", ">A1\nACGT\n", "promoters"),
        ("a.txt", "format-version: 1.2\n\n[Term]\nid: GO:0000001\n", "ontology"),
        ("a.gmt", "set\tna\tA1\tB1", "annotations"),
        ("a.txt", "A1\tGO:0000001\nB1\tGO:0000002", "annotations"),
        ("a.txt", "A1\theat\nB1\theat\nC1\tcold", "annotations"),
        ("a.txt", "A1\tB1\t0.5\nB1\tC1\t0.7", "interactions"),
        (
            "a.txt",
            "protein1 protein2 fusion cooccurence combined_score\nA1 B1 0 0 400",
            "interactions",
        ),
        ("network.csv", "TF,target\nFur,entA\nFur,entB", "regulations"),
        ("a.tsv", "\tR1\tR2\tR3\nA1\t0\t1\t-1\nB1\t1\t0\t0", "regulations"),
        ("a.txt", "#tax_id\tGeneID\tPubMed_ID\n9606\t1\t2591067\n9606\t2\t1281457", "literature"),
        ("gene2pubmed.human", "9606\t1\t2591067\n9606\t2\t1281457", "literature"),
        (
            "a.csv",
            "symbol,PMID,year,title\nA1,2591067,1989,On A\nB1,1281457,1992,On B",
            "literature",
        ),
        ("a.csv", "gene,reference\nA1,2591067\nB1,1281457", "expression"),
        ("a.csv", "first,second,PMID\nA1,B1,2591067\nB1,C1,1281457", "interactions"),
        ("a.csv", "gene,pathway,PMID\nA1,heat,2591067\nB1,heat,1281457", "annotations"),
        ("a.tsv", "gene\toperon\nA1\tab\nB1\tab", "operons"),
        ("a.csv", "id,symbol,description\nY1,A1,kinase\nY2,B1,pump", "genes"),
        ("a.txt", "A1\nB1\nC1\n", GENE_LIST),
        ("a.txt", "A1, B1, C1", GENE_LIST),
        ("a.txt", "Transcription factor\nA1\nB1\n", "regulators"),
        ("a.xml", '<?xml version="1.0"?>\n<graphml></graphml>', "interactions"),
        ("a.csv", "Source,Target,Type,Id,Label,Weight\n0,1,Undirected,0,,1.5\n", "interactions"),
        (
            "a.tab",
            "Y1,A1,Y2,B1,Two-hybrid\nY2,B1,Y3,C1,Two-hybrid\nY1,A1,Y3,C1,PCA\n",
            "interactions",
        ),
        ("regulon.graphml", "<graphml></graphml>", "regulations"),
        (
            "proteinGroups.txt",
            "Protein IDs,Majority protein IDs,Q-value,LFQ intensity a,LFQ intensity b\nP1,P1,0,5,6",
            "expression",
        ),
    ],
)
def test_a_file_is_taken_for_what_it_holds(tmp_path, name, text, kind):
    (tmp_path / name).write_text(text)
    assert guess_kind(tmp_path / name) == kind
