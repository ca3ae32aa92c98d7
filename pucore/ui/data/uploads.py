"""The files that a visitor has dropped in, and a card for each on how it was read."""

import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import PureWindowsPath
from typing import Any
from uuid import uuid4

import pandas as pd
import streamlit as st

from pucore.datasets.build import FileReport
from pucore.datasets.building.guess import GENE_LIST, guess_kind
from pucore.datasets.building.plan import KINDS, Input
from pucore.errors import InputError
from pucore.formats.files import TextFile, binary_format
from pucore.formats.layout import AUTO, SEPARATORS
from pucore.formats.lists import read_list_text
from pucore.formats.publishers.anndata_cells import EACH, grouping_columns
from pucore.formats.table import Table
from pucore.formats.workbook import SUFFIXES
from pucore.ui.list_input import GENES, hand_over
from pucore.ui.runtime import visitor
from pucore.ui.runtime.markdown import message, plain
from pucore.wording import count

#: What one visitor of a shared server may have uploaded at a time.
MOST_FILES, MOST_BYTES = 100, 300 * 10**6

#: What a card offers that a file may hold: a title, and what that means.
_HOLDS = {name: (kind.title, kind.content) for name, kind in KINDS.items()}
_HOLDS[GENE_LIST] = ("Gene list", "Genes to find more of, or a test's results.")
_HANDED_OVER = f"{GENES}_upload"
_AUTOMATIC = "Automatic"
_AXES = {"rows": "Rows", "columns": "Columns"}
_PAIRS = {
    "interactions": ("First gene", "Second gene"),
    "annotations": ("Gene", "Term or set"),
    "regulations": ("Regulator", "Target"),
}
_LABELS = {
    "embeddings": "Name of the features",
    "interactions": "Name of the network",
    "annotations": "Name of the collection or release",
}
#: A table with genes in columns has too many of them for a menu.
_MOST_COLUMNS = 400
_MOST_DOUBTS = 300
#: On the card itself. Its fold has every note.
_MOST_CHANGES = 8
_HEADLINES = ("The format", "Found", "Predicted", "Joined the files")


def uploads() -> dict[str, Input]:
    """Each file and how it is to be read, by a key that its widgets use.

    They outlast a page switch, which an uploader's do not.
    """
    return st.session_state.setdefault("uploads", {})


def add_file(name: str, content: bytes | memoryview) -> None:
    """Keep a file for the build, or leave a line in `upload_messages` on what became of it."""
    messages = st.session_state.setdefault("upload_messages", [])
    sizes = [len(content), *(given.path.stat().st_size for given in uploads().values())]
    if visitor.is_shared() and (len(sizes) > MOST_FILES or sum(sizes) > MOST_BYTES):
        messages.append(
            f"{name} was not taken: this server holds {MOST_FILES} files and "
            f"{MOST_BYTES // 10**6} MB at a time. For more, run pucore on your own computer."
        )
        return
    # A sample may be named after its folder, unless that is hidden.
    folder = visitor.scratch_folder() / f".{uuid4().hex}"
    folder.mkdir()
    path = folder / _file_name(name)
    path.write_bytes(content)
    _hold(folder.name, Input(guess_kind(path), path))


def _hold(key: str, given: Input | None) -> None:
    """Keep a file as its kind, or remove it. The last gene list also waits on its own page."""
    earlier = uploads().get(key)
    if given is None:
        remove_file(key)
    else:
        uploads()[key] = given
    if earlier and _is_waiting(earlier):
        del st.session_state[_HANDED_OVER]
    elif not given or given.kind != GENE_LIST:
        return
    for listed in (one for one in uploads().values() if one.kind == GENE_LIST):
        # Its card says what is wrong with it.
        with suppress(InputError):
            hand_over(GENES, listed.path.name, read_list_text(listed.path).data)


def _is_waiting(given: Input) -> bool:
    waiting, *_ = st.session_state.get(_HANDED_OVER, [""])
    return given.kind == GENE_LIST and waiting == given.path.name


def remove_file(key: str) -> None:
    if given := uploads().pop(key, None):
        shutil.rmtree(given.path.parent, ignore_errors=True)


def remove_all() -> None:
    for key in list(uploads()):
        remove_file(key)


def _file_name(name: str) -> str:
    """The browser's name for the file, without any folder. Readers go by its ending."""
    return re.sub(r"[^\w .()-]", "_", PureWindowsPath(name).name)[-60:].strip(". ") or "file"


def file_heading(key: str) -> None:
    given = uploads()[key]

    def change_kind() -> None:
        kind = st.session_state[f"{key} kind"]
        _hold(key, replace(uploads()[key], kind=kind, options={}, label=""))

    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{plain(given.path.name)}** holds", width="content")
        st.selectbox(
            plain(f"What {given.path.name} holds"),
            list(_HOLDS),
            list(_HOLDS).index(given.kind),
            lambda kind: _HOLDS[kind][0],
            key=f"{key} kind",
            on_change=change_kind,
            label_visibility="collapsed",
            width=250,
        )
        st.caption(_HOLDS[given.kind][1])
        st.button("Remove", key=f"{key} remove", on_click=_hold, args=(key, None))


def list_report(key: str) -> None:
    """Say where a gene list goes, since it is no part of the dataset."""
    given = uploads()[key]
    try:
        read_list_text(given.path)
    except InputError as error:
        st.warning(message(str(error).removeprefix(f"{given.path.name}: ")))
        return
    where = "waits on the Gene list page" if _is_waiting(given) else "is no part of the dataset"
    st.info(
        plain(
            f"{given.path.name} is a gene list or a test's results, and {where}. If it names "
            "regulators, or holds something else, choose that above."
        )
    )


def file_report(key: str, report: FileReport) -> None:
    if groupings := _groupings(report.given):
        controls = _Controls(key, uploads()[key])
        controls.menu("Sum the cells by", "sum_by", groupings, placeholder="Choose a column")
    if report.error:
        st.warning(message(report.error.removeprefix(f"{report.given.path.name}: ")))
    else:
        found = " ".join(
            n for n in report.notes if n.startswith(_HEADLINES) and n not in report.changes
        )
        matched = report.matches.summary() if report.matches else ""
        doubts = f"{count(len(report.doubts), 'id')} to look at." if report.doubts else ""
        icon = ":orange[:material/warning:]" if doubts else ":green[:material/check:]"
        st.markdown(f"{icon} {plain(f'{found} {matched} {doubts}')}")
        if report.changes:
            st.caption("\n".join(f"- {message(note)}" for note in report.changes[:_MOST_CHANGES]))
    with st.expander("See how it was read, and correct it", key=f"{key} open"):
        mend_ids(key, report)
        st.markdown("\n".join(f"- {message(note)}" for note in report.notes))
        if report.head is not None:
            filled = report.head.loc[:, ~report.head.isin(["", False]).all()]
            by_gene = report.head.index.name == "gene"
            st.dataframe(report.head if by_gene else filled, hide_index=not by_gene, placeholder="")
        else:
            with suppress(InputError):
                lines = TextFile(report.given.path).head[:8]
                st.code("\n".join(line.rstrip()[:200] for line in lines), language=None)
        reading_controls(key, report)


def reading_controls(key: str, report: FileReport) -> None:
    given = uploads()[key]
    kind, controls = KINDS[given.kind], _Controls(key, given)
    columns = {name: name for name in (report.columns or _columns(given))[:_MOST_COLUMNS]}
    with st.container(horizontal=True):
        if given.kind in _LABELS:
            controls.show(st.text_input, _LABELS[given.kind], "label", value=report.given.name)
        if kind.accepts("genes_in"):
            controls.menu("Genes are in", "genes_in", _AXES)
        if kind.accepts("targets_in"):
            controls.menu("In a matrix, targets are in", "targets_in", _AXES)
        if kind.accepts("log"):
            controls.menu("Log-scale the values", "log", {True: "Yes", False: "No"})
            controls.menu("Scale for sequencing depth", "depth", {True: "Yes", False: "No"})
        if given.kind == "expression" and report.head is not None and report.head.shape[1] == 1:
            controls.show(
                st.text_input,
                "Name of the sample",
                "label",
                value=given.label,
                placeholder=_AUTOMATIC,
            )
        if given.kind == "regulations":
            controls.number("Of predictions, lowest score", "min_score", min_value=0.0, format="%g")
        if kind.accepts("id_column"):
            controls.menu("Column of ids", "id_column", columns)
        if kind.accepts("name_column"):
            controls.menu("Column of names", "name_column", columns)
        if kind.accepts("columns"):
            label = "Columns: {}, then {}".format(*map(str.lower, _PAIRS[given.kind]))
            controls.several(label, "columns", list(columns), max_selections=2)
        if kind.accepts("skip_columns"):
            controls.several("Columns to leave out", "skip_columns", list(columns))
        if kind.accepts("weight_column"):
            controls.menu("Column of weights", "weight_column", {"": "None"} | columns)
            controls.number("Lowest score kept", "min_score", min_value=0.0, format="%g")
            controls.menu("Genetic interactions", "genetic", {True: "Keep", False: "Leave out"})
    if kind.accepts("layout"):
        with st.container(horizontal=True):
            if given.path.suffix.lower() in SUFFIXES:
                sheet = controls.value("sheet")
                controls.show(st.text_input, "Sheet", "sheet", value=sheet, placeholder=_AUTOMATIC)
            else:
                controls.menu("Columns are separated by", "separator", SEPARATORS)
                controls.menu("Decimal mark", "decimal", {".": "Point", ",": "Comma"})
            controls.menu("The table has a header", "header", {True: "Yes", False: "No"})
            controls.number("Lines to skip at the top", "skip_rows", min_value=0, max_value=1000)


def mend_ids(key: str, report: FileReport) -> None:
    """A table of the ids that gave trouble, in which the visitor types what each should be."""
    mends = uploads()[key].mends
    rows = [(text, mend, report.doubts.get(mend, "Mended.")) for text, mend in mends.items()]
    rows += [(text, "", why) for text, why in report.doubts.items() if text not in mends.values()]
    if not rows:
        return
    table = pd.DataFrame(rows[:_MOST_DOUBTS], columns=["In your file", "Read as", "What happened"])
    # Edits are kept by row number, so they must not outlive these rows.
    editor = f"{key} mends {hash(tuple(rows))}"

    def apply() -> None:
        edits = st.session_state[editor]["edited_rows"]
        typed = {table.iat[row, 0]: (edit["Read as"] or "").strip() for row, edit in edits.items()}
        kept = {text: mend for text, mend in {**mends, **typed}.items() if mend}
        uploads()[key] = replace(uploads()[key], mends=kept)

    more = f" These are the first {len(table)} of {len(rows):,}." if len(rows) > len(table) else ""
    st.caption(f"To mend an id, type the right id or name under **Read as**.{more}")
    st.data_editor(
        table,
        column_config={"Read as": st.column_config.TextColumn(width=130)},
        disabled=["In your file", "What happened"],
        hide_index=True,
        height=min(35 * len(table) + 38, 213),
        key=editor,
        on_change=apply,
    )


class _Controls:
    """Widgets that each set one of a reader's options. An empty one leaves it to the reader."""

    def __init__(self, key: str, given: Input) -> None:
        self._key, self._given = key, given

    def value(self, option: str) -> Any:
        options = self._given.options
        return getattr(options.get("layout", AUTO), option, options.get(option))

    def menu(
        self, label: str, option: str, choices: Mapping[Any, str], placeholder: str = _AUTOMATIC
    ) -> None:
        chosen = self.value(option)
        # A column that was chosen stays on offer after another change has renamed it.
        names = {**({chosen: chosen} if chosen else {}), **choices}
        index = None if chosen is None else list(names).index(chosen)
        settings = {"options": list(names), "index": index, "format_func": names.__getitem__}
        self.show(st.selectbox, label, option, placeholder=placeholder, **settings)

    def several(self, label: str, option: str, choices: Sequence[str], **settings: Any) -> None:
        chosen = list(self.value(option) or ())
        settings |= {"options": list(dict.fromkeys([*choices, *chosen])), "default": chosen}
        self.show(st.multiselect, label, option, placeholder=_AUTOMATIC, width=330, **settings)

    def number(self, label: str, option: str, **settings: Any) -> None:
        settings |= {"value": self.value(option), "placeholder": _AUTOMATIC}
        self.show(st.number_input, label, option, **settings)

    def show(self, widget: Callable[..., Any], label: str, option: str, **settings: Any) -> None:
        key = f"{self._key} {self._given.kind} {option}"

        def changed() -> None:
            uploads()[self._key] = _with(uploads()[self._key], option, st.session_state[key])

        widget(label, key=key, on_change=changed, **{"width": 190, **settings})


def _with(given: Input, option: str, value: Any) -> Input:
    if option == "label":
        return replace(given, label=value.strip())
    if hasattr(AUTO, option):
        layout = given.options.get("layout", AUTO)
        option, value = "layout", replace(layout, **{option: None if value == "" else value})
    elif isinstance(value, list):
        half_a_pair = option == "columns" and len(value) < 2
        value = None if half_a_pair else tuple(value)
    options = {**given.options, option: value}
    return replace(given, options={name: v for name, v in options.items() if v is not None})


def _groupings(given: Input) -> dict[str, str]:
    """The columns that an h5ad file's cells can be summed by. None for any other file."""
    with suppress(InputError):
        if given.kind == "expression" and (found := binary_format(given.path)) and found.kinds:
            columns = grouping_columns(given.path)
            return {name: "Nothing: each is a sample" if name == EACH else name for name in columns}
    return {}


def _columns(given: Input) -> list[str]:
    """For a file that its reader refused: naming the right columns may be the cure."""
    with suppress(InputError):
        return Table(given.path, given.options.get("layout", AUTO)).columns
    return []
