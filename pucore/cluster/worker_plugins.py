"""What travels to the workers. They need not share a disk with us.

Each part is a worker plugin. The scheduler hands a plugin once to every worker, also to one that
joins later, whereas scattered data is lost with the workers that hold it.
"""

import io
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

import cloudpickle
from distributed import Worker, WorkerPlugin, get_worker

from pucore.cache.keys import CODE_DIGEST
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.installation import cache_folder

#: In messages a dataset is only its digest. Each process finds its own copy here.
_datasets: WeakValueDictionary[str, Dataset] = WeakValueDictionary()


class _Packer(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.datasets: list[Dataset] = []

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, Dataset):
            return super().reducer_override(value)
        self.datasets.append(_datasets.setdefault(value.digest, value))
        return _dataset, (value.digest,)


def pack(value: object) -> tuple[bytes, list[Dataset]]:
    """`value` as a message, and the datasets that its reader must have."""
    file = io.BytesIO()
    packer = _Packer(file)
    packer.dump(value)
    return file.getvalue(), packer.datasets


def unpack(message: bytes) -> Any:
    return cloudpickle.loads(message)


def _dataset(key: str) -> Dataset:
    return _datasets[key]


class DatasetPlugin(WorkerPlugin):
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset


class KernelPlugin(WorkerPlugin):
    """A cached array, put where the worker will look before it computes its own."""

    def __init__(self, path: Path) -> None:
        self.place = path.relative_to(cache_folder()).parts
        self.content = path.read_bytes()

    def setup(self, worker: Worker) -> None:
        path = cache_folder().joinpath(*self.place)
        content, self.content = self.content, b""
        partial = path.with_name(f"{worker.id}.partial")
        # A worker that cannot write its cache only loses time.
        with suppress(OSError):
            if not path.exists():
                path.parent.mkdir(parents=True, exist_ok=True)
                partial.write_bytes(content)
                partial.replace(path)


class WorkPlugin(WorkerPlugin):
    """A packed function and all of its items, so that a job is only a number."""

    def __init__(self, message: bytes, dataset_plugins: list[str]) -> None:
        self.message = message
        self.dataset_plugins = dataset_plugins
        self.code = CODE_DIGEST

    @cached_property
    def content(self) -> Any:
        if self.code != CODE_DIGEST:
            raise InputError(
                "A worker has another version of pucore, so its answers could differ. Install "
                "the same version on every machine of the cluster."
            )
        for name in self.dataset_plugins:
            dataset = get_worker().plugins[name].dataset
            _datasets[dataset.digest] = dataset
        return unpack(self.message)


def run_job(plugin: str, index: int) -> bytes:
    work, items = get_worker().plugins[plugin].content
    return pack(work(items[index]))[0]
