import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import Manifest
from pucore.regulation.regulators import own_genes, regulator_rows
from tests.simulated import simulated_tables


def test_a_complex_keeps_its_subunits_in_the_order_given():
    regulators = pd.DataFrame({"regulator": ["Pair"], "genes": "G007|G002", "aliases": ""})
    tables = {"genes": simulated_tables()["genes"], "regulators": regulators}
    dataset = Dataset.in_memory(Manifest("pair", simulated=True), tables)
    assert regulator_rows(dataset)["Pair"].tolist() == [7, 2]
    assert own_genes(dataset).nonzero()[1].tolist() == [2, 7]
