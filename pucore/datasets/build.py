"""Building a dataset from files or DataFrames: `preview` reads and matches, `write` saves."""

import re
import warnings
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from pucore import progress
from pucore.datasets.alignment import protein_hits
from pucore.datasets.building.merging import Merger
from pucore.datasets.building.plan import DATA_KINDS, KINDS, Input, Plan, inputs_from
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.folder import check_destination, only_writer, update_dataset, write_dataset
from pucore.datasets.gene_ids import MatchReport
from pucore.datasets.language_model import ESM_TABLE, SOURCE
from pucore.datasets.manifest import MANIFEST_FILE, Manifest, Source
from pucore.datasets.tables import genes_in, table_names
from pucore.errors import InputError

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 6, 12
#: Only files this small are read twice, first for the ids that guide the reading of the others.
_HINT_BYTES = 20 * 10**6
#: The notes that tell of data left out or changed.
_WARNINGS = re.compile(
    "Left out|Averaged|Merged|Kept the longest|put in the largest|are not measurements| already"
    "|take the place|and were log-scaled|Genes are in columns|spreadsheet"
)

#: A table in memory, or a file.
Data: TypeAlias = pd.DataFrame | pd.Series | str | Path
#: Several tables of one kind, by their names.
Named = Mapping[str, pd.DataFrame | Path]


@dataclass(frozen=True, eq=False)
class FileReport:
    """How one file was read. With an `error`, the rest is as far as reading got."""

    given: Input
    notes: tuple[str, ...] = ()
    #: The file's column names, which its reader's options accept.
    columns: tuple[str, ...] = ()
    head: pd.DataFrame | None = None
    matches: MatchReport | None = None
    #: The ids that a user may want to mend, each with what happened to it.
    doubts: dict[str, str] = field(default_factory=dict)
    error: str = ""


@dataclass(frozen=True, eq=False)
class Draft:
    """A dataset that is read and matched but not yet saved."""

    manifest: Manifest
    tables: dict[str, pd.DataFrame]
    reports: tuple[FileReport, ...]
    base: Dataset | None

    def check(self) -> None:
        for report in self.reports:
            if report.error:
                raise InputError(report.error)

    def aligned_tables(self) -> dict[str, pd.DataFrame]:
        if "proteins" in self.tables and "hits" not in self.tables:
            return self.tables | {"hits": protein_hits(self.tables["proteins"])}
        return self.tables


def build(folder: str | Path, plan: Plan) -> Dataset:
    """Build the planned dataset in `folder`, in place of any dataset that is there."""
    with in_turn(Path(folder), plan) as current:
        return write(Path(folder), preview(current))


def make_dataset(
    name: str = "my data",
    *,
    expression: Data | Named | None = None,
    embeddings: Data | Named | None = None,
    interactions: Data | Named | None = None,
    annotations: Data | Named | Mapping[str, Collection[str]] | None = None,
    regulations: Data | None = None,
    proteins: Data | Mapping[str, str] | None = None,
    genes: Data | None = None,
    operons: Data | None = None,
    regulators: Data | None = None,
    promoters: Data | Mapping[str, str] | None = None,
    positions: Data | None = None,
    ontology: str | Path | None = None,
    log: bool | None = None,
    base: DatasetLike | None = None,
    organism: str = "",
    simulated: bool = False,
) -> Dataset:
    """A dataset in memory, from tables that are read, matched and checked as files are.

    `expression` and `embeddings` have a row for each gene, with its id as the index or in a
    column. `log` says whether to log-scale expression; by default only counts and intensities
    are. What is left out is reported as a warning.
    """
    arguments = locals()
    inputs = tuple(
        replace(given, options={"log": log}) if kind == "expression" else given
        for kind in KINDS
        if arguments[kind] is not None
        for given in inputs_from(kind, arguments[kind])
    )
    draft = preview(Plan(name, inputs, organism, simulated, base=base))
    draft.check()
    for report in draft.reports:
        for note in filter(_WARNINGS.search, report.notes):
            warnings.warn(f"{report.given.path.name}: {note}", stacklevel=2)
    return Dataset.in_memory(draft.manifest, draft.aligned_tables())


@contextmanager
def in_turn(folder: Path, plan: Plan) -> Iterator[Plan]:
    """Keep other builds out of `folder`. If it is the plan's base, add to what it now holds."""
    check_destination(folder)
    if not (folder / MANIFEST_FILE).exists():
        yield plan
        return
    with only_writer(folder):
        in_place = plan.base_dataset is not None and plan.base_dataset.folder == folder.resolve()
        yield replace(plan, base=load(folder)) if in_place else plan


def preview(plan: Plan) -> Draft:
    """Read every file and match its ids. Nothing is written, and a bad file is only reported."""
    plan.check()
    merger = Merger(plan)
    inputs = list(plan.in_order())
    if plan.base_dataset is None and not plan.of_kind("genes"):
        merger.universe.expect(_ids_in(inputs[1:]))
    reports: list[FileReport] = []
    for given in inputs:
        progress.report("Reading the files", len(reports), len(inputs))
        reports.append(_add(given, merger))
    tables = merger.tables()
    used = [report.given for report in reports if not report.error]
    return Draft(_manifest(plan, used, tables), tables, tuple(reports), plan.base_dataset)


def write(folder: Path, draft: Draft) -> Dataset:
    draft.check()
    check_destination(folder)
    tables = draft.aligned_tables()
    if draft.base is not None and draft.base.folder == folder.resolve():
        update_dataset(folder, draft.base.manifest, draft.manifest, tables)
    else:
        write_dataset(folder, draft.manifest, tables)
    return load(folder)


def _ids_in(inputs: list[Input]) -> set[str]:
    ids: set[str] = set()
    for given in inputs:
        # A file that cannot be read is reported when its turn comes.
        with suppress(InputError, OSError):
            size = given.path.stat().st_size if given.content is None else len(given.content)
            if given.kind != "ontology" and size < _HINT_BYTES:
                ids.update(genes_in(given.kind, given.read(None).data))
    return ids


def _add(given: Input, merger: Merger) -> FileReport:
    report = FileReport(given)
    try:
        reading = given.read(merger.universe.known)
        head = reading.data.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS].copy()
        report = FileReport(given, reading.notes, reading.columns, head)
        if given.kind not in ("genes", *DATA_KINDS) and not merger.universe.members:
            return report
        matching = merger.add(given, reading.data)
    except InputError as error:
        return replace(report, error=str(error))
    notes = report.notes + matching.notes
    return replace(report, notes=notes, matches=matching.report, doubts=matching.doubts)


def _manifest(plan: Plan, used: list[Input], tables: dict[str, pd.DataFrame]) -> Manifest:
    base = Manifest("") if plan.base_dataset is None else plan.base_dataset.manifest
    added = [given.recorded() for given in used]
    inherited = [s for s in base.sources if plan.inherits(s.kind) and _stays(s, added, tables)]
    releases = [given.name for given in used if given.kind == "annotations"]
    keeps_labels = plan.inherits("annotations") and "annotations" in tables
    return Manifest(
        name=plan.name,
        organism=plan.organism or base.organism,
        simulated=plan.simulated or base.simulated,
        gene_url=plan.gene_url or base.gene_url,
        releases=tuple(dict.fromkeys([*releases, *(base.releases if keeps_labels else ())])),
        # As long as predicted labels can be chosen, sequence must stay off by default.
        labels_from_sequence=plan.labels_from_sequence
        or (keeps_labels and base.labels_from_sequence),
        sources=tuple(dict.fromkeys([*inherited, *added])),
    )


def _stays(source: Source, added: list[Source], tables: dict[str, pd.DataFrame]) -> bool:
    """Whether a source of the base dataset still has a part in the new one."""
    if source == SOURCE:
        return "embeddings" in tables and ESM_TABLE in table_names(tables["embeddings"].columns)
    alike = [new.name for new in added if new.kind == source.kind]
    if source.kind == "embeddings":
        return source.name not in alike
    return not (source.kind == "ontology" and alike)
