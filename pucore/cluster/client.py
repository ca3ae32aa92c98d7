"""Connecting to a cluster."""

from collections.abc import Iterator
from contextlib import contextmanager

from pucore.errors import InputError
from pucore.installation import require_extra
from pucore.parallel import spreading_with

CONNECT_SECONDS = 10.0
#: A cluster that starts workers on demand needs a while for the first.
WORKER_SECONDS = 120.0


@contextmanager
def cluster(address: str) -> Iterator[None]:
    """Inside the block, alignment, sweeps and per-class fits run on the scheduler at `address`."""
    require_extra("cluster", "Running on a cluster", "distributed")
    from distributed import Client

    from pucore.cluster.dispatch import Dispatcher

    # Given no address, Dask would quietly start a cluster of its own.
    if not address.strip():
        raise InputError("The scheduler's address is empty. It looks like tcp://host:8786.")
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {address}. An address looks like tcp://host:8786."
        ) from error
    with (
        client,
        Dispatcher(client, WORKER_SECONDS) as dispatcher,
        spreading_with(dispatcher.spread),
    ):
        yield
