"""`pucore build`, `fetch` and `embed`: the commands that make or extend a dataset."""

import tomllib
from collections.abc import Callable
from itertools import zip_longest
from pathlib import Path
from typing import Any

import click

from pucore.api.preparing import prepare
from pucore.cli.options import check_output, output_option, scheduler_option, write_table
from pucore.cli.progress_bars import say
from pucore.datasets.addresses import ORGANISMS, addresses
from pucore.datasets.build import Draft, in_turn, preview, write
from pucore.datasets.building.options import check_offered
from pucore.datasets.building.plan import KINDS, Input, Plan
from pucore.datasets.catalogue import BUNDLED, load
from pucore.datasets.coverage import coverage
from pucore.datasets.dataset import Dataset
from pucore.datasets.fetch import fetch
from pucore.datasets.language_model import embed
from pucore.datasets.manifest import Source
from pucore.errors import InputError
from pucore.formats.layout import Layout
from pucore.wording import examples

_FILE = click.Path(dir_okay=False, path_type=Path)


def _file_options(function: Callable[..., None]) -> Callable[..., None]:
    # Every kind collects its repeats, so that a second file is refused and not silently preferred.
    for name, kind in reversed(KINDS.items()):
        text = kind.content + (" May be several." if kind.repeats else "")
        option = click.option(f"--{name}", type=_FILE, multiple=True, metavar="F", help=text)
        function = option(function)
    return function


class _ManyFiles(click.Command):
    """Lets one option take several files, as a shell gives them for `--expression *.counts`."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = (p for p in self.params if isinstance(p, click.Option) and not p.is_flag)
        valued = {flag for option in options for flag in option.opts}
        repeating = {f"--{name}" for name, kind in KINDS.items() if kind.repeats}
        flag, bare = "", {}
        for at, word in enumerate(args):
            if at and args[at - 1] in valued:
                continue
            if word.startswith("-"):
                flag = word.partition("=")[0]
            else:
                bare[at] = flag if flag in repeating else ""
        # Unless DIR stands apart, it comes last.
        if bare and all(bare.values()):
            bare[max(bare)] = ""
        spelled = (w for at, word in enumerate(args) for w in (*filter(None, [bare.get(at)]), word))
        return super().parse_args(ctx, list(spelled))


@click.command("build", cls=_ManyFiles)
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@_file_options
@click.option("--release", multiple=True, metavar="NAME", help="Names each --annotations in turn.")
@click.option("--network", multiple=True, metavar="NAME", help="Names each --interactions in turn.")
@click.option("--base", metavar="DATASET", help="Add the files to a copy of this dataset.")
@click.option("--organism", default="", metavar="NAME", help="Shown with the dataset.")
@click.option("--gene-url", default="", metavar="URL", help="A gene's web page, with {id} in it.")
@click.option("--simulated", is_flag=True, help="Label the dataset as simulated.")
@click.option("--labels-from-sequence", is_flag=True, help="The annotations are predictions.")
@click.option(
    "--sources", type=_FILE, metavar="F", help="TOML with each file's credit, date and group."
)
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark of numbers.")
@click.option("--sheet", metavar="NAME", help="The sheet to read from a workbook.")
@click.option("--genes-in", type=click.Choice(["rows", "columns"]), help="Of tables of numbers.")
@click.option("--log/--no-log", default=None, help="Log-scale expression. [default: counts only]")
@click.option("--depth/--no-depth", default=None, help="Scale for depth. [default: counts only]")
@click.option("--sum-by", metavar="COLUMN", help="What to sum the cells of an h5ad file by.")
@click.option(
    "--min-score", type=float, help="Leave out interactions or predicted links below this."
)
@click.option("--genetic", is_flag=True, default=None, help="Keep BioGRID's genetic interactions.")
@click.option(
    "--targets-in", type=click.Choice(["rows", "columns"]), help="Of a regulation matrix."
)
@click.option("--dry-run", is_flag=True, help="Report how the files are read, and write nothing.")
@output_option("--report", help="Write the whole report here, with every id that it counts.")
@scheduler_option
def build_command(
    folder: Path,
    release: tuple[str, ...],
    network: tuple[str, ...],
    base: str | None,
    organism: str,
    gene_url: str,
    simulated: bool,
    labels_from_sequence: bool,
    sources: Path | None,
    dry_run: bool,
    report: Path | None,
    **options: Any,
) -> None:
    """Build a dataset in DIR from your files. One expression table is enough.

    A dataset already in DIR is replaced once the new one is whole. Other files there are left
    alone. Of --annotations that are versions of one another, the first is the default release.
    """
    paths = {kind: options.pop(kind) for kind in KINDS}
    check_output(report, *(path for files in paths.values() for path in files))
    labels = {"annotations": release, "interactions": network}
    options["layout"] = Layout(decimal=options.pop("decimal"), sheet=options.pop("sheet"))
    overrides = {name: value for name, value in options.items() if value is not None}
    plan = Plan(
        name=folder.resolve().name,
        inputs=_inputs(paths, labels, overrides, _sources(sources) if sources else {}),
        organism=organism,
        simulated=simulated,
        gene_url=gene_url,
        labels_from_sequence=labels_from_sequence,
        base=load(base) if base else None,
    )
    plan.check()
    check_offered(overrides, {given.kind for given in plan.inputs})
    if labels_from_sequence and not (paths["annotations"] or paths["genome"] or base):
        raise InputError("--labels-from-sequence has no effect, since no annotations are given.")
    if dry_run:
        _reported(plan, report)
        return
    with in_turn(folder, plan) as current:
        dataset = write(folder, _reported(current, report))
        print_built(dataset)
        prepare(dataset)


def _reported(plan: Plan, report: Path | None) -> Draft:
    draft = preview(plan)
    if report:
        write_table(draft.account(), report)
    draft.check()
    print_reports(draft)
    return draft


def _inputs(
    paths: dict[str, tuple[Path, ...]],
    labels: dict[str, tuple[str, ...]],
    overrides: dict[str, Any],
    sources: dict[str, Source],
) -> tuple[Input, ...]:
    inputs = []
    for kind, files in paths.items():
        names = labels.get(kind, ())
        if names and len(names) != len(files):
            raise InputError(f"Give as many names as --{kind} files, or none.")
        options = {name: value for name, value in overrides.items() if KINDS[kind].accepts(name)}
        for path, label in zip_longest(files, names):
            inputs.append(Input(kind, path, label or "", options, sources.get(path.name)))
    if strays := sorted(sources.keys() - {given.path.name for given in inputs}):
        say(f"--sources describes files that are not given: {examples(strays)}.")
    return tuple(inputs)


def _sources(path: Path) -> dict[str, Source]:
    try:
        described = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        return {
            file: Source("", **{"name": file} | {key: str(value) for key, value in fields.items()})
            for file, fields in described.items()
        }
    except (ValueError, TypeError, AttributeError) as error:
        raise InputError(
            f'{path.name} should have a ["file name"] table for each file, with any of name, '
            f"release, licence, credit, address, note, notice, date and group: {error}"
        ) from error


@click.command("fetch")
@click.argument("organism", metavar="ORGANISM", type=click.Choice(list(ORGANISMS), False))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--addresses",
    "table",
    metavar="F",
    type=click.Path(dir_okay=False, path_type=Path),
    help="TOML that changes or adds addresses. [default: $PUCORE_ADDRESSES]",
)
@click.option("--without", multiple=True, metavar="ENTRY", help="Skip one, such as proteins.")
@click.option("--dry-run", is_flag=True, help="List the addresses, and download nothing.")
@scheduler_option
def fetch_command(
    organism: str, folder: Path, table: Path | None, without: tuple[str, ...], dry_run: bool
) -> None:
    """Download current data for yeast, ecoli or human, and build a dataset in DIR.

    Gets GO, annotations, interactions and a microbe's proteins, and keeps the rest of the bundled
    dataset. DIR changes only once every file has arrived and been read.
    """
    if dry_run:
        for address in addresses(organism, table, without):
            click.echo(f"{address.key}\t{address.url}")
        return
    dataset = fetch(organism, folder, table, without=without, on_read=print_reports)
    print_built(dataset)
    prepare(dataset)


@click.command("embed")
@click.argument("dataset")
@click.option("--overwrite", is_flag=True, help="Drop the features from other sources.")
def embed_command(dataset: str, overwrite: bool) -> None:
    """Add ESM-2 embeddings of its proteins to DATASET.

    Proteins that a bundled dataset has are copied from it. Others need the `embed` extra and a
    download of the model. A run that is stopped carries on where it left off.
    """
    before = load(dataset)
    after = embed(before, overwrite)
    proteins, features = after.features["embeddings"].shape
    verb = "already has" if after.digest == before.digest else "now has"
    say(f"{after.name} {verb} embeddings of {proteins:,} proteins, with {features} features each.")


def print_reports(draft: Draft) -> None:
    for report in draft.reports:
        say(f"{report.given.path.name} ({report.given.kind})")
        summary = [report.matches.summary()] if report.matches else []
        for line in (*summary, *report.notes):
            say(f"  {line}")


def print_built(dataset: Dataset) -> None:
    say(f"\nBuilt {dataset.folder} with {len(dataset):,} genes.")
    for row in coverage(dataset).itertuples():
        say(f"  {row.source:<28} {row.genes:>6,} genes  {row.detail}".rstrip())
    if (name := dataset.reference) in BUNDLED and dataset.folder == Path.cwd().resolve() / name:
        say(f"Give it to other commands as ./{name}. Plain {name} is the bundled dataset.")
