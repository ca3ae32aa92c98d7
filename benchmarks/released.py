"""The scores of `auto` as it was released, with its own data and today's annotations.

Its commit is unpacked from git, and this file is run again there, in a process of its own.
"""

import io
import os
import pickle
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pucore import load
from pucore.auto.scoring import AUTO
from pucore.datasets.dataset import Dataset
from pucore.datasets.tables import TABLES
from pucore.tasks.method import Settings
from pucore.tasks.task import Task

COMMIT = "2aba695"


def released_scores(
    dataset: Dataset, keys: pd.Index, without: tuple[str, ...] = ()
) -> pd.DataFrame:
    """Return these terms of the default release by the genes. Genes that it lacks come last.

    The dataset must be a bundled one, perhaps with other annotations. `without` names sources.
    """
    tables = {name: dataset.table(name) for name in ("annotations", "ontology")}
    releases = {name: getattr(dataset.manifest, name) for name in ("releases", "collections")}
    here, question = Path(__file__).resolve(), (dataset.name, tables, releases, keys, without)
    git = ["git", "archive", COMMIT, "pucore", "data"]
    archive = io.BytesIO(subprocess.check_output(git, cwd=here.parents[1]))
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=archive) as tar:
        tar.extractall(folder, filter="data")
        own = os.environ | {"PYTHONPATH": folder, "PUCORE_CACHE": f"{folder}/cache"}
        run = [sys.executable, "-P", str(here)]
        answer = subprocess.check_output(run, input=pickle.dumps(question), env=own)
    return pickle.loads(answer).reindex(columns=dataset.genes.index, fill_value=np.float32(-1e9))


def _as_released(
    name: str,
    tables: dict[str, pd.DataFrame],
    releases: dict[str, Any],
    keys: pd.Index,
    without: tuple[str, ...],
) -> pd.DataFrame:
    bundled = load(name)
    rows = tables["annotations"]
    tables["annotations"] = rows[rows["gene"].isin(bundled.genes.index)]
    kept = {table: bundled.table(table) for table in TABLES if bundled.has(table)}
    dataset = Dataset.in_memory(replace(bundled.manifest, **releases), kept | tables)
    labels = dataset.term_labels()
    sources = [one for one in AUTO.default_sources(dataset, "term") if one not in without]
    settings, keys = Settings.of(AUTO, sources=sources), keys.intersection(labels.classes.index)
    scores = [AUTO.score(Task(dataset, labels, key), settings).score for key in keys]
    return pd.DataFrame(np.array(scores, np.float32), keys, dataset.genes.index)


if __name__ == "__main__":
    pickle.dump(_as_released(*pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
