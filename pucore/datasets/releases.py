"""Which of a dataset's annotation releases came first."""

import re

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.ontology import NO_DATA

_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)(?:[-_.]?(\d\d))?(?:[-_.]?(\d\d))?(?!\d)")


@cached(keep=8)
def releases_in_order(dataset: Dataset) -> list[str]:
    """Earliest first: by the dates in their names, and else by their number of annotations."""
    releases = dataset.manifest.releases
    dates = {name: found.groups("") for name in releases if (found := _DATE.search(name))}
    if len(set(dates.values())) == len(releases):
        return sorted(releases, key=dates.__getitem__)
    rows = dataset.table("annotations")
    stated = rows[~rows["evidence"].isin([NO_DATA, *dataset.default_excluded_evidence])]
    sizes = stated.drop_duplicates(["release", "gene", "term"])["release"].value_counts()
    return sorted(releases, key=lambda name: (sizes.get(name, 0), name))


def release_pair(dataset: Dataset, release: str) -> tuple[str, str] | None:
    """The release before this one, and this one. For the earliest, itself and the next."""
    if len(dataset.manifest.releases) < 2:
        return None
    ordered = releases_in_order(dataset)
    later = max(ordered.index(release), 1)
    return ordered[later - 1], ordered[later]
