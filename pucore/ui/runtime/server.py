"""Starting the dashboard, handing out plotly.js, and clearing up after visitors."""

import ctypes
import os
import signal
import socket
import sys
import time
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.web import cli as streamlit_cli

from pucore.errors import InputError
from pucore.installation import APP_FOLDER
from pucore.ui.runtime.shell import ACTIVITY, import_libraries
from pucore.ui.runtime.visitor import SHARED_VARIABLE, remove_abandoned, remove_own

_PORTS = range(8501, 8601)
_SHARED_UPLOAD_MB = 100
_M_ARENA_MAX = -8
#: So long after a page has run, the browser may still be fetching its scripts and drawing it.
_DRAWING_SECONDS = 3


def serve(port: int | None, host: str | None, open_browser: bool) -> None:
    """Run until interrupted. With a `host`, visitors are kept apart and away from this machine."""
    # A closed terminal must end the server as tidily as `kill` does, unless under nohup.
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
    _share_heaps()
    address = host or "127.0.0.1"
    port = _free_port(address, port)
    options = {"server.address": address, "server.port": port, "server.headless": "true"}
    if host:
        os.environ[SHARED_VARIABLE] = "1"
        # Visitors reach a class server by names that it cannot know.
        os.environ.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", "*")
        os.environ.setdefault("STREAMLIT_SERVER_MAX_UPLOAD_SIZE", str(_SHARED_UPLOAD_MB))
        _prepare_bundled()
    Thread(
        target=_once_listening, args=(address, port, open_browser and not host), daemon=True
    ).start()
    flags = [f"--{name}={value}" for name, value in options.items()]
    streamlit_cli.main(["run", str(APP_FOLDER / "app.py"), *flags], prog_name="streamlit")


def _share_heaps() -> None:
    """glibc would give each of a server's many threads a heap, whose gaps no other can fill."""
    if sys.platform == "linux" and hasattr(library := ctypes.CDLL(None), "mallopt"):
        library.mallopt(_M_ARENA_MAX, 2)


def _free_port(address: str, wanted: int | None) -> int:
    family = socket.AF_INET6 if ":" in address else socket.AF_INET
    for port in [wanted] if wanted else _PORTS:
        try:
            with socket.create_server((address, port), family=family):
                return port
        except OSError as error:
            cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
    raise InputError(
        f"Cannot listen on {address}, port {port}: {cause}. Try another --port or --host."
    )


def _prepare_bundled() -> None:
    """Fit `auto` and build the kernels before a class arrives, so that no first click waits.

    A large genome takes a minute or more the first time, so the server starts meanwhile.
    """
    import_libraries()
    from pucore.api.preparing import prepare_all
    from pucore.api.questions import rank_genes
    from pucore.datasets.catalogue import BUNDLED, load
    from pucore.tasks.gene_lists import example_list
    from pucore.ui.runtime.preparing import prepare_in_background

    ACTIVITY.serving = True

    def announce(thread: Thread, name: str) -> None:
        thread.join()
        print(f"The dataset {name} is prepared.", file=sys.stderr, flush=True)

    for dataset in map(load, BUNDLED):
        if dataset.is_large and (thread := prepare_in_background(dataset)):
            Thread(target=announce, args=(thread, dataset.name), daemon=True).start()
            continue
        prepare_all(dataset)
        rank_genes(dataset, example_list(dataset).names, "twoclassbal")


def _once_listening(address: str, port: int, open_browser: bool) -> None:
    while True:
        try:
            socket.create_connection((address, port), timeout=1).close()
            break
        except OSError:
            time.sleep(0.1)
    if open_browser:
        webbrowser.open(f"http://localhost:{port}")
    # While the browser starts and the visitor reads the home page.
    import_libraries(learners=False)
    quiet = 0.0
    while quiet < _DRAWING_SECONDS:
        time.sleep(0.25)
        quiet = 0 if ACTIVITY.running else quiet + 0.25
    import_libraries()


def _plotly_library(_: Request) -> Response:
    from plotly.offline import get_plotlyjs

    headers = {"Cache-Control": "max-age=3600"}
    return Response(get_plotlyjs(), media_type="text/javascript", headers=headers)


#: Pages ask for it beside their own address, which may lie under any prefix.
ROUTES = [Route("/{prefix:path}plotly-library.js", _plotly_library)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    remove_abandoned()
    ACTIVITY.serving = True
    try:
        yield
    finally:
        remove_own()
