"""Choosing annotations and a term."""

from functools import partial

import streamlit as st

from pucore.datasets.annotations import NO_DATA
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.formats.reading import count
from pucore.function.terms import FEWEST_GENES, find_term, usable_terms
from pucore.memo import Memo
from pucore.ui import link, url
from pucore.ui.text import plain

_OPENING_TERM = "GO:0004672"

_menus = Memo(8)
_codes = Memo(8)


def annotation_controls(dataset: Dataset) -> Labels:
    """The release and the evidence filter, in the sidebar."""
    if not dataset.manifest.releases:
        return dataset.term_labels()
    codes = _codes.get(
        dataset.digest,
        lambda: sorted(set(dataset.table("annotations")["evidence"].unique()) - {"", NO_DATA}),
    )
    absent = [code for code in dataset.default_excluded_evidence if code not in codes]
    releases = {release: release for release in dataset.manifest.releases}
    # Named while folded too, since a link from another page may have chosen it.
    shown = releases.get(link.current().get("release", ""), dataset.manifest.releases[0])
    with st.sidebar.expander(plain(f"Annotations: {shown}"), key="annotations"):
        release = url.choice(
            "Release", "release", releases, help="Which year's knowledge to learn from."
        )
        excluded = url.choices(
            "Evidence left out",
            "evidence",
            {code: code for code in codes},
            [code for code in dataset.default_excluded_evidence if code in codes],
            placeholder="None",
            help="GO evidence codes to ignore. IEA marks unreviewed electronic annotations.",
        )
    return dataset.term_labels(release, [*excluded, *absent])


def pick_term(dataset: Dataset, labels: Labels) -> str:
    """A searchable menu of the terms with enough genes. A link may give a term by name too.

    A term that another release or filter leaves too small stays chosen, for `term_task` to refuse.
    """
    menu = _menus.get((dataset.digest, labels.digest), lambda: _menu(labels))
    if not menu:
        raise InputError(f"No term has {FEWEST_GENES} or more genes with this evidence filter.")
    opening = _OPENING_TERM if _OPENING_TERM in menu else next(iter(menu))
    term = url.read("term", opening, partial(find_term, dataset, labels))
    if term not in menu:
        name, aspect, _ = dataset.ontology.get(term, (term, "", ()))
        menu = {term: _entry(term, name, aspect, labels.sizes.get(term, 0))} | menu
    return url.bound(
        st.selectbox,
        "GO term" if dataset.has("ontology") else "Gene set",
        "term",
        opening,
        lambda _: term,
        options=list(menu),
        format_func=menu.__getitem__,
        help=f"Type part of a name or id. Every term with {FEWEST_GENES} or more genes is here.",
    )


def _menu(labels: Labels) -> dict[str, str]:
    terms = usable_terms(labels).sort_values("name", key=lambda names: names.str.casefold())
    return {row[0]: _entry(*row) for row in terms.itertuples()}


def _entry(term: str, name: str, aspect: str, genes: int) -> str:
    parts = [name, term if term != name else "", aspect.rpartition("_")[2], count(genes, "gene")]
    return " · ".join(filter(None, parts))
