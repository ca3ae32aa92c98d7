"""Operons from strand and distance, against E. coli's curated ones.

python -m benchmarks.operons GENOME.gff3
"""

import sys
from pathlib import Path

import pandas as pd
from tabulate import tabulate

from pucore.datasets.building.operons import LONGEST_GAP, operon_numbers
from pucore.datasets.catalogue import load
from pucore.formats.positions import read_positions

GAPS = sorted({0, 25, 50, LONGEST_GAP, 100, 150, 200, 300})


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


def main(gff: Path) -> None:
    places = read_positions(gff).data
    curated = load("ecoli").table("operons").set_index("gene")["operon"]
    rules = {f"at most {gap} bases": gap for gap in GAPS} | {"strand alone": 2**62}
    rows = [
        {"gap": name} | scores(operon_numbers(places, gap), curated) for name, gap in rules.items()
    ]
    print(tabulate(rows, "keys", "github", floatfmt=".3f"))
    yeast = load("yeast").table("positions")
    for name, genes in (("E. coli", places), ("yeast", yeast)):
        near, all_pairs = (
            operon_numbers(genes, g).duplicated().sum() for g in (LONGEST_GAP, 2**62)
        )
        print(f"{name}: {near / all_pairs:.0%} of neighbours on one strand are that close")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
