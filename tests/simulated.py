"""A simulated organism: 12 modules of 25 genes, visible in every source."""

import numpy as np
import pandas as pd

from pucore.datasets.dataset import Dataset
from pucore.datasets.folder import write_dataset
from pucore.datasets.manifest import Manifest

MODULES, MODULE_SIZE = 12, 25
GENES = [f"G{row:03d}" for row in range(MODULES * MODULE_SIZE)]
MODULE = np.repeat(np.arange(MODULES), MODULE_SIZE)
#: The last five genes of each module are never annotated, so they are there to be found.
UNKNOWN = np.tile(np.arange(MODULE_SIZE) >= 20, MODULES)
ROOT = "GO:0003674"


def module_term(module):
    return f"GO:10000{module:02d}"


def simulated_tables(seed=0):
    rng = np.random.default_rng(seed)
    ids = np.array(GENES)
    count = len(ids)
    a, b = np.triu_indices(count, 1)
    together = MODULE[a] == MODULE[b]

    def profiles(columns, noise):
        centres = rng.normal(size=(MODULES, columns))
        values = centres[MODULE] + noise * rng.normal(size=(count, columns))
        return pd.DataFrame(values, index=ids, columns=[f"s{i}" for i in range(columns)])

    def sequences(letters):
        text = ["".join(rng.choice(list(letters), 80)) for _ in ids]
        return pd.DataFrame({"gene": ids, "sequence": text})

    def pairs(inside, outside):
        linked = rng.random(len(a)) < np.where(together, inside, outside)
        return pd.DataFrame({"gene_a": ids[a[linked]], "gene_b": ids[b[linked]]})

    expression = profiles(40, 1.6)
    hits = pairs(0.15, 0.003)
    hits["log10_evalue"] = -rng.uniform(0, 30, len(hits))
    self_hits = pd.DataFrame({"gene_a": ids, "gene_b": ids, "log10_evalue": -80.0})
    function = "molecular_function"
    ontology = [(ROOT, function, function, "", "")]
    ontology += [(f"GO:200000{i}", f"family {i} activity", function, ROOT, "") for i in range(4)]
    ontology += [
        (module_term(m), f"module {m} activity", function, f"GO:200000{m // 3}", "")
        for m in range(MODULES)
    ]
    annotations = [
        (release, ids[row], module_term(MODULE[row]), function, "IDA", False)
        for release, known in (("old", ~UNKNOWN), ("new", np.ones(count, bool)))
        for row in np.flatnonzero(known)
    ]
    links = [
        (f"Reg{m}", ids[row], 1 if m % 2 else -1)
        for m in range(MODULES)
        for row in np.flatnonzero((m == MODULE) & ~UNKNOWN)[1:]
    ]
    rows = np.arange(count)
    return {
        "genes": pd.DataFrame(
            {
                "gene": ids,
                "name": [f"sim{row}" for row in rows],
                "aliases": "",
                "description": [f"Simulated gene of module {m}" for m in MODULE],
            }
        ),
        "proteins": sequences("ACDEFGHIKLMNPQRSTVWY"),
        "promoters": sequences("ACGT"),
        "hits": pd.concat([hits, self_hits]),
        "expression": expression.mask(rng.random(expression.shape) < 0.03).drop(ids[7::50]),
        "embeddings": profiles(16, 1.5),
        "interactions": pairs(0.12, 0.004).assign(weight=1.0, network="simulated"),
        "ontology": pd.DataFrame(
            ontology, columns=["term", "name", "aspect", "parents", "old_ids"]
        ),
        "annotations": pd.DataFrame(
            annotations, columns=["release", "gene", "term", "aspect", "evidence", "negated"]
        ),
        "regulators": pd.DataFrame(
            {"regulator": [f"Reg{m}" for m in range(MODULES)], "genes": ids[::25], "aliases": ""}
        ),
        "regulations": pd.DataFrame(links, columns=["regulator", "target", "sign"]),
        "operons": pd.DataFrame(
            {"gene": ids, "operon": [f"op{r // 25}-{r % 25 // 2}" for r in rows]}
        ),
        "positions": pd.DataFrame(
            {"gene": ids, "chromosome": "1", "start": rows * 1000 + 1, "end": rows * 1000 + 900}
        ).assign(strand="+"),
    }


def write_simulated(folder, without=()):
    tables = {name: table for name, table in simulated_tables().items() if name not in without}
    releases = ("old", "new") if "annotations" in tables else ()
    write_dataset(folder, Manifest("toy", "simulated", simulated=True, releases=releases), tables)


def process_term(module):
    return f"GO:30000{module:02d}"


#: Of each module's five unannotated genes, by their place in it.
ELECTRONIC, BROADER, BY_EXPERIMENT, BY_HOMOLOGY = 20, 21, (20, 21, 22), (23,)


def curated_tables():
    """With a second aspect, IEA, and the releases 2010 and 2015, between which four of each
    module's five unannotated genes gain its function. Only noisy expression compares genes."""
    tables, rng = simulated_tables(), np.random.default_rng(1)
    function, process = "molecular_function", "biological_process"
    terms = [(process, process, process, "", "")]
    terms += [(process_term(m), f"pathway{m}", process, process, "") for m in range(MODULES)]
    rows = []
    for row, (gene, module) in enumerate(zip(GENES, MODULE, strict=True)):
        place, term = row % MODULE_SIZE, module_term(module)
        both = [(process_term(module), process, "IMP")]
        both += [(term, function, "IDA")] * (place < 20)
        both += [(term, function, "IEA")] * (place == ELECTRONIC)
        both += [(f"GO:200000{module // 3}", function, "IDA")] * (place == BROADER)
        later = [(term, function, "IMP")] * (place in BY_EXPERIMENT)
        later += [(term, function, "IBA")] * (place in (*BY_HOMOLOGY, BY_EXPERIMENT[0]))
        rows += [("2010", gene, *one, False) for one in both]
        rows += [("2015", gene, *one, False) for one in both + later]
    noise = 3.5 * rng.normal(size=tables["expression"].shape)
    ontology = tables["ontology"]
    return {
        "genes": tables["genes"],
        "expression": tables["expression"] + noise,
        "ontology": pd.concat([ontology, pd.DataFrame(terms, columns=ontology.columns)]),
        "annotations": pd.DataFrame(rows, columns=tables["annotations"].columns),
    }


def curated(releases=("2015", "2010"), **replaced):
    tables = curated_tables() | replaced
    rows = tables["annotations"]
    tables["annotations"] = rows[rows["release"].isin(releases)]
    manifest = Manifest("curated", "simulated", simulated=True, releases=releases)
    return Dataset.in_memory(manifest, tables)
