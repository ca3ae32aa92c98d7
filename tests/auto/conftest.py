import numpy as np
import pandas as pd
import pytest

from pucore.datasets.catalogue import load
from pucore.datasets.folder import write_dataset
from pucore.datasets.labels import Labels
from pucore.datasets.manifest import Manifest
from pucore.tasks.task import Task
from tests.simulated import simulated_tables


@pytest.fixture(autouse=True)
def fresh_cache(monkeypatch, tmp_path_factory):
    """A fit kept from an earlier run would hide a change to the code."""
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path_factory.getbasetemp() / "auto"))


@pytest.fixture(scope="session")
def simulate(tmp_path_factory):
    """The simulated dataset with only the named tables beside genes and labels, some replaced."""

    def make(*kept, **replaced):
        names = ("genes", "ontology", "annotations", "regulations", "regulators", *kept)
        tables = {name: table for name, table in simulated_tables().items() if name in names}
        folder = tmp_path_factory.mktemp("simulated")
        manifest = Manifest("toy", "simulated", simulated=True, releases=("old", "new"))
        write_dataset(folder, manifest, tables | replaced)
        return load(folder)

    return make


@pytest.fixture(scope="session")
def plain(simulate):
    """Every source, and no operons."""
    return simulate("hits", "expression", "interactions", "embeddings")


@pytest.fixture
def listed():
    def task(dataset, rows, negatives=()):
        masks = [np.isin(np.arange(len(dataset)), chosen)[:, None] for chosen in (rows, negatives)]
        classes = pd.DataFrame({"name": ["list"], "aspect": ""}, index=["list"])
        return Task(dataset, Labels.of("list", classes, *masks), "list")

    return task
