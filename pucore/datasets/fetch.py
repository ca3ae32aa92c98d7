"""Building a dataset from its publishers' current files."""

import shutil
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from filelock import FileLock

from pucore.datasets.addresses import ORGANISMS, addresses
from pucore.datasets.build import Draft, preview, write
from pucore.datasets.building.plan import Plan
from pucore.datasets.catalogue import load
from pucore.datasets.dataset import Dataset
from pucore.datasets.downloads import download_folder, downloaded
from pucore.datasets.folder import check_destination, check_writable
from pucore.datasets.tables import encode_table, file_name
from pucore.errors import InputError
from pucore.installation import cache_folder


def fetch(
    organism: str,
    folder: Path | str,
    table: Path | str | None = None,
    *,
    without: Collection[str] = (),
    on_read: Callable[[Draft], None] | None = None,
) -> Dataset:
    """Build a dataset in `folder`, which changes only once every file has arrived and been read.

    `table` and `without` are as for `addresses`. `on_read` is shown how the files were read,
    before the proteins are aligned.
    """
    folder = Path(folder)
    wanted = addresses(organism, table, without)
    check_destination(folder)
    fetched = {address.kind for address in wanted}
    fetched |= {"hits"} if "proteins" in fetched else set()
    if "proteins" in fetched and find_spec("pyopal") is None:
        raise InputError(
            "Aligning the proteins needs pyopal, so nothing was downloaded. Leave the proteins "
            "out (--without proteins), or install it (run: pip install pyopal)."
        )
    with _downloads(organism) as downloads:
        plan = Plan(
            name=folder.resolve().name,
            inputs=tuple(downloaded(address, downloads) for address in wanted),
            base=_without(load(organism), fetched, ORGANISMS[organism]),
        )
        draft = preview(plan)
        # The publisher may have mended it by the next try.
        refused = {report.given.path for report in draft.reports if report.error}
        for address, given in zip(wanted, plan.inputs, strict=True):
            if given.path in refused:
                shutil.rmtree(download_folder(address, downloads), ignore_errors=True)
        draft.check()
        if on_read:
            on_read(draft)
        return write(folder, draft)


def _without(base: Dataset, fetched: Collection[str], kept: tuple[str, ...]) -> Dataset:
    """Return the bundled dataset less the `fetched` kinds of data, but for the `kept` parts.

    Its annotations stay as earlier releases, which a track record needs. Predicted ones do not
    stay, since they are no earlier state of curated ones.
    """
    manifest = base.manifest
    staying = {"genes"} if manifest.labels_from_sequence else {"genes", "annotations"}
    replaced = set(fetched) - staying
    links, terms = base.table("interactions"), base.table("ontology")
    rest = {
        "interactions": links[links["network"].str.startswith(kept)],
        "ontology": terms[~terms["term"].str.startswith("GO:")],
    }
    gone = set(map(file_name, replaced))
    files = {name: base.file(name) for name in manifest.files if name not in gone}
    files |= {file_name(t): encode_table(t, rest[t]) for t in replaced if len(rest.get(t, ()))}
    trimmed = replace(
        manifest,
        releases=() if "annotations" in replaced else manifest.releases,
        sources=tuple(
            s for s in manifest.sources if s.kind not in replaced or s.name.startswith(kept)
        ),
        files={name: sha256(content).hexdigest() for name, content in files.items()},
    )
    return Dataset(trimmed, None, files)


@contextmanager
def _downloads(organism: str) -> Iterator[Path]:
    """A folder that one fetch at a time has, and that goes once a fetch has succeeded."""
    folder = cache_folder() / "downloads" / organism
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        # pooch tests the folder with tempfile, which may never give up on Windows.
        check_writable(folder)
    except OSError as error:
        raise InputError(
            f"Downloads cannot be kept in {folder}: {error.strerror}. Set PUCORE_CACHE to a "
            "folder that can be written."
        ) from error
    with FileLock(folder.with_suffix(".lock")):
        yield folder
        shutil.rmtree(folder, ignore_errors=True)
