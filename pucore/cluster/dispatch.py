"""Sending a `parallel_map` to a cluster whose workers need not share a disk with us.

Data travels as worker plugins. The scheduler hands a plugin once to every worker, also to one that
joins later, whereas scattered data is lost with the workers that hold it.
"""

import io
import uuid
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self
from weakref import WeakValueDictionary

import cloudpickle
from distributed import Client, KilledWorker, Worker, WorkerPlugin, get_worker
from joblib import Parallel, ParallelBackendBase, delayed

from pucore import progress
from pucore.cache.disk import files_in_use
from pucore.cache.keys import CODE_DIGEST
from pucore.datasets.dataset import Dataset
from pucore.errors import InputError
from pucore.installation import cache_folder

#: In messages a dataset is only its digest. Each process finds its own copy here.
_datasets: WeakValueDictionary[str, Dataset] = WeakValueDictionary()


class _Backend(ParallelBackendBase):
    """joblib's own Dask backend waits for ever for a job that keeps killing its workers."""

    supports_retrieve_callback = True

    def __init__(self, client: Client) -> None:
        super().__init__(nesting_level=0)
        self._client = client
        self._executor = client.get_executor(pure=False)

    def effective_n_jobs(self, n_jobs: int) -> int:
        # With one, joblib would run the jobs on this machine.
        return max(2, sum(self._client.nthreads().values()))

    def submit(self, func: Callable[[], Any], callback: Callable[[Future], None]) -> Future:
        future = self._executor.submit(func)
        future.add_done_callback(callback)
        return future

    def retrieve_result_callback(self, out: Future) -> Any:
        return out.result()

    def abort_everything(self, ensure_ready: bool = True) -> None:
        if self._client.status == "running":
            self._executor.shutdown(wait=False)


class Dispatcher:
    """Sends each dataset and kernel once, and takes them back from the scheduler at the end."""

    def __init__(self, client: Client, worker_seconds: float) -> None:
        self._client = client
        self._worker_seconds = worker_seconds
        # Other people may be using the cluster too.
        self._prefix = f"pucore-{uuid.uuid4().hex}"
        self._sent: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for name in self._sent if self._client.status == "running" else ():
            # Tidying up must not hide the result, or the error that ended the run.
            with suppress(Exception):
                self._client.unregister_worker_plugin(name)

    def spread(
        self, work: Callable[[Any], Any], items: Sequence[Any]
    ) -> Generator[Any, None, None]:
        message, datasets = pack((work, items))
        try:
            self._wait_for_a_worker()
            names = [self._send(one.digest, partial(DatasetPlugin, one)) for one in datasets]
            for path in files_in_use() if datasets else ():
                self._send(path.name, partial(KernelPlugin, path))
            plugin = self._send(uuid.uuid4().hex, partial(WorkPlugin, message, names))
            jobs = Parallel(n_jobs=-1, backend=_Backend(self._client), return_as="generator")
            answers = jobs(delayed(run_job)(plugin, index) for index in range(len(items)))
            try:
                yield from map(unpack, answers)
            except BaseException as error:
                answers.throw(error)
        except ModuleNotFoundError as error:
            raise InputError(
                f"A machine of the cluster lacks {error.name or 'a library'}. Install "
                "pucore with its `cluster` extra on the scheduler and on every worker."
            ) from error
        except KilledWorker as error:
            raise InputError(
                "One job ended several workers in a row, most likely for lack of memory. Give "
                "each worker more, or fewer threads."
            ) from error
        except CancelledError as error:
            raise InputError("The connection to the cluster's scheduler was lost.") from error

    def _wait_for_a_worker(self) -> None:
        progress.report("Waiting for a worker")
        try:
            # A job, since only that makes an adaptive cluster start a worker.
            self._client.submit(int, pure=False).result(timeout=self._worker_seconds)
        except TimeoutError as error:
            raise InputError(
                f"No worker of the cluster was free within {self._worker_seconds:g} seconds. "
                "Start one with `dask worker ADDRESS`."
            ) from error

    def _send(self, key: str, plugin: Callable[[], WorkerPlugin]) -> str:
        name = f"{self._prefix}-{key}"
        if name not in self._sent:
            progress.report("Sending data to the cluster")
            self._sent.append(name)
            self._client.register_plugin(plugin(), name=name)
        return name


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
