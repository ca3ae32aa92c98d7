"""Which of an expression table's columns of numbers are its samples."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import parse_numbers
from pucore.formats.known_formats import Format, plain_name
from pucore.formats.statistics import statistics_among, words_of
from pucore.formats.table import Table
from pucore.wording import examples

#: In order of preference, where a table gives each sample in several.
_UNITS = ("(?:raw |read |expected )?(?:read)?counts?|reads", "tpm", "[fr]pkm", "cpm")
#: Of the reads on either strand, a stranded library has at least this share on one.
_STRANDED = 0.8
_ENDINGS = re.compile(r"(?i)(?:\.(?:gz|bz2|xz|zip|txt|[tc]sv|tab|sf|xlsx?|fpkm_tracking))+$")
_COUNTS = r"(?:htseq|feature)?[-_.]?counts?|htseq"


def sample_columns(table: Table, values: list[str]) -> list[str]:
    """Those of `values` that are samples. The table's report names the rest."""
    if (column := _value_column(table)) in values:
        table.notes.append(f"This is one sample, with its values in {column!r}.")
        return [str(column)]
    if not table.has_header:
        return values
    statistics = statistics_among(table, values)
    if not (samples := pd.Index(values).drop(statistics).tolist()):
        what = f"These are {table.format.name}" if table.format else "These are a test's results"
        raise InputError(
            f"{what} ({examples(statistics, 8)}), not measurements of samples. Give the counts "
            "that the test was made from as expression. To find genes like the significant ones, "
            "give this table as a gene list."
        )
    table.set_aside(statistics, "of test statistics, which are not measurements")
    repeats = _in_other_units(samples)
    table.set_aside(repeats, "with the same samples in another unit")
    return pd.Index(samples).drop(repeats).tolist()


def _value_column(table: Table) -> str | None:
    strands = table.roles("forward") + table.roles("reverse")
    if len(strands) < 2:
        return table.role("value")
    cells = table.read([*table.roles("gene"), *strands])
    genes = cells[~cells.iloc[:, 0].str.startswith("N_")]
    totals = pd.Series({c: np.nansum(parse_numbers(genes[c], table.decimal)[0]) for c in strands})
    stranded = totals.max() > _STRANDED * totals.sum()
    table.notes.append(
        f"Of the reads, {totals.max() / max(totals.sum(), 1):.0%} are on one strand, so the "
        f"library is taken to be {'' if stranded else 'un'}stranded."
    )
    column = totals.idxmax() if stranded else table.role("value")
    table.set_aside([c for c in table.columns[1:4] if c != column], "counted for other libraries")
    return column


def _in_other_units(columns: list[str]) -> list[str]:
    """WT_1_FPKM is no further sample beside WT_1_count."""
    best: dict[str, int] = {}
    units = {}
    for column in columns:
        for unit, pattern in enumerate(_UNITS):
            sample, found = re.subn(rf"\b(?:{pattern})\b", "", words_of(column))
            if found and column not in units:
                units[column] = plain_name(sample), unit
                best[units[column][0]] = min(unit, best.get(units[column][0], unit))
    return [column for column, (sample, unit) in units.items() if unit > best[sample]]


def sample_name(path: Path, known: Format | None) -> str:
    """The file's name without what the program added; if that is all of it, the folder's."""
    stem = _ENDINGS.sub("", path.name)
    added = known.usual_name if known and known.usual_name else _COUNTS
    name = re.sub(rf"(?i)[-_. ]*(?:{added})$", "", stem)
    return name or (not path.parent.name.startswith(".") and path.parent.name) or stem
