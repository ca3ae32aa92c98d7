"""A visitor who talks to the server as a browser does, at a small part of a browser's cost."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from queue import Queue
from threading import Thread
from urllib.parse import urlencode

import pyarrow as pa
from streamlit.components.v2.bidi_component.main import _make_trigger_id
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect
from websockets.typing import Subprotocol

_PATIENCE_SECONDS = 300
_FINISHED = Element()


@dataclass(frozen=True)
class Answer:
    seconds: float
    #: The first candidates' ids; none for a picture or a gene.
    genes: tuple[str, ...]


class Visitor:
    def __init__(self, connection: ClientConnection) -> None:
        self._connection = connection
        self._elements: Queue[Element | None] = Queue()
        self._list_box = ""
        self._request = BackMsg()
        #: The ids of the fragment and the component whose curves are still to be filled in.
        self._unfinished: tuple[str, str] | None = None
        #: Tracebacks and error boxes, also those that came after an answer.
        self.errors: list[str] = []
        Thread(target=self._listen, daemon=True).start()

    def ask(self, page: str, pasted: str = "", **link: object) -> Answer:
        """Set the controls to `link`, and wait for candidates, a picture or a gene's whole page.

        Like a hand on a slider, this does not wait for the held-out figures of the last answer.
        """
        request, self._unfinished = BackMsg(), None
        self._request = request
        request.rerun_script.page_name = page
        request.rerun_script.query_string = urlencode(link)
        if pasted:
            request.rerun_script.widget_states.widgets.add(id=self._list_box, string_value=pasted)
        start = time.perf_counter()
        self._connection.send(request.SerializeToString())
        while self._elements.get(timeout=_PATIENCE_SECONDS) is not None:
            pass
        while True:
            element = self._elements.get(timeout=_PATIENCE_SECONDS) or Element()
            if page == "playground" and element.HasField("bidi_component"):
                return Answer(time.perf_counter() - start, ())
            if page == "gene" and element is _FINISHED:
                return Answer(time.perf_counter() - start, ())
            if element.HasField("dataframe"):
                table = pa.ipc.open_stream(element.dataframe.arrow_data.data).read_all()
                if "rank" in table.column_names:
                    genes = tuple(table["gene"][:10].to_pylist())
                    return Answer(time.perf_counter() - start, genes)

    def look_until(self, moment: float) -> None:
        """Meanwhile ask for more of the controls' curves each second, as a browser does."""
        while (left := moment - time.monotonic()) > 0:
            time.sleep(min(left, 1))
            if left > 1 and (unfinished := self._unfinished):
                request = BackMsg()
                request.CopyFrom(self._request)
                request.rerun_script.fragment_id, component = unfinished
                request.rerun_script.widget_states.widgets.add(
                    id=_make_trigger_id(component, "events"),
                    json_trigger_value='[{"event": "asked", "value": true}]',
                )
                self._connection.send(request.SerializeToString())

    def _listen(self) -> None:
        """Queue the page's elements, with None where a new run begins."""
        for raw in self._connection:
            assert isinstance(raw, bytes)
            message = ForwardMsg.FromString(raw)
            element = message.delta.new_element
            if message.HasField("new_session"):
                if not message.metadata.run.fragment_ids:
                    self._elements.put(None)
            elif '"unfinished": true' in element.bidi_component.json:
                self._unfinished = message.delta.fragment_id, element.bidi_component.id
            elif message.HasField("script_finished"):
                self._elements.put(_FINISHED)
            elif element.HasField("exception") or element.alert.format == element.alert.ERROR:
                self.errors.append(str(element))
            elif element.text_area.label == "Your genes":
                self._list_box = element.text_area.id
            else:
                self._elements.put(element)


@contextmanager
def visiting(address: str) -> Iterator[Visitor]:
    stream = f"{address.replace('http', 'ws')}/_stcore/stream"
    protocols = [Subprotocol("streamlit")]
    with connect(stream, subprotocols=protocols, max_size=None, proxy=None) as connection:
        yield Visitor(connection)
