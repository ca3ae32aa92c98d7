"""Finding a term by name or id."""

import re

import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.dataset import Dataset
from pucore.datasets.labels import Labels
from pucore.errors import InputError, did_you_mean
from pucore.tasks.task import Task
from pucore.tasks.term_search import TermSearch
from pucore.wording import count

FEWEST_GENES = 5


def usable_terms(labels: Labels) -> pd.DataFrame:
    """Return `name`, `aspect` and `genes`, by id, of the terms with enough genes to learn from."""
    terms = labels.classes.assign(genes=labels.sizes)
    return terms[(terms["genes"] >= FEWEST_GENES) & (terms["genes"] < len(labels.hidden) - 1)]


@cached(keep=8)
def term_search(labels: Labels) -> TermSearch:
    return TermSearch(usable_terms(labels))


def term_task(dataset: Dataset, labels: Labels, query: str) -> Task:
    """Return the task for the term that `query` names, by current id, former id or name."""
    term = find_term(dataset, labels, query)
    size = labels.sizes.get(term, 0)
    if size < FEWEST_GENES or size >= len(dataset) - 1:
        known = dataset.ontology.get(term)
        title = f"{known.name} ({term})" if known else term
        if (known and known.is_root) or size >= FEWEST_GENES:
            raise InputError(f"{title} covers every gene, so choose a more specific term.")
        several = labels.origin.get("release") in dataset.manifest.rival_releases
        release = f" (release {labels.origin['release']})" if several else ""
        raise InputError(
            f"{title} has {count(size, 'known gene')} in {dataset.name}{release}, and learning "
            f"needs at least {FEWEST_GENES}."
        )
    return Task(dataset, labels, term)


def find_term(dataset: Dataset, labels: Labels, query: str) -> str:
    """Return the current id of the term that `query` names, however few genes it has."""
    query = query.strip()
    if query in labels.classes.index:
        return query
    number = re.fullmatch(r"(?:GO[:_ ]?)?(\d{1,7})", query, re.IGNORECASE)
    term_id = f"GO:{int(number[1]):07d}" if number else query
    named = _named(labels.classes["name"], query) if not number else []
    if not named and (current := _current(dataset, labels, term_id)):
        return current
    named = named or _named(labels.classes["name"], query)
    named = named or _named(dataset.ontology.table["name"], query)
    if len(named) > 1:
        raise InputError(f"{query!r} names several terms: {', '.join(named)}. Give one's id.")
    if named:
        return named[0]
    usable = usable_terms(labels)
    near = did_you_mean(term_id, usable.index if number else usable["name"])
    if query and not number and len(best := term_search(labels).best(query, 4)):
        near = f" Did you mean {', '.join(map(repr, best['name']))}?"
    raise InputError(f"There is no term {query!r} in {dataset.name}.{near}")


def _current(dataset: Dataset, labels: Labels, term: str) -> str | None:
    if term in labels.classes.index:
        return term
    return dataset.ontology.current_id(term) or dataset.ontology.current_id(term.upper())


def _named(names: pd.Series, query: str) -> list[str]:
    """Return the terms with this name.

    Vocabularies share names, as with GO's "autophagy" and Reactome's "Autophagy". The very spelling
    decides, and otherwise GO.
    """
    alike = names[names.str.casefold() == query.casefold()]
    choices = alike[alike == query], alike[alike.index.str.startswith("GO:")], alike
    return next((some.index.tolist() for some in choices if len(some)), [])
