"""While a visitor reads their first answer, the dataset's others are got ready."""

import time
from functools import partial
from threading import Lock, Thread

from pucore import progress
from pucore.api.preparing import prepare_all
from pucore.datasets.catalogue import named_folders
from pucore.datasets.dataset import Dataset
from pucore.parallel import on_threads, spreading_with
from pucore.ui.runtime.queues import FITS
from pucore.ui.runtime.shell import ACTIVITY

#: The browser needs the processor first, to draw the answer.
_DRAWING_SECONDS = 3
_PAUSE_SECONDS = 0.6

_begun: set[Dataset] = set()
_lock = Lock()


def prepare_in_background(dataset: Dataset) -> Thread | None:
    """Once. Not for a visitor's own dataset, which must go when they do."""
    with _lock:
        if not ACTIVITY.serving or dataset.reference not in named_folders() or dataset in _begun:
            return None
        _begun.add(dataset)
    thread = Thread(target=_prepare, args=(dataset,), daemon=True)
    thread.start()
    return thread


def _prepare(dataset: Dataset) -> None:
    paused_until = time.monotonic() + _DRAWING_SECONDS

    def give_way(*_: object) -> None:
        """Pause for a visitor's fit, and briefly for each new page, which may wait for this."""
        nonlocal paused_until
        while FITS.is_advancing:
            time.sleep(_PAUSE_SECONDS / 4)
        now = time.monotonic()
        if now > paused_until + _PAUSE_SECONDS and now < ACTIVITY.last_page + _PAUSE_SECONDS:
            paused_until = ACTIVITY.last_page + _PAUSE_SECONDS
        time.sleep(max(0, paused_until - now))

    give_way()
    with progress.listening(give_way), spreading_with(partial(on_threads, between_steps=give_way)):
        prepare_all(dataset)
