"""Choosing what to ask about: a dataset, its annotations, a term or a regulator."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from pucore.analysis.search import Hit, hits_in, term_hit, term_hits
from pucore.cache.decorator import cached
from pucore.datasets.catalogue import BUNDLED, load, named_folders
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.datasets.manifest import MANIFEST_FILE
from pucore.datasets.ontology import ELECTRONIC, naming_exactly
from pucore.datasets.releases import evidence_codes
from pucore.errors import InputError
from pucore.regulation.links import regulator_labels
from pucore.regulation.regulators import regulator_table, regulator_task
from pucore.tasks.task import Task
from pucore.tasks.terms import FEWEST_GENES, find_term, usable_terms
from pucore.ui.runtime import link, shell, visitor
from pucore.ui.runtime.markdown import plain
from pucore.ui.widgets import url
from pucore.ui.widgets.search import search_menu
from pucore.wording import count, examples

#: These name something in one dataset, and mean nothing in another.
_DATASET_KEYS = (
    "term",
    "regulator",
    "regulators",
    "gene",
    "expand",
    "found",
    "release",
    "evidence",
    "sources",
    "pin",
    "strike",
)

#: Macroautophagy, on which SPE-RNE's boundary can be seen to move.
_OPENING_TERM = "GO:0016236"
_MOST_OFFERED = 40
_OPENING_REGULATORS = ("fur", "myc")


def dataset_folders() -> dict[str, Path]:
    """The datasets this visitor may open, by name. A link can only name one of these."""
    folders = named_folders()
    for manifest in sorted(visitor.datasets_folder().glob(f"[!.]*/{MANIFEST_FILE}")):
        folders.setdefault(manifest.parent.name, manifest.parent)
    return folders


def search_everywhere(query: str) -> list[Hit]:
    return hits_in(list(readable(named_folders().values())), query)


def readable(folders: Iterable[Path]) -> Iterator[Dataset]:
    """A damaged dataset must not spoil a search of the others. Choosing it says what is wrong."""
    for folder in folders:
        with suppress(InputError):
            if len(dataset := load(folder)):
                yield dataset


def use_dataset(name: str) -> None:
    """Make `name` the visitor's dataset, on this page and the next."""
    st.session_state["dataset"] = name
    link.write(dataset=name, **dict.fromkeys(_DATASET_KEYS))


def pick_dataset(needs: str | None = None) -> Dataset:
    """Show the menu and open the choice.

    A visitor who has not chosen a dataset gets the first that has the table `needs`.
    """
    folders, own = dataset_folders(), st.session_state.get("dataset", BUNDLED[0])
    usual = own
    if own not in folders or (own in BUNDLED and not _offers(folders[own], needs)):
        usual = next((name for name in BUNDLED if _offers(folders[name], needs)), BUNDLED[0])
    if chosen := url.read("dataset", None, partial(_known_dataset, list(folders))):
        # One that only stands in for the visitor's own holds for this page alone.
        st.session_state["dataset"] = own if chosen == usual else chosen
    else:
        chosen = usual
        link.write(dataset=None if chosen == BUNDLED[0] else chosen)
        link.publish()
    menu: dict[str, Any] = {"options": list(folders), "help": "Add your own on the Data page."}
    url.control(st.sidebar.selectbox, "Dataset", "dataset", chosen, use_dataset, **menu)
    if chosen not in named_folders():
        shell.make_page_private()
    dataset = load(folders[chosen])
    if dataset.manifest.simulated:
        st.sidebar.caption(f"**Simulated data.** {plain(dataset.name)} is not a real organism.")
    for notice in dataset.manifest.notices:
        st.sidebar.caption(plain(notice))
    return dataset


def _known_dataset(names: list[str], text: str) -> str:
    if text not in names and visitor.is_shared():
        raise InputError(
            f"There is no dataset {text!r} here. One that you add lasts for a visit, which a "
            "reload ends. Open its zip again on the Data page."
        )
    return url.one_of("the dataset", names)(text)


def _offers(folder: Path, table: str | None) -> bool:
    return table is None or load(folder).has(table)


def annotation_controls(dataset: Dataset) -> Labels:
    """The release and the evidence filter, in the sidebar."""
    if not dataset.manifest.releases:
        return dataset.term_labels()
    codes = evidence_codes(dataset).tolist()
    manifest = dataset.manifest
    releases = {release: release for release in manifest.rival_releases}
    if link.current().get("release") in set(manifest.releases) - set(releases):
        # A release without a rival is always in use, so there is nothing to choose.
        link.write(release=None)
    # Named while folded too, since a link from another page may have chosen it.
    shown = manifest.releases_with(releases.get(link.current().get("release", ""), ""))
    with st.sidebar.expander(plain(f"Annotations: {examples(shown, 2)}"), key="annotations"):
        release = None
        if manifest.rival_releases:
            about = "Which year's knowledge to learn from."
            release = url.choice("Release", "release", releases, help=about)
        excluded = url.choices(
            "Evidence left out",
            "evidence",
            {code: code for code in codes},
            [ELECTRONIC] * (ELECTRONIC in codes),
            passed_over=[ELECTRONIC],
            placeholder="None",
            help="GO evidence codes to ignore. IEA marks unreviewed electronic annotations, and "
            "SEQ those from a file of predictions, such as eggNOG-mapper's.",
        )
    # Without any IEA rows, these are still the labels that Python and the commands use.
    absent = [ELECTRONIC] * (ELECTRONIC not in codes)
    return dataset.term_labels(release, naming_exactly([*excluded, *absent]))


def pick_term(dataset: Dataset, labels: Labels) -> str:
    """A searchable menu of the terms with enough genes. A link may give a term by name too.

    A term that another release or filter leaves too small stays chosen, for `term_task` to refuse.
    """
    opening = _opening_term(labels)
    term = url.read("term", opening, partial(find_term, dataset, labels))
    if term in labels.classes.index:
        name, aspect = labels.classes.loc[term, ["name", "aspect"]]
    else:
        name, aspect, _ = dataset.ontology.get(term, (term, "", ()))
    chosen = term_hit(term, name, aspect, labels.sizes.get(term, 0))
    search_menu(
        _term_noun(labels),
        f"{chosen.title} · {chosen.about}",
        f"Type words or an id. Every term with {FEWEST_GENES} or more genes is here.",
        lambda query: term_hits(labels, query, _MOST_OFFERED),
        lambda hit: link.write(term=hit.key, pin=None, strike=None),
    )
    return term


@cached(keep=8)
def _term_noun(labels: Labels) -> str:
    of_sets = ~labels.classes.index.str.startswith("GO:")
    if (aspects := labels.classes["aspect"][of_sets].unique()).size and "" not in aspects:
        *first, last = ["GO term"] * (not of_sets.all()) + sorted(
            a.rpartition("_")[2] for a in aspects
        )
        return f"{', '.join(first)} or {last}" if first else last.capitalize()
    return "Gene set" if of_sets.all() else "GO term or gene set" if of_sets.any() else "GO term"


@cached(keep=8)
def _opening_term(labels: Labels) -> str:
    names = usable_terms(labels)["name"].str.casefold()
    if names.empty:
        raise InputError(f"No term has {FEWEST_GENES} or more genes with this evidence filter.")
    return _OPENING_TERM if _OPENING_TERM in names.index else names.sort_values().index[0]


def pick_regulator(dataset: Dataset) -> Task:
    """A searchable menu of the regulators. A link may give one by alias or by gene too."""
    labels = regulator_labels(dataset)
    menu = {
        name: _regulator_entry(name, genes, targets)
        for name, targets, _, genes in regulator_table(dataset, labels).itertuples()
    }
    opening = (name for name in menu if name.casefold() in _OPENING_REGULATORS)
    usual = next(opening, labels.sizes.idxmax())
    regulator = url.read("regulator", usual, lambda text: regulator_task(dataset, labels, text).key)
    url.control(
        st.selectbox,
        "Regulator",
        "regulator",
        regulator,
        lambda name: link.write(regulator=None if name == usual else name, pin=None, strike=None),
        options=list(menu),
        format_func=menu.__getitem__,
        help="Type part of a regulator's name, or of its gene's.",
        filter_mode="contains",
    )
    return Task(dataset, labels, regulator)


def operon_toggle(dataset: Dataset) -> bool:
    return dataset.has("operons") and url.toggle(
        "Hide operon mates of known targets",
        "new_operons",
        help="A gene that is transcribed together with a known target is no new discovery.",
    )


def _regulator_entry(name: str, genes: str, targets: int) -> str:
    encoded = f" ({genes})" if genes and genes.casefold() != name.casefold() else ""
    return f"{name}{encoded} · {count(targets, 'known target')}"
