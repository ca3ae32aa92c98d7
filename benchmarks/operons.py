"""Operons from strand and distance, against E. coli's curated ones.

python -m benchmarks.operons GENOME.gff3
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from tabulate import tabulate

from pucore.api.questions import predict_targets
from pucore.datasets.building.operons import LONGEST_GAP, operon_numbers
from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.datasets.tables import TABLES
from pucore.evaluation.held_out import held_out
from pucore.formats.positions import read_positions
from pucore.regulation.links import regulator_labels

GAPS = sorted({25, 50, 75, 100, LONGEST_GAP, 300})
FEWEST_TARGETS = 30


def scores(predicted: pd.Series, curated: pd.Series) -> dict[str, float]:
    """Over the neighbours that both have a curated operon, and over those of two or more genes."""
    truth = curated.reindex(predicted.index)
    judged = truth.notna() & truth.shift().notna()
    together, joined = (truth == truth.shift())[judged], (predicted == predicted.shift())[judged]
    right = (together & joined).sum()
    known = truth.dropna()
    true_sets, sets = (
        {frozenset(genes) for genes in known.index.groupby(by).values() if len(genes) > 1}
        for by in (known, predicted[known.index])
    )
    return {
        "precision": right / joined.sum(),
        "recall": right / together.sum(),
        "F1": 2 * right / (joined.sum() + together.sum()),
        "whole operons": len(true_sets & sets) / len(true_sets),
    }


def held_out_with(operons: pd.Series) -> float:
    """`auto`'s mean AP on the bundled regulators, were these the operons that are hidden whole."""
    ecoli = load("ecoli")
    tables = {name: ecoli.table(name) for name in TABLES if ecoli.has(name)}
    known = operons[operons.index.isin(ecoli.genes.index)].astype("str")
    tables["operons"] = known.rename_axis("gene").reset_index(name="operon")
    dataset = Dataset.in_memory(replace(ecoli.manifest, name="trial"), tables)
    sizes = regulator_labels(ecoli).sizes
    results = (predict_targets(dataset, name) for name in sizes.index[sizes >= FEWEST_TARGETS])
    return float(np.mean([held_out(result).ap for result in results]))


def main(gff: Path) -> None:
    places = read_positions(gff).data
    curated = load("ecoli").table("operons").set_index("gene")["operon"]
    rules = {f"at most {gap} bases": gap for gap in GAPS} | {"strand alone": 2**62}
    predictions = {name: operon_numbers(places, gap) for name, gap in rules.items()}
    rows = [
        {"operons": name} | scores(operons, curated) | {"held-out AP": held_out_with(operons)}
        for name, operons in predictions.items()
    ]
    rows.append({"operons": "curated", "held-out AP": held_out_with(curated)})
    print(tabulate(rows, "keys", "github", floatfmt=".3f"))
    yeast = load("yeast").table("positions")
    for name, genes in (("E. coli", places), ("yeast", yeast)):
        near, all_pairs = (
            operon_numbers(genes, g).duplicated().sum() for g in (LONGEST_GAP, 2**62)
        )
        print(f"{name}: {near / all_pairs:.0%} of neighbours on one strand are that close")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
