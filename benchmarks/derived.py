"""Make the derived arrays that come with the bundled datasets.

    python -m benchmarks.derived

Run it after a change to `auto`, to a source or to a bundled dataset. A test fails until then. Make
the track records first, or the fits of the earlier releases are stored too.
"""

import os
import tempfile

from pucore import load
from pucore.api.result import rank
from pucore.cache import shipped
from pucore.cache.keys import DERIVING_DIGEST
from pucore.methods.table import settings_for
from pucore.regulation.links import regulator_labels
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms

#: There is no room for E. coli, whose fits are quick.
DATASETS = ("yeast", "human")


def opening_tasks() -> list[Task]:
    """One of each family that a first question can fall in."""
    tasks = []
    for dataset in map(load, DATASETS):
        labels = dataset.term_labels()
        smallest = usable_terms(labels).sort_values("genes").drop_duplicates("aspect").index
        tasks += [Task(dataset, labels, key) for key in smallest]
        if dataset.has("regulations"):
            labels = regulator_labels(dataset)
            tasks.append(Task(dataset, labels, labels.sizes.idxmax()))
    return tasks


def main() -> None:
    with tempfile.TemporaryDirectory() as cache, shipped.collecting() as derived:
        os.environ["PUCORE_CACHE"] = cache
        for task in opening_tasks():
            rank(task, settings_for())
        shipped.FOLDER.mkdir(exist_ok=True)
        for path in shipped.FOLDER.glob("*.npz"):
            path.unlink()
        for name, value in derived.items():
            shipped.write(shipped.FOLDER, name, value)
    (shipped.FOLDER / shipped.CODE_FILE).write_text(f"{DERIVING_DIGEST}\n", encoding="utf-8")
    size = sum(path.stat().st_size for path in shipped.FOLDER.iterdir())
    print(f"{len(derived)} files, {size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
