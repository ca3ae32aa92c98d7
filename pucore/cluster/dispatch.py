"""Sending a `parallel_map` to a cluster through joblib."""

import uuid
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from functools import partial
from typing import Any, Self

from distributed import Client, KilledWorker, WorkerPlugin
from joblib import Parallel, ParallelBackendBase, delayed

from pucore import progress
from pucore.cache.disk import files_in_use
from pucore.cluster.worker_plugins import (
    DatasetPlugin,
    KernelPlugin,
    WorkPlugin,
    pack,
    run_job,
    unpack,
)
from pucore.errors import InputError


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
