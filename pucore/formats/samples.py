"""Which of an expression table's columns of numbers are its samples."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import parse_numbers
from pucore.formats.known_formats import Format, plain_name
from pucore.formats.metadata import gene_descriptors
from pucore.formats.statistics import statistics_among, words_of
from pucore.formats.table import Table
from pucore.wording import examples

_LFQ = "(?:max ?)?lfq(?: intensity)?"
#: In order of preference, where a table gives each sample in several.
_UNITS = (
    "(?:raw |read |expected )?(?:read)?counts?|reads",
    _LFQ,
    "abundances? normali[sz]ed|normali[sz]ed abundances?",
    "reporter intensity corrected",
    "(?:raw |reporter |total )?(?:intensity(?! count)|abundances?|quantity)",
    "i ?baq",
    "(?:(?:total )?spectral|reporter intensity) counts?",
    "n tpm",
    "tpm",
    "p tpm",
    "[fr]pkm",
    "cpm",
)
#: A mass spectrometer's 0 means that the protein was not seen, not that it is absent.
_INTENSITY = re.compile(r"\b(?:(?:max ?)?lfq|i ?baq|reporter intensity|pg quantity)\b")
#: Of the reads on either strand, a stranded library has at least this share on one.
_STRANDED = 0.8
_ENDINGS = re.compile(r"(?i)(?:\.(?:gz|bz2|xz|zip|txt|[tc]sv|tab|sf|xlsx?|fpkm_tracking))+$")
_COUNTS = r"(?:htseq|feature)?[-_.]?counts?|htseq"


def sample_columns(table: Table, values: list[str]) -> list[str]:
    """Those of `values` that are samples. The table's report names the rest."""
    if len(stated := [column for column in table.roles("value") if column in values]) > 1:
        return stated
    if (column := _value_column(table)) in values:
        table.notes.append(f"This is one sample, with its values in {column!r}.")
        return [str(column)]
    statistics = statistics_among(table, values) if table.has_header else []
    if not (samples := pd.Index(values).drop(statistics).tolist()):
        what = f"These are {table.format.name}" if table.format else "These are a test's results"
        raise InputError(
            f"{what} ({examples(statistics, 8)}), not measurements of samples. Give the counts "
            "that the test was made from as expression. To find genes like the significant ones, "
            "give this table as a gene list."
        )
    table.set_aside(statistics, "of test statistics, which are not measurements")
    described = gene_descriptors(table, samples)
    if not (samples := pd.Index(samples).drop(described).tolist()):
        raise InputError(
            f"The columns of numbers ({examples(described, 8)}) describe the genes, and are no "
            "samples. To learn from them all the same, give the table as embeddings."
        )
    table.set_aside(described, "of ids, sizes, sums or other numbers that describe the genes")
    repeats = _in_other_units(samples)
    table.set_aside(repeats, "with the same samples in another unit")
    return pd.Index(samples).drop(repeats).tolist()


def are_intensities(table: Table, samples: list[str]) -> bool:
    """Say whether these are a mass spectrometer's values, in which 0 stands for a missing one."""
    if not table.has_header:
        return False
    names = [words_of(column) for column in {*samples}.intersection(table.numeric)]
    of_proteins = any("protein" in words_of(column) for column in table.columns[:20])
    return all(_INTENSITY.search(name) or (of_proteins and "intensity" in name) for name in names)


def are_normalised(samples: pd.Index) -> bool:
    """Say whether these are label-free quantities, which are whole numbers and yet no counts."""
    return all(re.search(rf"\b(?:{_LFQ})\b", words_of(column)) for column in samples)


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
    """WT_1_FPKM is no further sample beside WT_1_count, nor is Intensity beside Intensity WT_1."""
    any_unit = re.compile(r"\b(?:" + "|".join(f"({pattern})" for pattern in _UNITS) + r")\b")
    best: dict[str, int] = {}
    units = {}
    for column in columns:
        name = words_of(column)
        if found := max(any_unit.finditer(name), key=lambda one: len(one[0]), default=None):
            sample, unit = plain_name(name.replace(found[0], "")), found.lastindex or 0
            units[column] = "" if sample == "combined" else sample, unit
            best[units[column][0]] = min(unit, best.get(units[column][0], unit))
    # Over all samples, a unit stands alone.
    if len(best) > 2:
        best[""] = -1
    return [column for column, (sample, unit) in units.items() if unit > best[sample]]


def sample_name(path: Path, known: Format | None) -> str:
    """The file's name without what the program added; if that is all of it, the folder's."""
    stem = _ENDINGS.sub("", path.name)
    added = known.usual_name if known and known.usual_name else _COUNTS
    name = re.sub(rf"(?i)[-_. ]*(?:{added})$", "", stem)
    return name or (not path.parent.name.startswith(".") and path.parent.name) or stem
