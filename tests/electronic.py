"""The curated organism, in which some genes still have their module's function only by IEA."""

import pandas as pd

from pucore.datasets.folder import write_dataset
from tests.simulated import GENES, MODULE_SIZE, curated, curated_tables, module_term

#: The last genes of the first modules, each with the term that no release confirms for it.
INFERRED = [(GENES[MODULE_SIZE * module + 24], module_term(module)) for module in range(6)]


def write_with_electronic(folder):
    tables = curated_tables()
    rows = [("2015", *pair, "molecular_function", "IEA", False) for pair in INFERRED]
    stated = tables["annotations"]
    tables["annotations"] = pd.concat([stated, pd.DataFrame(rows, columns=stated.columns)])
    write_dataset(folder, curated().manifest, tables)
    return folder
