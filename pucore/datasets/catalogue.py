"""Finding datasets by name or folder."""

from pathlib import Path
from typing import TypeAlias

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.manifest import MANIFEST_FILE, Manifest
from pucore.errors import InputError
from pucore.installation import BUNDLED as BUNDLED
from pucore.installation import BUNDLED_FOLDER, reference_of, saved_folder

#: A dataset, its name or its folder.
DatasetLike: TypeAlias = str | Path | Dataset


def named_folders() -> dict[str, Path]:
    """The bundled datasets, then those saved from the dashboard."""
    folders = {name: BUNDLED_FOLDER / name for name in BUNDLED}
    for manifest in sorted(saved_folder().glob(f"[!.]*/{MANIFEST_FILE}")):
        folders.setdefault(reference_of(manifest.parent), manifest.parent)
    return folders


def load(dataset: DatasetLike) -> Dataset:
    """Open a dataset by its name or its folder.

    Parameters
    ----------
    dataset : str, Path or Dataset
        The name of a bundled dataset ("yeast", "human" or "ecoli") or of one that was saved from
        the dashboard, or a folder that `pucore build` made. A `Dataset` is returned as it is.

    Returns
    -------
    Dataset
        The dataset. Each of its tables is read when it is first needed.

    Examples
    --------
    >>> import pucore
    >>> pucore.load("yeast")
    <Dataset yeast: 5,892 genes>
    """
    if isinstance(dataset, Dataset):
        return dataset
    named = named_folders()
    folder = Path(dataset)
    if dataset in BUNDLED or not (folder / MANIFEST_FILE).is_file():
        if str(dataset) not in named:
            raise InputError(
                f"{str(dataset)!r} is not a dataset. Give one of {', '.join(named)}, or a folder "
                "made by `pucore build`."
            )
        folder = named[str(dataset)]
    folder = folder.resolve()
    return _opened(Manifest.read(folder), folder)


@cached(keep=6)
def _opened(manifest: Manifest, folder: Path) -> Dataset:
    return Dataset(manifest, folder)


def bundled_with(table: str) -> list[Dataset]:
    """The bundled datasets that hold `table`. The recipe runs while there are none yet."""
    present = [load(name) for name in BUNDLED if (BUNDLED_FOLDER / name / MANIFEST_FILE).is_file()]
    return [dataset for dataset in present if dataset.has(table)]
