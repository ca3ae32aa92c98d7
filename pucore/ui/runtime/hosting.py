"""What the server does beside its pages: handing out plotly.js, and clearing up after visitors."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from pucore.ui.runtime.visitor import remove_abandoned, remove_own


def _plotly_library(_: Request) -> Response:
    from plotly.offline import get_plotlyjs

    headers = {"Cache-Control": "max-age=3600"}
    return Response(get_plotlyjs(), media_type="text/javascript", headers=headers)


#: Pages ask for it beside their own address, which may lie under any prefix.
ROUTES = [Route("/{prefix:path}plotly-library.js", _plotly_library)]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    remove_abandoned()
    try:
        yield
    finally:
        remove_own()
