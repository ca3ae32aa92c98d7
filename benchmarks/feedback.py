"""Three rounds of 20 picks, with a later release as the bench, beside 60 from one ranking.

    python -m benchmarks.feedback DATASET EARLIER LATER [TERMS]

On a random sample of the GO terms that `benchmarks.discovery` judges. A pick that the later
release lacks is given back as refuted, though it may be true.
"""

import sys

import numpy as np
import pandas as pd

import pucore
from benchmarks.discovery import FEWEST_GAINED, SIZES
from benchmarks.measuring import print_table
from pucore.records.release_pair import ReleasePair
from pucore.records.track_record import TOP

ROUNDS = 3
ONE_RANKING = "The first 60 of one ranking"


def rounds(result: pucore.Result, truth: np.ndarray, spread: bool) -> list[int]:
    ids, found = result.task.dataset.genes.index, []
    for done in range(1, ROUNDS + 1):
        picks = np.array(pucore.shortlist(result, controls=0, spread=spread).picks)
        found.append(truth[picks].sum())
        if done < ROUNDS:
            right, wrong = picks[truth[picks]], picks[~truth[picks]]
            result = result.with_outcomes(confirmed=ids[right], refuted=ids[wrong])
    return found


def main(name: str, earlier: str, later: str, terms: str = "300") -> None:
    dataset = pucore.load(name)
    pair = ReleasePair(dataset.term_labels(earlier), dataset.term_labels(later), (earlier, later))
    sizes = pair.earlier.sizes
    keys = sizes.index[sizes.between(*SIZES) & sizes.index.str.startswith("GO:")]
    keys = keys[(pair.later.members(keys) & pair.candidates(keys)).sum(axis=1) >= FEWEST_GAINED]
    found: dict[str, list] = {ONE_RANKING: [], "Three rounds": [], "Three rounds, spread": []}
    for key in keys.to_series().sample(int(terms), random_state=1):
        result = pucore.predict_function(dataset, key, release=earlier)
        truth = pair.later.positives(key)
        first = truth[result.candidates[: ROUNDS * TOP]].reshape(ROUNDS, TOP).sum(axis=1)
        counts = first, rounds(result, truth, False), rounds(result, truth, True)
        for own, one in zip(found.values(), counts, strict=True):
            own.append(one)
    rows = []
    for way, own in found.items():
        gains = np.sum(own, axis=1) - np.sum(found[ONE_RANKING], axis=1)
        margin = 1.96 * gains.std() / np.sqrt(len(gains))
        change = f"{gains.mean():+.2f} ± {margin:.2f}", (gains > 0).sum(), (gains < 0).sum()
        rows.append((way, *np.mean(own, axis=0), np.sum(own) / len(own), *change))
    columns = ["Picks", "1-20", "21-40", "41-60", "All", "Gain", "Terms better", "Worse"]
    print_table(f"Confirmed for each of {terms} terms", pd.DataFrame(rows, columns=columns), 2)


if __name__ == "__main__":
    main(*sys.argv[1:])
