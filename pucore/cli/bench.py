"""`pucore shortlist` and `sites`: the commands that prepare an experiment."""

from pathlib import Path
from typing import Any

import click

from pucore.analysis.binding_sites import binding_sites
from pucore.analysis.shortlist import CONTROLS, PICKS, shortlist
from pucore.api.questions import predict_targets
from pucore.api.result import rank
from pucore.cli.lists import (
    cut_from,
    cut_options,
    module_option,
    negatives_option,
    read_lists,
    task_of_module,
)
from pucore.cli.options import (
    INPUT_FILE,
    check_output,
    output_option,
    ranking_options,
    settings_from,
    table_option,
    top_option,
    write_table,
)
from pucore.cli.progress_bars import say
from pucore.cli.ranking import Listing, label_options
from pucore.datasets.catalogue import load
from pucore.datasets.ontology import evidence_codes_in
from pucore.errors import InputError
from pucore.formats.cut import USUAL_CUT
from pucore.formats.endings import MOTIF
from pucore.formats.export import write_output
from pucore.regulation.links import regulator_labels
from pucore.regulation.regulators import regulator_task
from pucore.tasks.gene_lists import list_task
from pucore.tasks.terms import term_task


@click.command("shortlist")
@click.argument("dataset_name", metavar="DATASET")
@click.argument("genes_file", type=INPUT_FILE, required=False)
@click.option("--term", help="A term's id or name.")
@click.option("--regulator", metavar="NAME", help="A regulator's name, alias or gene.")
@click.option("-n", PICKS.flag, default=PICKS.default, show_default=True, help=PICKS.help)
@click.option(CONTROLS.flag, default=CONTROLS.default, show_default=True, help=CONTROLS.help)
@click.option("--pin", multiple=True, metavar="GENES", help="Always pick these. Repeatable.")
@click.option("--strike", multiple=True, metavar="GENES", help="Never pick these. Repeatable.")
@click.option(
    "--spread/--no-spread", default=True, help="Whether to spread over families and operons."
)
@click.option("--prefer-little-studied", is_flag=True, help="Move such genes up the ranking.")
@label_options
@negatives_option
@module_option
@cut_options
@ranking_options("term", "regulator", "list", listed=False)
def shortlist_command(
    dataset_name: str,
    genes_file: Path | None,
    term: str | None,
    regulator: str | None,
    release: str | None,
    exclude_evidence: str | None,
    negatives: Path | None,
    module: int | None,
    **options: Any,
) -> None:
    """Pick genes to test, with controls, for a --term, a --regulator or the list in GENES_FILE.

    Write confirmed or refuted in the sheet's outcome column. Given back as --outcomes, it updates
    the ranking, and the next genes are picked.
    """
    if sum(map(bool, (genes_file, term, regulator))) != 1:
        raise InputError("Give one of --term, --regulator and a file of genes.")
    cut = cut_from(options)
    if not genes_file and (negatives or module or cut != USUAL_CUT):
        raise InputError("--negatives, --module and a cut are for a file of genes.")
    if not term and (release or exclude_evidence):
        raise InputError("--release and --exclude-evidence are for a --term.")
    choices = {n: options.pop(n) for n in ("picks", "controls", "spread", "prefer_little_studied")}
    choices |= {name: " ".join(options.pop(name)) for name in ("pin", "strike")}
    listing, settings = Listing.of(options, genes_file, negatives), settings_from(**options)
    dataset, remarks = load(dataset_name), list[str]()
    if genes_file:
        reports, remarks = read_lists(dataset, cut, genes_file, negatives)
        task = task_of_module(list_task(dataset, *reports), settings, module)
    elif term:
        labels = dataset.term_labels(release, evidence_codes_in(exclude_evidence))
        task = term_task(dataset, labels, term)
    else:
        task = regulator_task(dataset, regulator_labels(dataset), str(regulator))
    result = listing.prepared(rank(task, settings))
    chosen = shortlist(result, **choices)
    said = chosen.warning, chosen.summary, chosen.left_out, *chosen.remarks
    for line in filter(None, (*said, *result.scores.notes, *remarks)):
        say(line)
    write_table(chosen.table_to_save(), listing.output)


@click.command("sites")
@click.argument("dataset_name", metavar="DATASET")
@click.option("--regulator", required=True, metavar="NAME", help="Its name, alias or gene.")
@top_option
@table_option
@output_option("--meme", help="Also save the weight matrix in MEME's format.")
def sites_command(
    dataset_name: str, regulator: str, top: int | None, output: Path | None, meme: Path | None
) -> None:
    """Learn a regulator's binding site, and list each candidate's best match to it."""
    if meme and output and meme.resolve() == output.resolve():
        raise InputError("The table and the matrix need a file each.")
    check_output(output)
    check_output(meme, holds=MOTIF)
    sites = binding_sites(predict_targets(dataset_name, regulator))
    table = sites.table(top, include_known=not top)
    say(sites.summary)
    if meme:
        write_output(sites.meme(), meme, MOTIF)
    write_table(table, output)
