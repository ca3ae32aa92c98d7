"""Whether learned binding sites are the known ones, and what promoters add to `auto`.

    python -m benchmarks.binding_sites FOLDER

FOLDER has formats/regulondb-6.2.tsv, formats/precise1k-trn.csv and the files of ecoli-m3d/.
"""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pandas as pd

import pucore
from benchmarks.derived import FEWEST_TARGETS, ecoli_pair
from benchmarks.discovery import FEWEST_GAINED, term_aps
from benchmarks.measuring import print_table
from pucore.api.result import rank
from pucore.auto.fitting import fit_without_record
from pucore.auto.scoring import AUTO, family_of
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.features.family import Family
from pucore.methods.table import settings_for
from pucore.parallel import each
from pucore.regulation.links import keep_share, regulator_labels
from pucore.sources.promoters.sites import sites_of
from pucore.sources.promoters.words import PROMOTERS
from pucore.tasks.method import Settings
from pucore.tasks.task import Task

#: The consensus boxes of the textbooks.
BOXES = {
    "LexA": "TACTGTATATATATACAGTA",
    "Fur": "GATAATGATAATCATTATC",
    "CRP": "AAATGTGATCTAGATCACATTT",
    "PurR": "ACGCAAACGTTTGCGT",
}
SHUFFLES = 3
_M3D = ("expression", "regulations", "operons")


def print_boxes(ecoli: Dataset) -> None:
    rows = []
    for name, box in BOXES.items():
        sites = pucore.binding_sites(pucore.predict_targets(ecoli, name, "clr"))
        rows.append((name, box, sites.consensus, len(sites.sites.known), sites.sites.recovered))
    columns = ["Regulator", "Known box", "Learned", "Promoters", "Have it when held out"]
    print_table("Known boxes", pd.DataFrame(rows, columns=columns))
    labels, rng = regulator_labels(ecoli), np.random.default_rng(0)
    sizes = labels.sizes[labels.sizes >= FEWEST_TARGETS]
    drawn = sizes.tolist() * SHUFFLES
    targets = {
        "The real targets": [np.flatnonzero(labels.positives(key)) for key in sizes.index],
        "As many random genes": [rng.choice(len(ecoli), size, replace=False) for size in drawn],
        "As many targets of random links": [rng.choice(labels.positive.indices, n) for n in drawn],
    }
    for kind, sets in targets.items():
        claims = each(lambda rows: sites_of(ecoli, rows).is_real, sets, kind)
        print(f"{kind}: a site is claimed for {sum(claims)} of {len(claims)}")


def pairs_of_labels(ecoli: Dataset, folder: Path) -> Iterator[tuple[str, Dataset, Labels, Labels]]:
    """Each with the labels to learn from, and those to judge by."""
    now = regulator_labels(ecoli)
    then = ecoli_pair(folder / "formats" / "regulondb-6.2.tsv").earlier
    yield "RegulonDB 6.2 to the bundled links", ecoli, then, now
    links, later = pd.read_csv(folder / "formats" / "precise1k-trn.csv"), now.positive.toarray()
    columns = now.classes.index.str.lower().get_indexer(links["regulator"].str.lower())
    rows = ecoli.rows(links["gene_id"].fillna(""))
    later[rows[(both := (rows >= 0) & (columns >= 0))], columns[both]] = True
    yield "The bundled links to PRECISE-1K", ecoli, now, now.with_positive(later)
    names = ecoli.genes["name"].str.upper()
    promoters = ecoli.table(PROMOTERS).assign(gene=lambda table: names[table["gene"]].array)
    files = {kind: next((folder / "ecoli-m3d").glob(f"{kind}.*")) for kind in _M3D}
    m3d = pucore.make_dataset("ecoli-m3d", promoters=promoters, **files)  # type: ignore[arg-type]
    whole = regulator_labels(m3d)
    part = keep_share(whole, 0.6, groups=m3d.operon_groups)
    yield "ecoli-m3d, 60% of its links to the rest", m3d, part, whole


def mean_aps(dataset: Dataset, earlier: Labels, later: Labels) -> dict[str, float]:
    """Among the genes outside a known target's operon."""
    family = family_of(Task(dataset, earlier, earlier.sizes.idxmax()), Settings(AUTO))
    tasks = [Task(dataset, earlier, key) for key in family.keys]
    among = ~earlier.settled(family.keys) & ~np.array([task.operon_mates for task in tasks])
    gained = later.members(family.keys) & among
    judged = np.flatnonzero(
        (gained.sum(axis=1) >= FEWEST_GAINED) & (family.sizes >= FEWEST_TARGETS)
    )

    def from_data(family: Family) -> np.ndarray:
        return np.array(
            [one.tested for one in fit_without_record(family.of_data).class_scores(judged)]
        )

    bare = replace(family, sources=tuple(s for s in family.sources if s != PROMOTERS))
    scores = {
        "SIRENE": np.array([rank(tasks[at], settings_for("sirene")).scores.score for at in judged]),
        "No promoters": from_data(bare),
    }
    # A name that is no source keeps this fit apart from the real one in the cache.
    words = replace(family, sources=(*family.sources, "words alone"))
    with patch("pucore.features.promoters.sites_of", lambda d, rows: sites_of(d, rows[:0])):
        scores["Words alone"] = from_data(words)
    scores["auto"] = from_data(family)
    aps = {name: term_aps(own, gained[judged], among[judged]) for name, own in scores.items()}
    return {"Regulators": len(judged)} | {name: float(np.mean(own)) for name, own in aps.items()}


def main(folder: Path) -> None:
    ecoli = pucore.load("ecoli")
    print_boxes(ecoli)
    rows = [{"Links": run[0], **mean_aps(*run[1:])} for run in pairs_of_labels(ecoli, folder)]
    print_table("Mean AP outside known operons", pd.DataFrame(rows))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
