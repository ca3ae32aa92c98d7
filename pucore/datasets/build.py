"""Building a dataset from files or DataFrames: `preview` reads and matches, `write` saves."""

import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from pucore import progress
from pucore.datasets.alignment import protein_hits
from pucore.datasets.building.genome import check_genome_size, genome_inputs
from pucore.datasets.building.merging import Merger
from pucore.datasets.building.options import check_offered, useless_options
from pucore.datasets.building.plan import (
    DATA_KINDS,
    KINDS,
    NOTHING_TO_LEARN,
    Input,
    Plan,
    inputs_from,
)
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.folder import check_destination, only_writer, update_dataset, write_dataset
from pucore.datasets.gene_ids import MatchReport
from pucore.datasets.language_model import ESM_TABLE
from pucore.datasets.manifest import ESM_SOURCE, MANIFEST_FILE, Manifest, Source
from pucore.datasets.tables import genes_in, table_names
from pucore.errors import InputError
from pucore.formats.files import TooManyGenes, naming_errors
from pucore.wording import Change, Note

_PREVIEW_ROWS, _PREVIEW_COLUMNS = 6, 12
#: Only files this small are read twice, first for the ids that guide the reading of the others.
_HINT_BYTES = 20 * 10**6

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
    #: The error is that there are too many genes, after which no other file is read.
    is_too_large: bool = False

    @property
    def changes(self) -> list[str]:
        """The notes on what was left out, merged or altered."""
        return [note for note in self.notes if isinstance(note, Change)]

    def extended(self, more: Iterable[str] | InputError) -> "FileReport":
        if isinstance(more, InputError):
            too_large = self.is_too_large or isinstance(more, TooManyGenes)
            return replace(self, error=self.error or str(more), is_too_large=too_large)
        return replace(self, notes=(*self.notes, *more))


@dataclass(frozen=True, eq=False)
class Draft:
    """A dataset that is read and matched but not yet saved."""

    manifest: Manifest
    tables: dict[str, pd.DataFrame]
    reports: tuple[FileReport, ...]
    base: Dataset | None

    def check(self) -> None:
        for report in sorted(self.reports, key=lambda report: not report.is_too_large):
            if report.error:
                raise InputError(report.error)

    def account(self) -> pd.DataFrame:
        """The whole report: `file`, `note`, and a row for each `name` that a note speaks of."""
        rows = [
            (report.given.path.name, note.lead if isinstance(note, Note) else note, name)
            for report in self.reports
            for note in (*report.notes, *filter(None, [report.error]))
            for name in getattr(note, "names", ()) or [""]
        ]
        return pd.DataFrame(rows, columns=["file", "note", "name"], dtype="str")

    @property
    def needs_aligning(self) -> bool:
        return "proteins" in self.tables and "hits" not in self.tables

    def aligned_tables(self) -> dict[str, pd.DataFrame]:
        if self.needs_aligning:
            return self.tables | {"hits": protein_hits(self.tables["proteins"])}
        return self.tables


def build(folder: str | Path, plan: Plan) -> Dataset:
    """Build the planned dataset in `folder`, in place of any dataset that is there."""
    with in_turn(Path(folder), plan) as current:
        return write(Path(folder), preview(current))


def make_dataset(
    name: str = "my data",
    *,
    expression: Data | Named | Sequence[str | Path] | None = None,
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
    literature: Data | Named | Sequence[str | Path] | None = None,
    ontology: str | Path | None = None,
    genome: str | Path | Sequence[str | Path] | None = None,
    log: bool | None = None,
    depth: bool | None = None,
    sum_by: str | None = None,
    base: DatasetLike | None = None,
    organism: str = "",
    simulated: bool = False,
) -> Dataset:
    """Make a dataset in memory, from tables that are read, matched and checked as files are.

    One table of expression, embeddings, proteins or interactions is enough. Each table may be
    given as the path of a file instead. Whatever is left out, merged or log-scaled without being
    asked for is reported as a warning.

    Parameters
    ----------
    name : str, default "my data"
        The name that results and reports show.
    expression : DataFrame, path, list of paths or mapping, optional
        A row for each gene, with its id as the index or in a column, and a column for each sample.
        Several tables, in a list or by their names, are joined side by side.
    embeddings : DataFrame, path or mapping, optional
        A row of any numbers for each gene. Each table of a mapping becomes a source of its own.
    interactions : DataFrame, path or mapping, optional
        Two columns of genes, and perhaps one of weights. A mapping names several networks.
    annotations : DataFrame, path or mapping, optional
        The columns `gene` and `term`. A mapping leads from each set's name to its genes, or from
        each release's name to its table.
    regulations : DataFrame or path, optional
        The columns `regulator` and `target`, and perhaps `sign`.
    proteins : DataFrame, Series, mapping or path, optional
        Each gene's amino-acid sequence. Aligning new proteins takes minutes or longer.
    genes : DataFrame or path, optional
        The genes' ids, with their names, aliases, descriptions and types. If it has types, only
        the protein-coding genes are kept.
    operons : DataFrame or path, optional
        The columns `gene` and `operon`.
    regulators : DataFrame or path, optional
        The regulators' names, perhaps with their genes and aliases.
    promoters : DataFrame, Series, mapping or path, optional
        The DNA upstream of each gene.
    positions : DataFrame or path, optional
        The columns `gene`, `chromosome`, `start`, `end` and `strand`.
    literature : DataFrame, path, list of paths or mapping, optional
        The columns `gene` and `paper`, which holds PubMed ids, or NCBI's gene2pubmed. Several
        tables add up, and a date in a table's name says by when its links were known.
    ontology : str or Path, optional
        An OBO file with the terms and their parents.
    genome : str, Path or list of them, optional
        A GenBank file, or a GFF file and its FASTA.
    log : bool, optional
        Whether to log-scale the expression. By default only counts and intensities are.
    depth : bool, optional
        Whether to scale the samples for sequencing depth. By default only counts are.
    sum_by : str, optional
        The column by which the cells of an h5ad file are summed into samples.
    base : str, Path or Dataset, optional
        A dataset to add the tables to. It is not changed itself.
    organism : str, optional
        The name of the organism, which reports show.
    simulated : bool, default False
        Whether to label the dataset as simulated.

    Returns
    -------
    Dataset
        The dataset, which is not saved to any folder.

    Examples
    --------
    >>> import pandas as pd
    >>> import pucore
    >>> levels = {"heat": [3.1, 0.1, 0.4], "cold": [0.2, -0.3, 2.2]}
    >>> expression = pd.DataFrame(levels, index=["HSP12", "ACT1", "TIP1"])
    >>> pucore.make_dataset("stress", expression=expression)
    <Dataset stress: 3 genes>
    """
    arguments = locals()
    options = {"log": log, "depth": depth, "sum_by": sum_by}
    inputs = tuple(
        replace(given, options=options) if kind == "expression" else given
        for kind in KINDS
        if arguments[kind] is not None
        for given in inputs_from(kind, arguments[kind])
    )
    check_offered(options, {given.kind for given in inputs})
    draft = preview(Plan(name, inputs, organism, simulated, base=base))
    draft.check()
    for report in draft.reports:
        for note in report.changes:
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
    plan = replace(plan, inputs=tuple(plan.in_order()))
    reports = [FileReport(given) for given in plan.inputs]
    steps = [*_parts_of_genome(plan, reports), *(g for g in plan.inputs if g.kind != "genome")]
    steps.sort(key=lambda given: list(KINDS).index(given.kind))
    if refused := _refused_for_size(plan, reports):
        return refused
    merger = Merger(replace(plan, inputs=tuple(filter(_has_rows, steps))))
    if plan.base_dataset is None and not any(given.kind == "genes" for given in steps):
        merger.universe.expect(_ids_in(steps[1:]))
    for done, given in enumerate(steps):
        progress.report("Reading the files", done, len(steps))
        reports[given.place] = _add(given, merger, reports[given.place])
        if refused := _refused_for_size(plan, reports):
            return refused
    for given, more in merger.afterwords():
        reports[given.place] = reports[given.place].extended(more)
    for given, error in useless_options([(report.given, report.notes) for report in reports]):
        reports[given.place] = reports[given.place].extended(error)
    used = [given for given in steps if _has_rows(given) and not reports[given.place].error]
    # A FASTA that only the features were translated from is credited too.
    used += [g for g in plan.of_kind("genome") if all(g.place != step.place for step in steps)]
    if not merger.universe.members and not any(report.error for report in reports):
        reports[0] = reports[0].extended(InputError(NOTHING_TO_LEARN))
    tables = merger.tables()
    return Draft(_manifest(plan, used, tables, merger), tables, tuple(reports), plan.base_dataset)


def _refused_for_size(plan: Plan, reports: list[FileReport]) -> Draft | None:
    """Return a draft without tables if a file has too many genes, so that nothing more is read."""
    if not (large := [report.given.path.name for report in reports if report.is_too_large]):
        return None
    waiting = f"This file was not read, since {large[0]} has too many genes."
    told = (r if r.notes or r.error else replace(r, error=waiting) for r in reports)
    return Draft(Manifest(plan.name), {}, tuple(told), plan.base_dataset)


def _parts_of_genome(plan: Plan, reports: list[FileReport]) -> list[Input]:
    """What the genome's files give of every other kind. Their reports are filled in."""
    parts, files = [], plan.of_kind("genome")
    # The features say how many genes there are, and their file is smaller than that of the DNA.
    for given in sorted(files, key=_size):
        progress.report("Reading the genome")
        try:
            reading = given.read(None)
            with naming_errors(given.path):
                check_genome_size(reading.data, len(files) > 1)
        except InputError as error:
            reports[given.place] = reports[given.place].extended(error)
            if isinstance(error, TooManyGenes):
                return []
        else:
            reports[given.place] = reports[given.place].extended(reading.notes)
            parts.append((given, reading.data))
    parts.sort(key=lambda part: part[0].place)
    try:
        return genome_inputs(parts, plan) if parts else []
    except InputError as error:
        last = parts[-1][0]
        reports[last.place] = reports[last.place].extended(InputError(f"{last.path.name}: {error}"))
        return []


def _size(given: Input) -> int:
    """Return the bytes of its file. One that cannot be read is reported when its turn comes."""
    with suppress(OSError):
        return given.path.stat().st_size if given.content is None else len(given.content)
    return 0


def _has_rows(given: Input) -> bool:
    return given.ready is None or not given.ready.data.empty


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
            if given.kind != "ontology" and _size(given) < _HINT_BYTES:
                ids.update(genes_in(given.kind, given.read(None).data))
    return ids


def _add(given: Input, merger: Merger, report: FileReport) -> FileReport:
    """`report` is that of the file so far, since a genome is added a kind at a time."""
    try:
        reading = given.read(merger.universe.known, merger.universe.usable)
        report = report.extended(reading.notes)
        if report.head is None:
            head = reading.data.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS].copy()
            report = replace(report, columns=reading.columns, head=head)
        unmatchable = given.kind not in ("genes", *DATA_KINDS) and not merger.universe.members
        if unmatchable or reading.data.empty:
            return report
        matching = merger.add(given, reading)
    except InputError as error:
        return report.extended(error)
    report = report.extended(matching.notes)
    # A genome's ids are its own, and there is nothing to mend.
    own = given.ready is not None
    return report if own else replace(report, matches=matching.report, doubts=matching.doubts)


def _manifest(
    plan: Plan, used: list[Input], tables: dict[str, pd.DataFrame], merger: Merger
) -> Manifest:
    base = Manifest("") if plan.base_dataset is None else plan.base_dataset.manifest
    collections = merger.collections
    added = [given.recorded() for given in used] + list(filter(None, [collections.borrowed]))
    inherited = [s for s in base.sources if _is_inherited(s, plan) and _stays(s, added, tables)]
    if plan.of_kind("ontology") and not collections.keeps_base_ontology:
        inherited = [source for source in inherited if source.kind != "ontology"]
    releases = [given.name for given in used if given.kind == "annotations"]
    releases = list(dict.fromkeys([*releases, *collections.of_release]))
    return Manifest(
        name=plan.name,
        organism=plan.organism or base.organism,
        simulated=plan.simulated or base.simulated,
        gene_url=plan.gene_url or base.gene_url,
        releases=tuple(
            release
            for release in releases
            if "annotations" in tables and release in collections.of_release
        ),
        collections={release: name for release, name in collections.of_release.items() if name},
        labels_from_sequence=collections.from_sequence,
        sources=tuple(dict.fromkeys([*inherited, *added])),
    )


def _is_inherited(source: Source, plan: Plan) -> bool:
    return plan.inherits("promoters" if source.kind == "genome" else source.kind)


def _stays(source: Source, added: list[Source], tables: dict[str, pd.DataFrame]) -> bool:
    """Whether a source of the base dataset still has a part in the new one."""
    if source == ESM_SOURCE:
        return "embeddings" in tables and ESM_TABLE in table_names(tables["embeddings"].columns)
    alike = [new for new in added if new.kind == source.kind]
    if source.kind == "embeddings":
        return all(new.part != source.part for new in alike)
    return source.kind != "ontology" or all(new.name != source.name for new in alike)
