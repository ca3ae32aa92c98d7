"""The curated organism with simulated papers, some of which came out after its first release."""

import numpy as np
import pandas as pd

from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest
from tests.simulated import GENES, MODULE_SIZE, MODULES, curated_tables

#: PubMed had not reached this number by 2010.
LATER = 24_000_000
#: Of each module's genes, by their place in it: one is named with known genes, and one only later.
CITED, CITED_LATER = 22, 23
SHARED = 5


def cited_tables():
    rng, papers = np.random.default_rng(2), []
    for first in range(0, MODULES * MODULE_SIZE, MODULE_SIZE):
        papers += [
            (1000 + first + n, [first + CITED, *range(first, first + n + 1)]) for n in range(SHARED)
        ]
        papers.append((LATER + first, [first + CITED_LATER, first]))
    alone = rng.choice(len(GENES), 900)
    papers += [(rng.choice([5000, LATER + 5000]) + n, [row]) for n, row in enumerate(alone)]
    links = [(GENES[row], paper, "") for paper, rows in papers for row in rows]
    return curated_tables() | {"literature": pd.DataFrame(links, columns=["gene", "paper", "date"])}


def write_cited(folder, releases=("2015", "2010")):
    write_dataset(folder, Manifest("cited", simulated=True, releases=releases), cited_tables())
