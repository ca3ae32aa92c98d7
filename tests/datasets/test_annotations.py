import pandas as pd

from pucore.datasets.ontology import Ontology, term_labels
from pucore.datasets.tables import COLUMNS, empty_table

F, P = "molecular_function", "biological_process"
GENES = pd.Index(list("abcde"))
ONTOLOGY = Ontology(
    pd.DataFrame(
        [
            ("root", F, F, "", ""),
            ("enzyme", "enzyme", F, "root", ""),
            ("kinase", "kinase", F, "enzyme|signalling", "old"),
            ("signalling", "signalling", P, "", ""),
        ],
        columns=list(COLUMNS["ontology"]),
    )
)


def labels_of(*statements, ontology=ONTOLOGY, excluded=("IEA",)):
    rows = [("r", gene, term, F, evidence, negated) for gene, term, evidence, negated in statements]
    table = pd.DataFrame(rows, columns=list(COLUMNS["annotations"]))
    return term_labels(table, GENES, ontology, excluded)


def test_positives_rise_within_their_aspect_and_old_ids_are_followed():
    labels = labels_of(("a", "old", "IDA", False), ("b", "enzyme", "IDA", False))
    assert labels.sizes.to_dict() == {"enzyme": 2, "kinase": 1}


def test_not_is_never_positive_and_holds_for_descendants():
    labels = labels_of(
        ("a", "kinase", "IDA", False), ("b", "enzyme", "IDA", True), ("c", "kinase", "IDA", True)
    )
    assert GENES[labels.positives("enzyme")].tolist() == ["a"]
    assert GENES[labels.negatives("kinase")].tolist() == ["b", "c"]
    assert GENES[labels.negatives("enzyme")].tolist() == ["b"]


def test_nd_roots_and_filtered_evidence_leave_a_gene_unknown():
    statements = [
        ("a", "kinase", "IDA", False),
        ("b", "kinase", "IEA", False),
        ("c", "kinase", "ND", False),
        ("d", "root", "IDA", False),
    ]
    assert GENES[labels_of(*statements).annotated(F)].tolist() == ["a"]
    assert GENES[labels_of(*statements, excluded=()).annotated(F)].tolist() == ["a", "b"]


def test_gene_sets_need_no_ontology():
    labels = labels_of(("a", "my set", "", False), ontology=Ontology(empty_table("ontology")))
    assert labels.sizes.to_dict() == {"my set": 1}


def test_a_hidden_gene_loses_every_label():
    labels = labels_of(
        ("a", "kinase", "IDA", False), ("a", "signalling", "IDA", False), ("b", "old", "IDA", True)
    )
    hidden = labels.hide_genes(GENES.isin(["a", "b"]))
    assert (hidden.positive.nnz, hidden.negative.nnz) == (0, 0)
    assert hidden.digest != labels.digest
