"""From dropped files to a saved dataset."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from pucore.datasets.build import Draft, preview, write
from pucore.datasets.building.collections import mostly_electronic
from pucore.datasets.building.examples import examples_zip, yeast_files
from pucore.datasets.building.guess import GENE_LIST
from pucore.datasets.building.plan import Plan
from pucore.datasets.catalogue import load
from pucore.datasets.ontology import FROM_SEQUENCE
from pucore.errors import InputError
from pucore.ui.data.saving import free_name, make_and_open, pick_destination
from pucore.ui.data.uploads import (
    add_file,
    file_heading,
    file_report,
    list_report,
    remove_all,
    uploads,
)
from pucore.ui.runtime.markdown import message, plain
from pucore.ui.runtime.queues import ANSWERS, LONG_JOBS, Queue, compute
from pucore.ui.widgets import url
from pucore.ui.widgets.display import download, table_downloads
from pucore.ui.widgets.pickers import dataset_folders

#: Less than this is read in a moment, so it need not wait behind jobs of minutes.
_SMALL_BYTES = 5 * 10**6
_EXAMPLES = ("expression.xlsx", "gene-sets.gmt", "gene-names.csv")


def show_builder() -> None:
    _drop_zone()
    url.say_if_lost("files", bool(uploads()), "The files that you dropped here are gone.")
    if not uploads():
        for leftover in [key for key in st.session_state if str(key).startswith("build_")]:
            del st.session_state[leftover]
        st.session_state.pop("draft", None)
        return
    folders = dataset_folders()
    base = st.selectbox(
        "Start from",
        list(folders),
        index=None,
        format_func="A copy of {}".format,
        placeholder="Nothing: only my files",
        key="build_base",
        persist_state="session",
        width=330,
        help="A copy of a dataset brings its gene names, annotations and data. Yours are added.",
    )
    status, cards = st.container(), {}
    for key, given in uploads().items():
        cards[key] = st.container(border=True, gap="xsmall")
        with cards[key]:
            file_heading(key)
            if given.kind == GENE_LIST:
                list_report(key)
    parts = {key: given for key, given in uploads().items() if given.kind != GENE_LIST}
    if not parts:
        return
    plan = Plan("", tuple(parts.values()), base=load(folders[base]) if base else None)
    if plan.of_kind("annotations") and st.session_state.get("build_predicted"):
        plan = replace(plan, labels_from_sequence=True)
    with status:
        try:
            draft = _draft(plan)
        except InputError as error:
            st.info(message(error))
            return
    reports = {report.given.path: report for report in draft.reports}
    for key, given in parts.items():
        with cards[key]:
            file_report(key, reports[given.path])
    with st.popover("Save the full report", icon=":material/download:"):
        st.caption("Every note above, with all the ids and columns that it counts.")
        table_downloads(draft.account, "how the files were read")
    _save(plan, draft, f"my-{base or 'data'}")


def _drop_zone() -> None:
    state = st.session_state
    # A new key empties the uploader once its files are taken over.
    turn = state.setdefault("upload_turn", 0)
    dropped = st.file_uploader(
        "Drop in your files. One expression table, or a file for each sample, is enough. A "
        "genome, gene sets, networks, proteins, regulations, papers and gene names add to it.",
        accept_multiple_files=True,
        key=f"upload {turn}",
        help="Spreadsheets and the field's own formats, such as Salmon, h5ad, GenBank, GFF, FASTA, "
        "GAF, GMT, eggNOG-mapper, BioGRID, STRING or gene2pubmed; plain or compressed.",
    )
    if dropped:
        state["upload_turn"] += 1
        for file in dropped:
            add_file(file.name, file.getbuffer())
        st.rerun()
    for line in state.pop("upload_messages", ()):
        st.info(plain(line))
    if not uploads():
        with st.container(horizontal=True):
            if st.button("Try it with example files"):
                files = compute("Cutting examples from the yeast data", yeast_files)
                for name in _EXAMPLES:
                    add_file(name, files[name])
                st.rerun()
            download("Download example files", examples_zip, "pucore-examples", "zip")


def _draft(plan: Plan) -> Draft:
    """The files as read. They are read again only when a choice about them changes."""
    key = (plan.inputs, plan.base, plan.labels_from_sequence)
    if st.session_state.get("draft", (None,))[0] != key:
        st.session_state["draft"] = (key, compute("Checking", lambda: preview(plan), _queue(plan)))
    return st.session_state["draft"][1]


def _ask_if_predicted(plan: Plan, codes: pd.DataFrame) -> None:
    """eggNOG-mapper's and InterProScan's own files need no asking."""
    unmarked = codes[codes["evidence"] != FROM_SEQUENCE]
    if unmarked.empty and not plan.labels_from_sequence:
        return
    if mostly_electronic(unmarked) and not plan.labels_from_sequence:
        st.warning("A file has mostly electronic (IEA) annotations. To use them, tick this box.")
    st.checkbox(
        "These annotations were predicted from sequence, as by eggNOG or InterProScan",
        key="build_predicted",
        persist_state="session",
        help="Electronic (IEA) annotations are then used, and sequence data is off by default.",
    )


def _save(plan: Plan, draft: Draft, suggestion: str) -> None:
    if plan.of_kind("annotations") and "annotations" in draft.tables:
        _ask_if_predicted(plan, draft.tables["annotations"][["evidence"]])
    left, right = st.columns(2)
    with left:
        folder = pick_destination(free_name(suggestion), f"build_name {suggestion}")
    organism = right.text_input(
        "Organism (optional)",
        draft.manifest.organism,
        max_chars=80,
        key=f"build_organism {draft.manifest.organism}",
        persist_state="session",
    )
    if draft.needs_aligning:
        st.caption("Aligning new proteins takes minutes for a microbe, longer for an animal.")
    too_large = [report for report in draft.reports if report.is_too_large]
    broken = [report.given.path.name for report in too_large or draft.reports if report.error]
    if broken:
        st.caption(plain(f"First correct or remove {' and '.join(broken)}."))
    blocked = bool(broken) or folder is None
    if st.button("Build the dataset", type="primary", disabled=blocked) and folder:
        manifest = replace(draft.manifest, name=folder.name, organism=organism.strip())
        named = replace(draft, manifest=manifest)
        make_and_open("Building", lambda: write(folder, named), _queue(plan))
        remove_all()
        st.rerun()


def _queue(plan: Plan) -> Queue:
    size = sum(given.path.stat().st_size for given in plan.inputs)
    has_proteins = plan.of_kind("proteins") or plan.of_kind("genome")
    return ANSWERS if size < _SMALL_BYTES and not has_proteins else LONG_JOBS
