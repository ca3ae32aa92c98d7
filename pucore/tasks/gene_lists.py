"""A gene list as a task, and an example to show before the user has given one."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from numbers import Real
from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype, is_string_dtype

from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import MatchReport, gene_matcher
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.formats.cut import USUAL_CUT, Cut
from pucore.formats.frames import frame_as_tsv
from pucore.formats.lists import GeneList, check_not_cut, list_of_ids, parse_gene_list
from pucore.sources.base import nearest
from pucore.sources.registry import available_sources, sources_of
from pucore.tasks.task import Task
from pucore.wording import Change, count, examples

#: One to hold out, and two to show what the genes have in common.
FEWEST_LISTED = 3
#: Below this share the matches are likely accidents, as with a list from another organism.
_LEAST_MATCHED = 0.2
_FEWEST_OTHERS = 10
#: What most genes have, a ranking finds without learning anything.
_MOST_LISTED = 0.5
#: Most numbers below the second are Entrez ids of human genes, and fewer than the first say little.
_FEWEST_NUMBERS, _SMALL_NUMBERS = 8, 2000
_KEY, MODULE = "list", "module"


def match_list(
    dataset: Dataset, given: str | Iterable[str] | GeneList, cut: Cut | None = USUAL_CUT
) -> MatchReport:
    """From a text or a DataFrame, which may be a table that needs a `cut`, or from ids."""
    matcher = gene_matcher(dataset)
    if isinstance(given, Mapping):
        given = (
            pd.Series(given) if all(isinstance(v, Real) for v in given.values()) else list(given)
        )
    if isinstance(given, pd.Series) and is_numeric_dtype(given) and is_string_dtype(given.index):
        # The genes are its index, and these are their scores.
        given = given.to_frame(given.name or ("hit" if is_bool_dtype(given) else "score"))
    if isinstance(given, pd.DataFrame):
        given = frame_as_tsv(given, is_matrix=False).decode()
    if isinstance(given, str):
        given = parse_gene_list(given, matcher.knows, cut) if given.strip() else ()
    if not isinstance(given, GeneList):
        check_not_cut(cut)
        given = list_of_ids(list(map(str, given)), matcher.knows)
    return replace(matcher.report(given.data), listed=given)


def list_changes(report: MatchReport) -> list[str]:
    """The notes on what of a list's text was not used, or was read as something else."""
    notes = [*(report.listed.notes if report.listed else ()), *report.remarks()]
    return [note for note in notes if isinstance(note, Change)]


def report_lines(report: MatchReport, most: int = 20) -> list[str]:
    """The summary, what was not used, then a line for each id that needs a look."""
    lines = [f"{match.text}: {report.matcher.explain(match)}" for match in report.problems[:most]]
    if rest := report.problems[most:]:
        lines.append(f"Also check {examples(match.text for match in rest)}.")
    aliases = [note for note in report.remarks() if not isinstance(note, Change)]
    return [report.summary(), *list_changes(report), *aliases, *lines]


def list_task(dataset: Dataset, genes: MatchReport, negatives: MatchReport | None = None) -> Task:
    negatives = negatives or match_list(dataset, ())
    _check_matched(dataset, genes, "list", FEWEST_LISTED)
    if negatives.matches:
        _check_matched(dataset, negatives, "known negatives", 1)
    ids = dataset.genes.index
    positive, negative = ids.isin(genes.genes), ids.isin(negatives.genes)
    if (both := positive & negative).any():
        raise InputError(
            "A gene cannot be both in the list and a known negative: "
            f"{examples(dataset.genes['name'][both])}. Remove it from one."
        )
    if np.sum(~positive) < _FEWEST_OTHERS or np.all(positive | negative):
        raise InputError(
            f"The list covers nearly all {len(dataset):,} genes of {dataset.name}, so there are "
            "no others to rank."
        )
    if positive.mean() > _MOST_LISTED:
        raise InputError(
            f"The list has {positive.sum():,} of the {len(dataset):,} genes of {dataset.name}, so "
            "nearly any ranking would seem right. If it is a whole table of results, keep only its "
            "hits, or give it with its p-values or fold changes and a cut."
        )
    return task_of_masks(dataset, positive, negative)


def task_of_masks(
    dataset: Dataset, positive: np.ndarray, negative: np.ndarray, module: int = 0
) -> Task:
    genes = count(positive.sum(), "gene")
    key, name = (MODULE, f"module {module} ({genes})") if module else (_KEY, f"a list of {genes}")
    classes = pd.DataFrame({"name": name, "aspect": ""}, [key])
    return Task(dataset, Labels.of("list", classes, positive[:, None], negative[:, None]), key)


def module_number(task: Task) -> int:
    """Return the number that `task_of_masks` gave a list's module, or 0 for a whole list."""
    return int(task.title.split()[1]) if task.key == MODULE else 0


def screened_genes(
    dataset: Dataset, genes: MatchReport, background: MatchReport
) -> tuple[np.ndarray | None, str]:
    """The mask of the genes that a list was chosen from, or None for all, and that in words."""
    if background.matches:
        _check_matched(dataset, background, "background", 1)
        whose = "that were screened"
    elif genes.listed and genes.listed.screened:
        background, whose = genes.matcher.report(genes.listed.screened), "in your table"
    else:
        return None, f"all {count(len(dataset), 'gene')} of {dataset.name}"
    added = len(set(genes.genes) - set(background.genes))
    more = f", and {count(added, 'listed gene')} missing from them" * bool(added)
    screened = np.isin(np.arange(len(dataset)), dataset.rows(background.genes))
    return screened, f"the {count(len(background.genes), 'gene')} {whose}{more}"


def _check_matched(dataset: Dataset, report: MatchReport, what: str, fewest: int) -> None:
    found, given = len(report.genes), len(report.matches)
    if found >= max(fewest, _LEAST_MATCHED * min(given, len(dataset))):
        _check_numbers(report, what)
        return
    lost = [match.text for match in report.matches if not match.gene]
    if not lost:
        cut = f" {report.selection.summary} Try a looser cut." if report.selection else ""
        raise InputError(
            f"The {what} has {count(found, 'gene')}; learning needs {fewest} or more.{cut}"
        )
    raise InputError(
        f"Only {found:,} of the {count(given, 'id')} in the {what} ({found / given:.0%}) match "
        f"genes of {dataset.name}, which is too few to learn from. Not matched: {examples(lost)}. "
        f"The dataset's ids look like {examples(dataset.genes.index[:3])}. Check the organism and "
        "the kind of id."
    )


def _check_numbers(report: MatchReport, what: str) -> None:
    """Refuse numbers that are Entrez ids only as often as any numbers would be."""
    numbers = [match for match in report.matches if re.fullmatch(r"\d+(\.0+)?", match.text)]
    if len(numbers) < max(0.9 * len(report.matches), _FEWEST_NUMBERS):
        return
    known = np.mean([match.outcome != "unknown" for match in numbers])
    are_small = max(float(match.text) for match in numbers) < _SMALL_NUMBERS
    if known < (0.9 if are_small else 0.6) and any(m.outcome == "alias" for m in numbers):
        raise InputError(
            f"The {what} is of numbers ({examples(match.text for match in numbers)}), and only "
            f"{known:.0%} of them are Entrez ids, as many as by chance. If they are row numbers or "
            "counts, give the column of genes instead (--gene-column). If they are ids, check the "
            "organism, or write GeneID: before each."
        )


class Example(NamedTuple):
    about: str
    names: str


_KNOWN = (
    Example(
        "14 subunits of the yeast proteasome, and one gene that does not belong",
        "PRE1 PRE2 PRE3 PRE4 PRE6 PUP1 PUP2 RPT1 RPT2 RPT3 RPN1 RPN3 RPN5 RPN6 HIS3",
    ),
    Example(
        "14 genes of the SOS response to DNA damage, and one that does not belong",
        "recA recN lexA sulA umuD dinB dinD dinG dinI uvrA uvrB ruvA polB yebG hisC",
    ),
    Example(
        "9 genes of Bardet-Biedl syndrome, and one that does not belong",
        "BBS1 BBS2 ARL6 BBS4 BBS5 MKKS BBS7 TTC8 BBS9 HBB",
    ),
)
_SIZE = 15


def example_list(dataset: Dataset) -> Example:
    matcher = gene_matcher(dataset)
    for example in _KNOWN:
        if all(matcher.match(name).gene for name in example.names.split()):
            return example
    ids = dataset.genes.index
    size = min(_SIZE, len(ids) // 3)
    tried = np.arange(0, len(ids), max(1, len(ids) // 100))
    for source in available_sources(dataset):
        close = sources_of(dataset)[source].neighbours(tried)
        best = (close > 0).sum(axis=1).argmax()
        rows = [tried[best], *nearest(close[best], size - 1)]
        if len(rows) == size:
            about = f"genes picked for being alike in {source}, which makes them easy to predict"
            return Example(about, " ".join(ids[rows]))
    return Example("the first genes, which may have nothing in common", " ".join(ids[:size]))
