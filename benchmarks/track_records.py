"""Make the track records that come with the bundled datasets.

    python -m benchmarks.track_records REGULONDB_6.2_FILE

Run it after a change to `auto`, to the kinds of lead or to a bundled dataset. The file has a
regulator's gene and a target on each line. Of E. coli's record only the rates are kept.
"""

import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.discovery import term_aps
from benchmarks.measuring import print_table
from pucore import load
from pucore.auto.calibration import fit_offsets
from pucore.auto.discovery import match_rows, measure_record, record_path
from pucore.auto.scoring import AUTO, family_of
from pucore.datasets.catalogue import BUNDLED
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.regulation.links import regulator_labels
from pucore.regulation.regulators import regulator_task
from pucore.tasks.leads import LEAD_NAMES, LEADS
from pucore.tasks.method import Settings
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms
from pucore.tasks.track_record import TOP, Hindsight, hindsight

FEWEST_TARGETS, FOLDS = 5, 5


def main(regulondb: Path) -> None:
    for dataset in map(load, BUNDLED):
        labels = dataset.term_labels()
        for aspect, terms in usable_terms(labels).groupby("aspect"):
            if pair := hindsight(dataset, labels, aspect):
                _store(Task(dataset, labels, terms.index[0]), pair, with_genes=True)
    ecoli = load("ecoli")
    now = regulator_labels(ecoli)
    pair = Hindsight(earlier_links(ecoli, regulondb), now, ("2008 (RegulonDB 6.2)", "2019"))
    _store(Task(ecoli, now, now.classes.index[0]), pair, with_genes=False)
    _print_regulators(ecoli, pair)


def earlier_links(ecoli: Dataset, path: Path) -> Labels:
    """Those whose regulator and target the bundled dataset has."""
    now, links = regulator_labels(ecoli), pd.read_csv(path, sep="\t", header=None)
    positive = np.zeros(now.positive.shape, bool)
    for regulator, targets in links.groupby(0)[1]:
        with suppress(InputError):
            rows = ecoli.rows([gene_matcher(ecoli).match(name).gene for name in targets])
            positive[rows[rows >= 0], regulator_task(ecoli, now, regulator).column] = True
    had = positive.any(axis=0)
    print(f"{len(links):,} lines give {positive.sum():,} links of {had.sum()} regulators.")
    return Labels.of("regulator", now.classes[had], positive[:, had])


def _print_regulators(ecoli: Dataset, pair: Hindsight) -> None:
    """Their top lists, and what the kinds of lead add when their record is that of others."""
    family = family_of(Task(ecoli, pair.earlier, pair.earlier.classes.index[0]), Settings(AUTO))
    assert family
    every = family.hierarchy.at_once(family.hierarchy.under())
    keys, leads = family.keys[every.classes], family.leads(every.classes)
    scores = match_rows(family, every)["score"]
    record = pair.record(ecoli, keys, scores, leads)
    top = record.tally(record.known >= FEWEST_TARGETS)
    print(
        f"\n{top.lists} regulators with {FEWEST_TARGETS} or more targets: {top.rate:.1%} of the "
        f"top {TOP} confirmed, and {top.chance:.2%} of all genes."
    )
    candidates, gained = pair.candidates(keys), pair.outcomes(ecoli, keys) > 0
    corrected = scores.copy()
    for fold in range(FOLDS):
        seen = np.arange(len(keys)) % FOLDS != fold
        parts = (part[seen] for part in (scores, record.known, leads, candidates, gained))
        corrected[~seen] += fit_offsets(*parts)[1:][leads[~seen]]
    for name, ranking in (("Uncorrected", scores), ("Corrected", corrected)):
        aps = term_aps(ranking, gained, candidates)
        print(f"{name}: mean AP {np.mean(aps):.3f} over {len(aps)} regulators")


def _store(task: Task, pair: Hindsight, with_genes: bool) -> None:
    family = family_of(task, Settings(AUTO))
    assert family
    arrays = measure_record(family, pair)
    if not with_genes:
        arrays["rows"] = arrays["rows"][:, :0]
    path = record_path(family)
    path.parent.mkdir(exist_ok=True)
    np.savez_compressed(path, allow_pickle=False, **arrays)
    leads = LEAD_NAMES[arrays["leads"].ravel()]
    kinds = pd.Series(arrays["outcomes"].ravel() > 0).groupby(leads)
    table = pd.DataFrame({"listed": kinds.size(), "confirmed": kinds.mean()})
    table["offset"] = pd.Series(arrays["offsets"][1:], list(LEADS))
    print_table(path.stem, table.reset_index(names="lead"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
