"""Time and memory on simulated genomes of growing size.

python -m benchmarks.scale [GENES ...]
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.measuring import print_table, timed, watching_memory
from pucore import load, rank_genes

SAMPLES, LINKS_A_GENE, MODULE_SIZE, GENES_A_TERM = 300, 25, 40, 4
_MOST_FOR_ALL_TERMS = 20_000


def sizes(*counts: str) -> None:
    rows = []
    for count in map(int, counts or ("2000", "6000", "20000", "60000")):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            os.environ["PUCORE_CACHE"] = str(folder / "cache")
            options, dataset = _simulate(folder, count), folder / "dataset"
            rank: list = ["rank", dataset, folder / "list.txt"]
            steps: dict[str, list] = {
                "build": ["build", dataset, *options],
                "first gene list": rank,
                "next gene list": rank,
            }
            terms: list = ["function", dataset, "--top=20"]
            if count > _MOST_FOR_ALL_TERMS:
                steps["first term"] = [*terms, f"--term=GO:{10**6}"]
            else:
                steps[f"{count // GENES_A_TERM:,} terms"] = [*terms, "--brief"]
                steps["again, with evidence and tests"] = terms
            rows += [(count, step, *_command(words)) for step, words in steps.items()]
            loaded = load(dataset)
            rank_genes(loaded, loaded.genes.index[:15])
            seconds, _ = timed(partial(rank_genes, loaded, loaded.genes.index[15:30]))
            rows.append((count, "gene list, already running", seconds, np.nan))
    print_table("Simulated data", pd.DataFrame(rows, columns=["genes", "step", "s", "GB"]), 2)


def _command(words: list) -> tuple[float, float]:
    """The seconds and the peak GB of a `pucore` command, in a process of its own."""
    command = [sys.executable, "-m", "pucore", *map(str, words)]
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, env=os.environ | {"TQDM_DISABLE": "1"}
    )
    with watching_memory(process.pid) as memory:
        seconds, failed = timed(process.wait)
    if failed:
        raise subprocess.CalledProcessError(failed, command)
    return seconds, max(memory)


def _simulate(folder: Path, count: int) -> list[str | Path]:
    """Modules of genes that show in expression and interactions, and terms made of modules."""
    rng = np.random.default_rng(0)
    genes, modules = np.array([f"SIM{row:05d}" for row in range(count)]), count // MODULE_SIZE

    def near(rows: np.ndarray, share: float) -> np.ndarray:
        inside = rows - rows % MODULE_SIZE + rng.integers(MODULE_SIZE, size=len(rows))
        return np.where(rng.random(len(rows)) < share, inside, rng.integers(count, size=len(rows)))

    profiles = rng.normal(size=(modules, SAMPLES)).repeat(MODULE_SIZE, axis=0)
    expression = pd.DataFrame(
        profiles + rng.normal(0, 3, profiles.shape), pd.Index(genes, name="gene")
    )
    expression.add_prefix("sample").round(2).to_csv(folder / "expression.tsv", sep="\t")
    # Degrees are heavy-tailed, as in real networks.
    appeal = rng.lognormal(size=count)
    starts = rng.choice(count, count * LINKS_A_GENE, p=appeal / appeal.sum())
    links = pd.DataFrame({"gene_a": genes[starts], "gene_b": genes[near(starts, 0.1)]})
    links.to_csv(folder / "interactions.tsv", sep="\t", index=False)
    lines = ["!gaf-version: 2.1"]
    for term in range(count // GENES_A_TERM):
        size = int(min(10 + rng.lognormal(3, 1.4), count / 4))
        members = near(rng.choice(rng.integers(count, size=1 + size // 30), size), 0.7)
        lines += [
            f"SIM\t{gene}\t{gene}\t\tGO:{term + 10**6}\tSIM:1\tIDA\t\t{'PPPFC'[term % 5]}"
            "\t\t\tprotein\ttaxon:1\t20200101\tSIM"
            for gene in np.unique(genes[members])
        ]
    (folder / "annotations.gaf").write_text("\n".join(lines) + "\n")
    (folder / "list.txt").write_text("\n".join(genes[:15]))
    files = [folder / name for name in ("expression.tsv", "interactions.tsv", "annotations.gaf")]
    return [word for file in files for word in (f"--{file.stem}", file)]


if __name__ == "__main__":
    sizes(*sys.argv[1:])
