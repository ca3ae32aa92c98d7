"""Merging what was read from each file into the tables of a dataset under construction."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from pucore.datasets.building.collections import Collections
from pucore.datasets.building.matching import (
    GeneUniverse,
    Matching,
    encoding_genes,
    joined_ids,
    name_regulators,
)
from pucore.datasets.building.plan import DATA_KINDS, Input, Plan
from pucore.datasets.building.series import Series
from pucore.datasets.language_model import ESM_TABLE, has_esm, still_embedded
from pucore.datasets.tables import (
    MATRICES,
    TABLES,
    empty_table,
    feature_tables,
    gene_columns,
    genes_in,
    joined_features,
)
from pucore.errors import InputError
from pucore.formats.accessions import for_each_gene
from pucore.formats.files import Reading
from pucore.formats.papers import with_pooled_papers
from pucore.formats.regulations import each_link_once
from pucore.wording import Change, Note, count, examples, left_out

_ABOUT_PROTEINS = ("annotations", "proteins", "interactions")


class Merger:
    """Starts from the plan's base dataset, if it has one. Add files in the order of `KINDS`."""

    def __init__(self, plan: Plan) -> None:
        self.universe = GeneUniverse()
        self._plan = plan
        self._tables: dict[str, pd.DataFrame] = {}
        if (base := plan.base_dataset) is not None:
            # A whole proteome says which genes exist, and keeps out a network's other species.
            closed = plan.inherits("proteins") and not plan.of_kind("proteins")
            origin = f"the dataset {base.name}"
            self.universe.start_from(base.table("genes"), base.table("absent"), origin, closed)
            self._tables = {name: base.table(name) for name in TABLES if plan.inherits(name)}
            for kind in self._tables.keys() & DATA_KINDS:
                self.universe.members.update(genes_in(kind, self._tables[kind]))
        self.series = Series(base.name if base else "", self._tables.pop("expression", None))
        self.collections = Collections(plan)

    def add(self, given: Input, reading: Reading[pd.DataFrame]) -> Matching:
        """Put in one file's table, and say what became of its ids."""
        kind, origin, frame = given.kind, given.path.name, reading.data
        if kind == "genes":
            return self.universe.describe(frame, origin)
        if kind == "ontology":
            self.collections.add_ontology(frame)
            return Matching()
        if kind == "regulators":
            return self._add_regulators(given, frame)

        about = reading.genes
        if given.mends:
            mended = {text: given.mends.get(text, text) for text in genes_in(kind, frame)}
            frame = _translated(kind, frame, mended)
            about = None if about is None else _translated("genes", about, mended)
        shared: list[str] = []
        if kind in _ABOUT_PROTEINS:
            frame, shared = for_each_gene(frame, gene_columns(kind), self.universe.known)
        ids = genes_in(kind, frame).tolist()
        if kind in DATA_KINDS:
            matching = self.universe.admit(ids, origin, kind in MATRICES, about)
        else:
            matching = self.universe.find(ids, origin)
        frame = _translated(kind, frame, matching.genes)
        if frame.empty:
            raise InputError(f"{origin}: Nothing is left once the ids are matched to genes.")
        special = {
            "embeddings": self._add_embeddings,
            "proteins": self._add_proteins,
            "interactions": self._add_interactions,
            "regulations": self._add_regulations,
            "literature": self._add_literature,
        }
        if kind == "expression":
            notes = self.series.add(given, replace(reading, data=frame))
        elif kind == "annotations":
            notes = self.collections.add(given, replace(reading, data=frame))
        else:
            notes = special.get(kind, self._add_by_gene)(given, frame)
        notes += Note.about(shared, "accession", "Used {} for all the genes with that protein")
        notes += _merged_ids(matching.genes)
        return replace(matching, notes=(*matching.notes, *notes))

    def afterwords(self) -> Iterator[tuple[Input, list[str] | InputError]]:
        """Finish what had to wait for every file, and say what came of it for each."""
        yield from self.series.pool_samples()
        yield from self.collections.on_evidence()
        absent = self.universe.absent()
        genes, coding = absent["gene"], absent["coding"]
        for given in self._plan.of_kind("genes")[:1]:
            notes = Note.about(genes[coding], "gene", "No file has data on {}")
            yield given, notes + left_out(genes[~coding], "feature", "not listed as protein-coding")

    def tables(self) -> dict[str, pd.DataFrame]:
        """The dataset's tables. `hits` is missing if the proteins are yet to be aligned."""
        tables = self._tables | self.collections.tables()
        tables |= {"genes": self.universe.table(), "expression": self.series.table}
        if "regulators" in tables:
            regulators = tables["regulators"]
            linked = regulators["regulator"].isin(self._table("regulations")["regulator"])
            usable = linked | (regulators["genes"] != "")
            tables["regulators"] = regulators[usable].sort_values("regulator")
        # A base's tables may speak of genes whose only data was not taken over.
        members = {gene: gene for gene in self.universe.members}
        tables = {name: _translated(name, table, members) for name, table in tables.items()}
        tables["absent"] = self.universe.absent()
        return {name: table for name, table in tables.items() if not table.empty}

    def _table(self, name: str) -> pd.DataFrame:
        return self._tables.get(name, empty_table(name))

    def _put_first(self, name: str, frame: pd.DataFrame, key: list[str]) -> None:
        """Add rows. Where the key repeats, the first new row stands."""
        both = pd.concat([frame, self._table(name)]).drop_duplicates(key)
        self._tables[name] = both.sort_values(key, ignore_index=True)

    def _add_by_gene(self, given: Input, frame: pd.DataFrame) -> list[str]:
        self._put_first(given.kind, frame, ["gene"])
        return []

    def _add_regulators(self, given: Input, frame: pd.DataFrame) -> Matching:
        genes = [
            encoding_genes(name, self.universe)
            if listed == name
            else joined_ids(listed.split("|"), self.universe)
            for name, listed in frame[["regulator", "genes"]].to_numpy()
        ]
        if not any(genes) and not (
            self._plan.of_kind("regulations") or "regulations" in self._tables
        ):
            raise InputError(
                f"{given.path.name}: None of its regulators ({examples(frame['regulator'], 4)}) is "
                f"among the genes, which look like {examples(sorted(self.universe.members)[:4])}."
            )
        # A bare name may be another spelling of a regulator that is here already.
        bare = (frame["genes"] == frame["regulator"]) & (frame["aliases"] == "")
        self._put_first("regulators", frame.assign(genes=genes)[~bare], ["regulator"])
        written = dict.fromkeys(frame["regulator"][bare], "")
        names, table = name_regulators(written, self._table("regulators"), self.universe)
        self._tables["regulators"] = table
        named = frame["regulator"].replace(names)
        lacking = frame["regulator"][named.isin(table["regulator"][table["genes"] == ""])]
        form = "Found no gene here for {}, of which only those with known targets are kept"
        return Matching(
            notes=(*Change.about(lacking, "regulator", form), *_merged_ids(names, "regulator"))
        )

    def _add_embeddings(self, given: Input, frame: pd.DataFrame) -> list[str]:
        tables, table = feature_tables(self._table("embeddings")), frame.groupby(level=0).mean()
        if any(_same_numbers(table, other) for other in tables.values()):
            return [Change("The dataset has these features already, so they were not added again.")]
        notes: list[str] = []
        if given.name in tables:
            notes.append(
                Change(f"These take the place of the base dataset's features {given.name!r}.")
            )
        elif tables:
            notes.append(f"These are a further source, named embeddings:{given.name}.")
        self._tables["embeddings"] = joined_features(tables | {given.name: table})
        return notes

    def _add_proteins(self, given: Input, frame: pd.DataFrame) -> list[str]:
        longest_first = frame.sort_values("sequence", key=lambda s: -s.str.len(), kind="stable")
        self._put_first("proteins", longest_first, ["gene"])
        self._tables.pop("hits", None)
        return self._drop_outdated_embeddings()

    def _drop_outdated_embeddings(self) -> list[str]:
        base = self._plan.base_dataset
        if base is None or not self._plan.inherits("embeddings"):
            return []
        if not has_esm(base):
            return [
                "The base dataset's features stay. If they describe old sequences, give new ones."
            ]
        tables = feature_tables(self._tables["embeddings"])
        current = tables[ESM_TABLE].index.isin(still_embedded(base, self._tables["proteins"]))
        outdated = tables[ESM_TABLE].index[~current]
        tables[ESM_TABLE] = tables[ESM_TABLE][current]
        kept = {name: table for name, table in tables.items() if len(table)}
        self._tables["embeddings"] = joined_features(kept) if kept else empty_table("embeddings")
        return left_out(
            outdated,
            "ESM-2 embedding",
            "of changed proteins, until they are embedded again (pucore embed)",
        )

    def _add_interactions(self, given: Input, frame: pd.DataFrame) -> list[str]:
        a, b = frame["gene_a"], frame["gene_b"]
        pairs = frame.assign(gene_a=a.where(a < b, b), gene_b=b.where(a < b, a), network=given.name)
        key = ["network", "gene_a", "gene_b"]
        pairs = with_pooled_papers(pairs[a != b], key)
        pairs = pairs.sort_values("weight", ascending=False).drop_duplicates(key)
        for name, links in self._table("interactions").groupby("network"):
            if _same_numbers(
                *(t.set_index(key[1:])[["weight"]].sort_index() for t in (pairs, links))
            ):
                return [Change(f"The dataset has these pairs already, as the network {name!r}.")]
        self._put_first("interactions", pairs, key)
        notes = left_out(a[a == b], "link", "between two names of one gene")
        return [f"The network {given.name!r} gets {count(len(pairs), 'pair')}.", *notes]

    def _add_regulations(self, given: Input, frame: pd.DataFrame) -> list[str]:
        stated = frame["encoded_by"] if "encoded_by" in frame else [""] * len(frame)
        written = dict(zip(frame["regulator"], stated, strict=True))
        names, regulators = name_regulators(written, self._table("regulators"), self.universe)
        links = frame.assign(regulator=frame["regulator"].map(names))
        self._tables["regulators"] = regulators
        self._tables["regulations"] = each_link_once(pd.concat([self._table("regulations"), links]))
        used = regulators[regulators["regulator"].isin(names.values())]
        other = used["regulator"][used["genes"] == ""]
        return Note.about(other, "regulator", "Kept {} with no gene here")

    def _add_literature(self, given: Input, frame: pd.DataFrame) -> list[str]:
        before = self._table("literature")
        links = pd.concat([before, frame.assign(date=given.recorded().date)], ignore_index=True)
        # Each link keeps its earliest date, and an unknown one only if it has no other.
        links = links.sort_values("date", key=lambda dates: dates.mask(dates == ""))
        key = ["gene", "paper"]
        self._tables["literature"] = links.drop_duplicates(key).sort_values(key, ignore_index=True)
        new = len(self._tables["literature"]) - len(before)
        return [f"The dataset gains {count(new, 'link')} to papers."]


def _same_numbers(one: pd.DataFrame, other: pd.DataFrame) -> bool:
    """For the same rows. A source that is given twice would count double."""
    first, second = (table.to_numpy(np.float32) for table in (one, other))
    return one.index.equals(other.index) and np.array_equal(first, second, equal_nan=True)


def _translated(kind: str, frame: pd.DataFrame, genes: dict[str, str]) -> pd.DataFrame:
    """The table with the dataset's ids, and without the rows of ids that have none."""
    if kind in MATRICES:
        return frame[frame.index.isin(genes)].rename(index=genes)
    columns = gene_columns(kind)
    translated = frame.assign(**{column: frame[column].map(genes) for column in columns})
    return translated.dropna(subset=columns)


def _merged_ids(genes: dict[str, str], noun: str = "gene") -> list[str]:
    texts = pd.Series(list(genes), index=list(genes.values()), dtype=object)
    shared = texts[texts.index.duplicated(keep=False)].groupby(level=0).agg(" = ".join)
    return Change.about(shared, noun, "Merged the ids of {} named twice")
