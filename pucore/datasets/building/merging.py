"""Merging what was read from each file into the tables of a dataset under construction."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd

from pucore.datasets.building.matching import GeneUniverse, Matching, joined_ids, name_regulators
from pucore.datasets.building.plan import DATA_KINDS, Input, Plan
from pucore.datasets.language_model import ESM_TABLE, has_esm, still_embedded
from pucore.datasets.ontology import DEFAULT_EXCLUDED_EVIDENCE, Ontology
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
from pucore.formats.matrix import varying_rows
from pucore.formats.regulations import each_link_once
from pucore.wording import count, examples, left_out

#: Log ratios fall below zero about half of the time. Absolute levels hardly ever do.
_MOST_NEGATIVE_LEVELS = 0.05
#: A series that varies this many times more or less than the first is in other units.
_OTHER_UNITS = 5
_MOST_GENES = 2000
#: Samples are not told apart by fewer values than this, unless the table has no more.
_FEWEST_VALUES = 10
#: One minus the cosine, for values that agree in single precision. Replicates are far above it.
_ROUNDING = 1e-9
_SAMPLES_AT_ONCE = 500


class Merger:
    """Starts from the plan's base dataset, if it has one. Add files in the order of `KINDS`."""

    def __init__(self, plan: Plan) -> None:
        self.universe = GeneUniverse()
        self._plan = plan
        self._tables: dict[str, pd.DataFrame] = {}
        self._series: list[tuple[str, pd.DataFrame]] = []
        if (base := plan.base_dataset) is not None:
            self.universe.describe(base.table("genes"), f"the dataset {base.name}")
            self._tables = {name: base.table(name) for name in TABLES if plan.inherits(name)}
            for kind in self._tables.keys() & DATA_KINDS:
                self.universe.members.update(genes_in(kind, self._tables[kind]))
            # A whole proteome says which genes exist, and keeps out a network's other species.
            self.universe.closed = plan.inherits("proteins") and not plan.of_kind("proteins")
            if "expression" in self._tables:
                self._series.append((base.name, self._tables["expression"]))

    def add(self, given: Input, frame: pd.DataFrame) -> Matching:
        """Put in one file's table, and say what became of its ids."""
        kind, origin = given.kind, given.path.name
        if kind == "genes":
            return self.universe.describe(frame, origin)
        if kind == "ontology":
            self._tables[kind] = frame
            return Matching()
        if kind == "regulators":
            genes = [joined_ids(genes.split("|"), self.universe) for genes in frame["genes"]]
            self._put_first(kind, frame.assign(genes=genes), ["regulator"])
            return Matching()

        if given.mends:
            mended = {text: given.mends.get(text, text) for text in genes_in(kind, frame)}
            frame = _translated(kind, frame, mended)
        ids = genes_in(kind, frame).tolist()
        if kind in DATA_KINDS:
            matching = self.universe.admit(ids, origin, once_each=kind in MATRICES)
        else:
            matching = self.universe.find(ids, origin)
        frame = _translated(kind, frame, matching.genes)
        if frame.empty:
            raise InputError(f"{origin}: Nothing is left once the ids are matched to genes.")
        special = {
            "expression": self._add_expression,
            "embeddings": self._add_embeddings,
            "proteins": self._add_proteins,
            "interactions": self._add_interactions,
            "annotations": self._add_annotations,
            "regulations": self._add_regulations,
        }
        notes = special.get(kind, self._add_by_gene)(given, frame)
        notes += _merged_ids(matching.genes)
        return replace(matching, notes=(*matching.notes, *notes))

    def tables(self) -> dict[str, pd.DataFrame]:
        """The dataset's tables. `hits` is missing if the proteins are yet to be aligned."""
        tables = self._tables | {"genes": self.universe.table()}
        if "regulators" in tables:
            regulators = tables["regulators"]
            linked = regulators["regulator"].isin(self._table("regulations")["regulator"])
            tables["regulators"] = regulators[linked].sort_values("regulator")
        if "ontology" in tables and "annotations" in tables:
            tables["ontology"] = _with_gene_sets(tables["ontology"], tables["annotations"])
        # A base's tables may speak of genes whose only data was not taken over.
        members = {gene: gene for gene in self.universe.members}
        tables = {name: _translated(name, table, members) for name, table in tables.items()}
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

    def _add_expression(self, given: Input, frame: pd.DataFrame) -> list[str]:
        table = frame.groupby(level=0).mean()
        earlier: list[str] = []
        notes = []
        if self._series:
            joined, earlier = join_series(self._series)
            twins = repeated_samples(table, joined)
            lacking = joined.reindex(table.index)[twins].isna().to_numpy(bool)
            if (lacking & table[twins.index].notna().to_numpy(bool)).any():
                raise InputError(
                    f"{given.path.name}: The dataset has the samples {examples(twins.index)} "
                    "already, but for fewer genes. Build without their earlier file, or remove "
                    "them from this one."
                )
            notes = left_out(len(twins), "sample", f"that the dataset has: {examples(twins.index)}")
            table = table.drop(columns=twins.index)
        if table.empty:
            return notes
        self._series.append((given.name, table))
        self._tables["expression"], joining = join_series(self._series)
        return notes + [note for note in joining if note not in earlier]

    def _add_embeddings(self, given: Input, frame: pd.DataFrame) -> list[str]:
        tables, table = feature_tables(self._table("embeddings")), frame.groupby(level=0).mean()
        if any(_same_numbers(table, other) for other in tables.values()):
            return ["The dataset has these features already, so they were not added again."]
        notes = []
        if given.name in tables:
            notes.append(f"These take the place of the base dataset's features {given.name!r}.")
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
        why = f"whose protein has changed: {examples(outdated)}. `pucore embed` makes new ones"
        return left_out(len(outdated), "ESM-2 embedding", why)

    def _add_interactions(self, given: Input, frame: pd.DataFrame) -> list[str]:
        a, b = frame["gene_a"], frame["gene_b"]
        pairs = frame.assign(gene_a=a.where(a < b, b), gene_b=b.where(a < b, a), network=given.name)
        key = ["network", "gene_a", "gene_b"]
        pairs = pairs[a != b].sort_values("weight", ascending=False).drop_duplicates(key)
        for name, links in self._table("interactions").groupby("network"):
            if _same_numbers(
                *(t.set_index(key[1:])[["weight"]].sort_index() for t in (pairs, links))
            ):
                return [f"The dataset has these pairs already, as the network {name!r}."]
        self._put_first("interactions", pairs, key)
        return [f"The network {given.name!r} gets {count(len(pairs), 'pair')}."]

    def _add_annotations(self, given: Input, frame: pd.DataFrame) -> list[str]:
        base, notes = self._plan.base_dataset, []
        if base is not None and given.name in base.manifest.releases:
            notes.append(f"These are added to the base dataset's release {given.name!r}.")
        rows = frame.assign(release=given.name)
        self._put_first("annotations", rows, ["release", "gene", "term", "evidence", "negated"])
        terms = pd.Series(frame["term"].unique())
        if "ontology" in self._tables:
            ontology = Ontology(self._tables["ontology"])
            gone = terms[_in_vocabulary(terms, ontology) & terms.map(ontology.current_id).isna()]
            notes += left_out(len(gone), "term", f"that the ontology lacks: {examples(gone)}")
        elif terms.str.startswith("GO:").any():
            notes.append("With no ontology file, GO terms have no names and are not propagated.")
        if mostly_electronic(frame) and not self._plan.labels_from_sequence:
            notes.append(
                "Nearly all of these are electronic (IEA), which the evidence filter leaves out "
                "by default. To use them, mark the labels as predicted from sequence."
            )
        return notes

    def _add_regulations(self, given: Input, frame: pd.DataFrame) -> list[str]:
        written = frame["regulator"].unique()
        names, regulators = name_regulators(written, self._table("regulators"), self.universe)
        links = frame.assign(regulator=frame["regulator"].map(names))
        self._tables["regulators"] = regulators
        self._tables["regulations"] = each_link_once(pd.concat([self._table("regulations"), links]))
        used = regulators[regulators["regulator"].isin(names.values())]
        other = used["regulator"][used["genes"] == ""]
        note = f"Kept {count(len(other), 'regulator')} with no gene here: {examples(other)}."
        return [note] if len(other) else []


def mostly_electronic(annotations: pd.DataFrame) -> bool:
    """As is usual outside the model organisms. The default evidence filter would leave little."""
    return bool(annotations["evidence"].isin(DEFAULT_EXCLUDED_EVIDENCE).mean() > 0.9)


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


def _merged_ids(genes: dict[str, str]) -> list[str]:
    texts = pd.Series(list(genes), index=list(genes.values()))
    shared = texts[texts.index.duplicated(keep=False)].groupby(level=0).agg(" = ".join)
    note = f"Merged the ids of {count(len(shared), 'gene')} named twice: {examples(shared)}."
    return [note] if len(shared) else []


def _in_vocabulary(terms: pd.Series, ontology: Ontology) -> pd.Series:
    """Which terms are written like the ontology's ids, as GO:0004672 is."""
    prefixes = {term.partition(":")[0] for term in ontology}
    return terms.str.extract(r"^(\w+):\d+$")[0].isin(prefixes)


def _with_gene_sets(table: pd.DataFrame, annotations: pd.DataFrame) -> pd.DataFrame:
    """Gene sets beside an ontology become terms of it with no parents, or they would be lost."""
    ontology = Ontology(table)
    terms = pd.Series(np.sort(annotations["term"].unique()), dtype="str")
    sets = terms[~_in_vocabulary(terms, ontology) & terms.map(ontology.current_id).isna()]
    added = pd.DataFrame({"term": sets, "name": sets, "aspect": "", "parents": "", "old_ids": ""})
    return pd.concat([table, added], ignore_index=True)


def join_series(series: Sequence[tuple[str, pd.DataFrame]]) -> tuple[pd.DataFrame, list[str]]:
    """All samples side by side, and notes on what was done to make them comparable.

    Joined raw, the step between absolute levels and log ratios, or between two platforms, would
    be the largest feature of every profile and would make all genes look alike.
    """
    notes: list[str] = []
    tables: list[pd.DataFrame] = []
    levels = [table for _, table in series if _holds_levels(table)]
    one_platform = len(levels) == len(series) and all(_alike(*pair) for pair in pairwise(levels))
    for name, table in series:
        if _holds_levels(table) and not one_platform:
            table = table.sub(table.mean(axis="columns"), axis="index")
            notes.append(
                f"{name} holds absolute levels on a scale of its own, so each gene was "
                "centred on its mean in that series."
            )
        if tables and not one_platform and min(_spread(table), _spread(tables[0])) > 0:
            ratio = _spread(table) / _spread(tables[0])
            if not 1 / _OTHER_UNITS < ratio < _OTHER_UNITS:
                table = table / ratio
                notes.append(f"{name} was rescaled to vary as much as {series[0][0]}.")
        if any(table.columns.isin(earlier.columns).any() for earlier in tables):
            table = table.add_prefix(f"{name}: ")
        tables.append(table)
    return pd.concat(tables, axis="columns").sort_index(), notes


def _holds_levels(table: pd.DataFrame) -> bool:
    return bool((table < 0).sum().sum() < _MOST_NEGATIVE_LEVELS * table.count().sum())


def _spread(table: pd.DataFrame) -> float:
    return float(np.nanstd(table.to_numpy(np.float64)))


def _alike(first: pd.DataFrame, second: pd.DataFrame) -> bool:
    """Whether genes sit at about the same level in both, as in batches of one experiment."""
    step = (first.mean(axis="columns") - second.mean(axis="columns")).abs().median()
    return bool(step < 0.5 * min(_spread(first), _spread(second)))


def repeated_samples(table: pd.DataFrame, earlier: pd.DataFrame) -> pd.Series:
    """For each sample of `table` that `earlier` has too, the name that it has there.

    Joining may have centred each gene of `earlier` and rescaled it. The step from one sample to
    the next survives both, so steps are compared as well as values.
    """
    genes = table.index.intersection(earlier.index)
    genes = genes[:: len(genes) // _MOST_GENES + 1]
    new, old = (part.loc[genes].to_numpy(np.float64) for part in (table, earlier))
    fewest = min(_FEWEST_VALUES, max(len(table), 3))
    places = _twins(new, old, fewest)
    for sample, place in _twins(np.diff(new), np.diff(old), max(fewest, 5)).items():
        places = {sample: place, sample + 1: place + 1} | places
    samples = sorted(places)
    return pd.Series(earlier.columns[[places[at] for at in samples]], table.columns[samples])


def _twins(new: np.ndarray, old: np.ndarray, fewest: int) -> dict[int, int]:
    """By column of `new`, one of `old` that is proportional to it wherever both have values."""
    twins: dict[int, int] = {}
    in_old, old = np.isfinite(old), np.nan_to_num(old)
    for start in range(0, new.shape[1], _SAMPLES_AT_ONCE):
        block = new[:, start : start + _SAMPLES_AT_ONCE].T
        # Two series may each have a control of all ones, and share nothing.
        varying = varying_rows(block)[0][:, None]
        in_block, block = np.isfinite(block), np.nan_to_num(block)
        lengths = np.sqrt((block**2 @ in_old) * (in_block @ old**2))
        telling = (block != 0).astype(np.float32) @ in_old >= fewest
        same = varying & telling & (block @ old > (1 - _ROUNDING) * lengths)
        twins |= {start + at: int(row.argmax()) for at, row in enumerate(same) if row.any()}
    return twins
