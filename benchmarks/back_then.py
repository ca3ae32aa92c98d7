"""A dataset as it stood at an earlier release, for the rankings that always read the latest."""

from dataclasses import replace

from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import is_newer
from pucore.sources.literature import LITERATURE, links_known_by


def as_of(dataset: Dataset, release: str) -> Dataset:
    """Return the dataset without the annotations and papers that came after a release."""
    manifest = dataset.manifest
    day = manifest.release_date(release)
    kept = [name for name in manifest.releases if not is_newer(manifest.release_date(name), day)]
    kept.sort(key=manifest.release_date, reverse=True)
    rows = dataset.table("annotations")
    tables = {"annotations": rows[rows["release"].isin(kept)]}
    if dataset.has(LITERATURE):
        tables[LITERATURE] = links_known_by(dataset.table(LITERATURE), day)
    collections = {name: of for name, of in manifest.collections.items() if name in kept}
    manifest = replace(manifest, releases=tuple(kept), collections=collections)
    changed = Dataset.in_memory(manifest, tables)
    manifest = replace(manifest, files=manifest.files | changed.manifest.files)
    return Dataset(manifest, None, {**dataset.files(), **changed.files()})
