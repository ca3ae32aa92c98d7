"""A dataset: a folder of tables about one organism's genes, each read when first needed."""

from collections.abc import Collection, Iterable
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from pucore.datasets.annotations import DEFAULT_EXCLUDED_EVIDENCE, check_evidence_codes, term_labels
from pucore.datasets.features import feature_tables
from pucore.datasets.labels import Labels
from pucore.datasets.manifest import Manifest
from pucore.datasets.ontology import Ontology
from pucore.datasets.tables import COLUMNS, MATRICES, empty_table, file_name, read_table
from pucore.errors import InputError
from pucore.memo import Memo, digest


class Dataset:
    """Every array about genes, anywhere in pucore, follows the row order of `genes`.

    The tables are shared between callers: treat them as read-only.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = Manifest.read(folder)
        self._tables = Memo(len(COLUMNS) + len(MATRICES))
        self._labels = Memo(4)

    def __repr__(self) -> str:
        return f"<Dataset {self.name}: {len(self):,} genes>"

    def __eq__(self, other: object) -> bool:
        """The same folder, as it was at one time. `digest` says only that the tables agree."""
        if not isinstance(other, Dataset):
            return NotImplemented
        return (self.folder, self.manifest) == (other.folder, other.manifest)

    def __hash__(self) -> int:
        return hash((self.folder, self.digest))

    def __len__(self) -> int:
        return len(self.genes)

    @property
    def name(self) -> str:
        return self.manifest.name

    @cached_property
    def digest(self) -> str:
        return digest(sorted(self.manifest.files.items()), self.manifest.labels_from_sequence)

    def table_digest(self, *tables: str) -> str:
        """Changes only when the genes or these tables do, so derived work survives other edits."""
        return digest([self.manifest.files.get(file_name(name)) for name in ("genes", *tables)])

    def has(self, table: str) -> bool:
        return file_name(table) in self.manifest.files

    def table(self, name: str) -> pd.DataFrame:
        """A table as `pucore.datasets.tables` describes it; empty if the dataset lacks it."""
        if not self.has(name):
            return empty_table(name)
        checksum = self.manifest.files[file_name(name)]
        return self._tables.get(name, lambda: read_table(self.folder, name, checksum))

    @cached_property
    def genes(self) -> pd.DataFrame:
        """`name`, `aliases` and `description` by gene id. A gene without a name goes by its id."""
        genes = self.table("genes")
        return genes.assign(name=genes["name"].mask(genes["name"] == "", genes["gene"])).set_index(
            "gene"
        )

    def rows(self, ids: Iterable[str]) -> np.ndarray:
        """The row of each exact gene id, or -1."""
        return self.genes.index.get_indexer(ids)

    @cached_property
    def operon_groups(self) -> np.ndarray | None:
        """A number for each gene, shared within an operon. None if the dataset has no operons."""
        if not self.has("operons"):
            return None
        operons = self.table("operons")
        groups = np.arange(len(self))
        groups[self.rows(operons["gene"])] = len(self) + pd.factorize(operons["operon"])[0]
        return pd.factorize(groups)[0]

    @cached_property
    def features(self) -> dict[str, pd.DataFrame]:
        """The tables of embeddings or other features, by the name of the source that each is."""
        tables = feature_tables(self.table("embeddings")).items()
        return {
            f"embeddings:{name}" if at else "embeddings": t for at, (name, t) in enumerate(tables)
        }

    @cached_property
    def ontology(self) -> Ontology:
        return Ontology(self.table("ontology"))

    @property
    def default_excluded_evidence(self) -> tuple[str, ...]:
        """Nothing where all labels are predictions anyway: the filter would leave none."""
        return () if self.manifest.labels_from_sequence else DEFAULT_EXCLUDED_EVIDENCE

    def term_labels(
        self, release: str | None = None, excluded_evidence: Collection[str] | None = None
    ) -> Labels:
        """Propagated annotations of one release, by default the dataset's first."""
        releases = self.manifest.releases
        if not releases:
            raise InputError(
                f"The dataset {self.name} has no annotations. Add a GAF or gene-set file on the "
                "Data page or with `pucore build --annotations`."
            )
        chosen = release or releases[0]
        if chosen not in releases:
            raise InputError(f"There is no release {chosen!r}; choose from {', '.join(releases)}.")
        excluded = frozenset(
            self.default_excluded_evidence if excluded_evidence is None else excluded_evidence
        )

        def propagate() -> Labels:
            rows = self.table("annotations")
            check_evidence_codes(excluded, rows)
            in_release = rows[rows["release"] == chosen]
            return term_labels(in_release, self.genes.index, self.ontology, excluded)

        return self._labels.get((chosen, excluded), propagate)
