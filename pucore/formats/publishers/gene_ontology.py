"""The Gene Ontology's formats: ontologies in OBO, and annotations in GAF 1.0 to 2.2."""

import io
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

import networkx as nx
import obonet
import pandas as pd

from pucore.errors import InputError
from pucore.formats.accessions import shared_accessions
from pucore.formats.files import File, Known, Reading, TextFile, reader
from pucore.formats.identifiers import choose_ids
from pucore.formats.table import Table
from pucore.wording import count, examples, left_out

#: A gene that has a term also has the terms along these links, and along no others.
UPWARD_LINKS = ("is_a", "part_of")
_TAGS = (
    "id:",
    "name:",
    "namespace:",
    "is_a:",
    "relationship: part_of",
    "alt_id:",
    "subset: gocheck_do_not_",
    "is_obsolete:",
    "replaced_by:",
    "data-version:",
    "default-namespace:",
)
ASPECTS = {"F": "molecular_function", "P": "biological_process", "C": "cellular_component"}
#: What turns an annotation into its opposite: NOT, NOT|enables, does_NOT_enable, is not located in.
NOT = r"(?i)(?:^|[^a-z])not(?:$|[^a-z])|^not(?:enabl|involv|locat|part|contrib|coloc|acts|is)|n't"
#: Relations that say less than that the gene has the term.
_LOOSE_RELATIONS = "contributes_to|colocalizes_with|acts_upstream_of"


@reader
def read_ontology(path: File) -> Reading[pd.DataFrame]:
    """Current terms: `term`, `name`, `aspect`, `parents`, and the `old_ids` that lead to each.

    `do_not_annotate` marks the terms that GO forbids giving to a gene.
    """
    graph = _graph(TextFile(path, kind="ontology"))
    terms = {term: tags for term, tags in graph.nodes(data=True) if tags}
    current = {term for term, tags in terms.items() if tags.get("is_obsolete") != "true"}
    if not current:
        raise InputError("The ontology has no current terms.")

    merged = {old: term for term, tags in terms.items() for old in tags.get("alt_id", ())}
    replaced = {
        term: tags["replaced_by"][0]
        for term, tags in terms.items()
        if term not in current and len(tags.get("replaced_by", ())) == 1
    }
    onward = replaced | merged

    def follow(term: str) -> str | None:
        seen = set()
        while term not in current and term in onward and term not in seen:
            seen.add(term)
            term = onward[term]
        return term if term in current else None

    old_ids: dict[str, list[str]] = {}
    for old in sorted(onward.keys() - current):
        if successor := follow(old):
            old_ids.setdefault(successor, []).append(old)

    default_aspect = "".join(graph.graph.get("default-namespace", [])[:1])
    rows = []
    for term in sorted(current):
        links = graph.out_edges(term, keys=True)
        parents = {follow(parent) for _, parent, link in links if link in UPWARD_LINKS}
        rows.append(
            {
                "term": term,
                "name": terms[term].get("name", term),
                "aspect": terms[term].get("namespace", default_aspect),
                "parents": "|".join(sorted(filter(None, parents - {term}))),
                "old_ids": "|".join(old_ids.get(term, ())),
                "do_not_annotate": "subset" in terms[term],
            }
        )
    _check_no_circle({row["term"]: row["parents"].split("|") for row in rows})
    version = graph.graph.get("data-version")
    notes = [
        f"Found {count(len(rows), 'term')}" + (f" of release {version}." if version else "."),
        "Annotations will pass upwards along is_a and part_of only.",
    ]
    if followed := sum(map(len, old_ids.values())):
        notes.append(f"Followed {count(followed, 'alternative or replaced id')} to current terms.")
    lost = [term for term in terms if follow(term) is None]
    notes += left_out(lost, "obsolete term", "with no single replacement")
    if absent := sorted(graph.nodes - terms.keys() - onward.keys()):
        notes.append(f"Some parents are not in the file, which may be cut off: {examples(absent)}.")
    return Reading(pd.DataFrame(rows), tuple(notes))


def _check_no_circle(parents: dict[str, list[str]]) -> None:
    """Every term of a circle would get the genes of all the others."""
    try:
        TopologicalSorter(parents).prepare()
    except CycleError as error:
        circle = " under ".join(reversed(error.args[1]))
        raise InputError(
            f"These terms go round in a circle: {circle}. Remove one of their is_a or part_of "
            "lines. For GO, use go-basic.obo."
        ) from error


def _graph(file: TextFile) -> nx.MultiDiGraph:
    if not any(line.strip() == "[Term]" for line in file.head):
        raise InputError("This is not an OBO file: it has no [Term]. For GO, use go-basic.obo.")
    with file.open() as stream:
        try:
            return obonet.read_obo(io.StringIO("".join(_tidy(stream))), ignore_obsolete=False)
        except (ValueError, KeyError) as error:
            raise InputError(f"The OBO file cannot be read: {error}") from error


def _tidy(stream: Iterable[str]) -> Iterator[str]:
    """Only the lines we use, which halves the time, with one blank line before each stanza."""
    yield "ontology: unnamed\n"
    for line in map(str.strip, stream):
        if line.startswith("["):
            yield from ("\n", f"{line}\n")
        elif line.startswith(_TAGS):
            yield f"{line}\n"


def gaf_rows(table: Table, known: Known | None) -> pd.DataFrame:
    rows = pd.concat(table.frames(table.fields), ignore_index=True)
    if (broken := (rows["evidence"].str.len() < 2) & (rows["aspect"].str.len() != 1)).any():
        raise InputError(
            f"The row of {rows['id'][broken].iloc[0]!r} lacks GAF's 15 to 17 columns. The file may "
            "be cut off."
        )
    complexes = rows["type"].str.contains("complex", case=False)
    table.notes += left_out(rows["id"][complexes].unique(), "object", "of the type complex")
    rows = rows[~complexes]
    fallback = rows["symbol"].mask(rows["symbol"] == "", rows["id"])
    chosen = choose_ids(rows[["id", "symbol", "synonyms"]], known, fallback)
    rows = rows.assign(
        gene=chosen.mask(rows["id"].isin(shared_accessions(rows["id"], known)), rows["id"]),
        term=rows["term"].str.upper(),
        aspect=rows["aspect"].str.upper().map(ASPECTS).fillna(""),
        evidence=rows["evidence"].str.upper(),
        negated=rows["qualifier"].str.contains(NOT),
    )
    rnas = rows.loc[rows["type"].str.contains("RNA", case=False), "gene"].unique()
    foreign = [gene for gene in rnas if not (known and known(gene))]
    table.notes += left_out(foreign, "RNA", "not among the known genes")
    rows = rows[~rows["gene"].isin(foreign)]
    relations = rows["qualifier"][~rows["negated"]].str.lower().str.extract(f"({_LOOSE_RELATIONS})")
    if len(loose := relations[0].value_counts()):
        listed = ", ".join(f"{number:,} {relation}" for relation, number in loose.items())
        table.notes.append(f"Taken as positives: {count(loose.sum(), 'row')} with {listed}.")
    return rows
