"""A dataset: tables about one organism's genes, each read when first needed."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pucore.cache.decorator import cached
from pucore.cache.keys import digest
from pucore.datasets.labels import Labels
from pucore.datasets.manifest import ESM_SOURCE, Manifest
from pucore.datasets.ontology import (
    FROM_SEQUENCE,
    Ontology,
    as_predictions,
    check_evidence_codes,
    excluded_codes,
    naming_exactly,
    term_labels,
)
from pucore.datasets.tables import (
    PREDICTED,
    decode_table,
    empty_table,
    encode_table,
    feature_tables,
    file_name,
    places_in,
    read_file,
)
from pucore.errors import InputError
from pucore.installation import BUNDLED_FOLDER, reference_of

Files = Mapping[str, bytes]
#: With more genes than this, no matrix of all genes by all genes is formed.
MOST_COMPARED = 8000
_MATRICES = ("positive", "negative", "electronic")


class Dataset:
    """A dataset holds the tables about one organism's genes. Get one from `load` or `make_dataset`.

    Every array about genes, anywhere in pucore, follows the row order of `genes`. The tables are
    shared between callers, so treat them as read-only.

    Parameters
    ----------
    manifest : Manifest
        The dataset's name, releases and sources, and the checksum of each of its tables.
    folder : Path or None
        The folder that holds the tables, or None for a dataset that is only in memory.
    files : mapping of str to bytes, optional
        The content of each table's file, by its name. If given, it is read in place of the folder.

    Examples
    --------
    >>> import pucore
    >>> yeast = pucore.load("yeast")
    >>> yeast.genes.at["YLR113W", "name"]
    'HOG1'
    >>> yeast.table("expression").shape
    (5415, 247)
    """

    def __init__(self, manifest: Manifest, folder: Path | None, files: Files | None = None) -> None:
        self.manifest, self.folder = manifest, folder
        self._files = files
        self._whole = self

    @classmethod
    def in_memory(cls, manifest: Manifest, tables: Mapping[str, pd.DataFrame]) -> "Dataset":
        """Return the dataset, with the same digest, that these tables would give in a folder."""
        files = {file_name(table): encode_table(table, frame) for table, frame in tables.items()}
        checksums = {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}
        return cls(replace(manifest, files=checksums), None, files)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self):,} genes>"

    def __eq__(self, other: object) -> bool:
        """Datasets are equal if they are one folder at one time.

        `digest` compares only the tables.
        """
        if not isinstance(other, Dataset):
            return NotImplemented
        return (self.folder, self.manifest) == (other.folder, other.manifest)

    def __hash__(self) -> int:
        return hash((self.folder, self.digest))

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle outlives the folder, or travels away from it. Bundled data comes with pucore."""
        if self.folder is not None and self.folder.parent == BUNDLED_FOLDER:
            return _bundled, (self.manifest, self.reference)
        return Dataset, (self.manifest, self.folder, self.files())

    def __len__(self) -> int:
        return len(self.genes)

    @property
    def is_large(self) -> bool:
        return len(self) > MOST_COMPARED

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def reference(self) -> str:
        """This is what menus, links and commands call the dataset.

        It gives away no server's path.
        """
        return reference_of(self.folder) if self.folder else self.name

    @cached_property
    def digest(self) -> str:
        """This digest covers all that results follow from. The absent genes only explain an id."""
        files = [item for item in self.manifest.files.items() if item[0] != file_name("absent")]
        collections = self.manifest.versions if self.manifest.collections else []
        # Only a user's own tables of features can be in one group or another.
        own = (s for s in self.manifest.sources if s.kind == "embeddings" and s != ESM_SOURCE)
        groups = sorted((source.part, source.group) for source in own)
        return digest(sorted(files), self.manifest.labels_from_sequence, *collections, *groups)

    @property
    def cache_key(self) -> str:
        return self.digest

    @cached_property
    def memory_key(self) -> str:
        return digest(self.folder, self.manifest)

    def only(self, *tables: str) -> "Dataset":
        """Return a dataset of just the genes and these tables.

        What is cached for it survives edits to the others.
        """
        wanted = {file_name(table) for table in ("genes", *tables)}
        files = {name: check for name, check in self.manifest.files.items() if name in wanted}
        part = Dataset(Manifest(self.name, files=files), self.folder, self._files)
        part._whole = self._whole
        return part

    def has(self, table: str) -> bool:
        return file_name(table) in self.manifest.files

    def file(self, name: str) -> bytes:
        """Return the content of one of the manifest's files."""
        if self._files or self.folder is None:
            return (self._files or {})[name]
        return read_file(self.folder, name, self.manifest.files[name])

    def files(self) -> dict[str, bytes]:
        return {name: self.file(name) for name in self.manifest.files}

    def table(self, name: str) -> pd.DataFrame:
        """Return a table as `pucore.datasets.tables` describes it. It is empty if there is none."""
        return _decoded(self._whole, name) if self.has(name) else empty_table(name)

    @cached_property
    def genes(self) -> pd.DataFrame:
        """This table has `name`, `aliases` and `description` by gene id.

        A gene without a name goes by its id.
        """
        if self._whole is not self:
            return self._whole.genes
        genes = self.table("genes")
        return genes.assign(name=genes["name"].mask(genes["name"] == "", genes["gene"])).set_index(
            "gene"
        )

    @cached_property
    def gene_names(self) -> np.ndarray:
        """These are the genes' names in an array, where one is quicker to look up."""
        return self.genes["name"].to_numpy(object)

    def rows(self, ids: Iterable[str]) -> np.ndarray:
        """Return the row of each exact gene id, or -1 for an id that the dataset lacks."""
        if isinstance(ids, pd.Series):
            return places_in(self.genes.index, ids)
        return self.genes.index.get_indexer(ids)

    @cached_property
    def operon_groups(self) -> np.ndarray | None:
        """Each gene has a number here that its operon shares. It is None without operons."""
        if not self.has("operons"):
            return None
        operons = self.table("operons")
        groups = np.arange(len(self))
        groups[self.rows(operons["gene"])] = len(self) + pd.factorize(operons["operon"])[0]
        return pd.factorize(groups)[0]

    @cached_property
    def features(self) -> dict[str, pd.DataFrame]:
        """These are the tables of embeddings or other features, by the names of their sources."""
        tables = feature_tables(self.table("embeddings")).items()
        return {
            f"embeddings:{name}" if at else "embeddings": t for at, (name, t) in enumerate(tables)
        }

    @cached_property
    def ontology(self) -> Ontology:
        if self._whole is not self and self.has("ontology"):
            return self._whole.ontology
        return Ontology(self.table("ontology"))

    @property
    def has_predicted_operons(self) -> bool:
        return bool(self.table("operons")["operon"].str.endswith(PREDICTED).any())

    def term_labels(
        self, release: str | None = None, excluded_evidence: Collection[str] | None = None
    ) -> Labels:
        """Return the genes that are known to have each term, in one release of the annotations.

        A gene that has a term also has every term above it. The terms of the dataset's other
        collections, such as phenotypes or gene sets, stand beside those of the release.

        Parameters
        ----------
        release : str, optional
            The name of the release. By default it is the dataset's first.
        excluded_evidence : collection of str, optional
            The evidence codes whose annotations are left out. Electronic annotations (IEA) are
            left out as well, unless the collection is empty or holds "none".

        Returns
        -------
        Labels
            The terms, and sparse matrices of genes by terms that hold the known genes and the
            genes that are stated not to have a term.

        Examples
        --------
        >>> import pucore
        >>> yeast = pucore.load("yeast")
        >>> kinases = yeast.term_labels(release="2017").positives("GO:0004672")
        >>> "HOG1" in yeast.genes["name"][kinases].tolist()
        True
        """
        releases = self.manifest.releases
        if not releases:
            raise InputError(
                f"The dataset {self.name} has no annotations. Add a GAF or gene-set file on the "
                "Data page (pucore build --annotations)."
            )
        chosen = release or releases[0]
        if chosen not in releases:
            raise InputError(f"There is no release {chosen!r}; choose from {', '.join(releases)}.")
        return _propagated(self, chosen, excluded_codes(excluded_evidence))


@cached(keep=64)
def _decoded(dataset: Dataset, table: str) -> pd.DataFrame:
    rows = decode_table(table, dataset.file(file_name(table)))
    predicted = table == "annotations" and dataset.manifest.labels_from_sequence
    # Formats 1 to 3 mark the whole dataset, and none of its rows.
    if predicted and not (rows["evidence"] == FROM_SEQUENCE).any():
        return as_predictions(rows)
    return rows


@cached(keep=16)
def _propagated(dataset: Dataset, release: str, excluded: frozenset[str]) -> Labels:
    stored = _stored_labels(dataset, sorted(dataset.manifest.releases_with(release)), excluded)
    terms, names, aspects = json.loads(stored["classes"].tobytes())
    classes = pd.DataFrame({"name": names, "aspect": aspects}, pd.Index(terms, "str"), dtype="str")
    labels = Labels.of("term", classes, *(stored[name].T for name in _MATRICES))
    origin = {"release": release, "excluded_evidence": naming_exactly(excluded)}
    return replace(labels, origin=origin)


@cached(keep=1, on_disk=True)
def _stored_labels(
    dataset: Dataset, releases: list[str], excluded: frozenset[str]
) -> dict[str, Any]:
    rows = dataset.table("annotations")
    check_evidence_codes(excluded, rows)
    rows = rows[rows["release"].isin(releases)]
    labels = term_labels(rows, dataset.genes.index, dataset.ontology, excluded)
    text = json.dumps([column.tolist() for _, column in labels.classes.reset_index().items()])
    matrices = {name: getattr(labels, name).T for name in _MATRICES}
    return {"classes": np.frombuffer(text.encode(), np.uint8), **matrices}


def _bundled(manifest: Manifest, name: str) -> Dataset:
    return Dataset(manifest, BUNDLED_FOLDER / name)
