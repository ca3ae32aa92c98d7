import pandas as pd
import pytest

from pucore.errors import InputError
from pucore.formats.regulations import read_regulations
from pucore.formats.regulators import read_regulators
from tests.formats.samples import knowing, rows, said

LINKS = [("CRP-cAMP", "araB", 1), ("CRP-cAMP", "lacZ", 1), ("Fur", "fepA", -1)]
COLUMNS = ("regulator", "target", "sign")
known = knowing("araB", "lacZ", "fepA", "fur", "crp")
MATRIX = pd.DataFrame({"CRP-cAMP": [1, 1, 0], "Fur": [0, 0, -1]}, ["araB", "lacZ", "fepA"])


def lines(pattern, up="+", down="-"):
    return "".join(pattern.format(r, t, up if s > 0 else down) + "\n" for r, t, s in LINKS)


SAVED = {
    "bare.tsv": lines("{}→{}→{}"),
    "target-first.csv": "target,TF,effect\n" + lines("{1},{0},{2}"),
    "trrust.tsv": lines("{}→{}→{}→123456", "Activation", "Repression"),
    "weights.csv": "source,target,is_directed,weight\n" + lines("{},{},1,{}", "1.0", "-1.0"),
    "lists.tsv": "regulator→targets→sign\nCRP-cAMP→araB, lacZ→+\nFur→fepA→-\n",
    "network.sif": lines("{0}→{2}→{1}", "activates", "represses"),
    "network_tf_gene.txt": "# Copies and Copyright-Notice\n#\t RegulonDB is free, for some\n"
    "# Columns:\n# (1) Transcription Factor (TF) ID\n# (2) Transcription Factor (TF) Name\n"
    "# (3) Gene ID regulated by the TF (regulated gene)\n# (4) Gene regulated by the TF\n"
    "# (5) Regulatory effect of the TF on the regulated gene (+ activator, - repressor)\n"
    + lines("ECK12→{}→ECK13→{}→{}→[GEA, BPP]→Strong→"),
    "NetworkRegulatorGene.tsv": "# License\n# (1) regulatorId\n1)regulatorId→2)regulatorName"
    "→3)RegulatorGeneName→4)regulatedId→5)regulatedName→6)function→7)confidenceLevel\n"
    + lines("RDB1→{}→crp→RDB2→{}→{}→S"),
    "matrix.csv": MATRIX.to_csv(),
    "matrix-from-r.tsv": MATRIX.to_csv(sep="\t", index_label=False, quoting=2),
    "matrix-with-gaps.csv": MATRIX.to_csv().replace(",0", ","),
    "matrix-with-remarks.csv": MATRIX.assign(Lrp=0, remark="seen twice").to_csv(),
    "matrix-by-regulator.csv": MATRIX.T.to_csv(index_label="regulator"),
}


@pytest.mark.parametrize("guide", [None, known])
@pytest.mark.parametrize("name", SAVED)
def test_every_form_gives_the_same_signed_links(file, name, guide):
    assert rows(read_regulations(file(SAVED[name], name), guide), *COLUMNS) == LINKS


def test_targets_are_in_rows_unless_the_ids_or_the_user_say_otherwise(file):
    path = file(MATRIX.T.to_csv())
    assert rows(read_regulations(path, known)) == LINKS
    assert rows(read_regulations(path, targets_in="columns")) == LINKS
    assert "targets in rows" in said(read_regulations(path))


def test_a_dataset_that_knows_few_of_the_targets_does_not_turn_the_matrix(file):
    path = file(MATRIX.to_csv())
    assert rows(read_regulations(path, knowing("CRP-cAMP", "Fur", "lacZ"))) == LINKS


def test_ones_and_zeros_say_whether_there_is_a_link_and_not_its_sign(file):
    assert set(read_regulations(file(MATRIX.abs().to_csv())).data["sign"]) == {0}
    assert rows(read_regulations(file("G1→G2→1\nG1→G3→0\nG2→G3→1\n"))) == [
        ("G1", "G2", 0),
        ("G2", "G3", 0),
    ]


def test_conflicting_signs_become_unknown_and_self_regulation_stays(file):
    text = "fur→fur→+\nfur→fur→-\nfur→fepA→?\nfur→fepA→-\nfur→lacZ→+-\n"
    expected = [("fur", "fepA", -1), ("fur", "fur", 0), ("fur", "lacZ", 0)]
    assert rows(read_regulations(file(text))) == expected


@pytest.mark.parametrize(
    "text",
    ["gene,a,b,c\nA1,0.3,1.2,2.5\nB1,0.7,3.1,0.9\n", ",T1,T2\nA1,TRUE,FALSE\nB1,TRUE,TRUE\n"],
)
def test_a_matrix_of_anything_else_is_refused(file, text):
    with pytest.raises(InputError, match="0 for no link"):
        read_regulations(file(text))


def test_regulators_list_their_genes_and_aliases(file):
    text = "regulator→genes→aliases\nIHF→ihfA, ihfB→HimAD\nppGpp→→\n"
    assert rows(read_regulators(file(text))) == [("IHF", "ihfA|ihfB", "HimAD"), ("ppGpp", "", "")]
