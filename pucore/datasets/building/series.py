"""Joining files of expression into one table: series side by side, and single samples pooled."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from pucore.datasets.building.plan import Input
from pucore.errors import InputError
from pucore.formats.files import Reading, check_samples
from pucore.formats.levels import FEWEST_FOR_DEPTH, LARGEST_LOG, looks_linear, on_log_scale
from pucore.formats.matrix import varying_rows
from pucore.formats.samples import sample_name
from pucore.formats.table import unique_names
from pucore.wording import Change, Note, examples, left_out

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


class Series:
    """The expression of a dataset under construction."""

    def __init__(self, base_name: str, base_table: pd.DataFrame | None) -> None:
        self.table = pd.DataFrame() if base_table is None else base_table
        self._series = [] if base_table is None else [(base_name, base_table)]
        self._waiting: list[tuple[Input, Reading[pd.DataFrame]]] = []

    def add(self, given: Input, reading: Reading[pd.DataFrame]) -> list[str]:
        """A single sample waits for the others, since depth and scale are theirs together."""
        if reading.data.shape[1] == 1:
            self._waiting.append((given, reading))
            return []
        return self._join(given, given.name, _by_gene(reading), reading.own_depth)

    def pool_samples(self) -> Iterator[tuple[Input, list[str] | InputError]]:
        """Make a series of the single samples on each scale. Its first file has the notes."""
        pools: dict[tuple[object, ...], list[tuple[Input, pd.Series]]] = {}
        for (given, reading), name in zip(self._waiting, self._sample_names(), strict=True):
            scale, by_gene = _scale_of(reading.data), reading.data.iloc[:, 0].groupby(level=0)
            # The counts of a gene's transcripts add up.
            sample = (by_gene.sum() if scale == "linear" else by_gene.mean()).rename(name)
            pool = pools.setdefault((scale, *map(given.options.get, ("log", "depth"))), [])
            if twin := next((other.name for _, other in pool if other.equals(sample)), None):
                note = Change(f"Left out this sample, which has the values of {twin}.", [name])
                yield given, [note]
            else:
                pool.append((given, sample))
                yield given, [f"The sample is named {name}."]
        estimated = {g.place for g, r in self._waiting if r.format and r.format.estimates_counts}
        for pool in pools.values():
            first, table = pool[0][0], pd.concat([sample for _, sample in pool], axis="columns")
            try:
                check_samples(len(pool))
                log, depth = map(first.options.get, ("log", "depth"))
                levels = on_log_scale(table, log, depth, any(g.place in estimated for g, _ in pool))
                name, notes = table.columns[0], []
                if len(pool) > 1:
                    name += " and others"
                    form = "Joined the files into one table of {}"
                    notes = Note.about(table.columns, "sample", form)
                joining = self._join(first, name, levels.data, levels.own_depth)
                yield first, [*notes, *levels.notes, *joining]
            except InputError as error:
                yield first, error

    def _sample_names(self) -> list[str]:
        """After the files, or the folders that tell them apart. A lone table's heading stands."""
        names = []
        for given, reading in self._waiting:
            heading = reading.data.columns[0]
            is_table = len(self._waiting) == 1 and not reading.format
            if given.content is not None or (is_table and not heading.startswith("column ")):
                names.append(heading)
            else:
                names.append(given.label or sample_name(given.path, reading.format))
        folders = [given.path.parent.name for given, _ in self._waiting]
        shared = Counter(names)
        return unique_names(
            f"{folder} {name}" if shared[name] > 1 and folder[:1] not in ("", ".") else name
            for folder, name in zip(folders, names, strict=True)
        )

    def _join(self, given: Input, name: str, table: pd.DataFrame, own_depth: bool) -> list[str]:
        if table.shape[1] > 1 and not varying_rows(table.to_numpy())[0].any():
            raise InputError(
                f"{given.path.name}: Every gene has one value in all samples, so there is nothing "
                "to learn from."
            )
        earlier: list[str] = []
        notes: list[str] = []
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
            notes = left_out(twins.index, "sample", "that the dataset has")
            table = table.drop(columns=twins.index)
            if own_depth and not table.empty and _holds_levels(joined):
                table, moving = _at_depth_of(joined, table)
                notes += moving
        if table.empty:
            return notes
        try:
            self.table, joining = join_series([*self._series, (name, table)])
        except InputError as error:
            raise InputError(f"{given.path.name}: {error}") from error
        self._series.append((name, table))
        return notes + [note for note in joining if note not in earlier]


def _by_gene(reading: Reading[pd.DataFrame]) -> pd.DataFrame:
    """The counts of a gene's transcripts add up. Other values, and an array's, are averaged."""
    rows = reading.data
    is_array = reading.format is not None and reading.format.key == "geo-series"
    if not reading.own_depth or is_array or rows.index.is_unique:
        return rows.groupby(level=0).mean()
    return np.log2((2**rows - 1).groupby(level=0).sum(min_count=1) + 1)


def _scale_of(sample: pd.DataFrame) -> str:
    if not _holds_levels(sample):
        return "ratios"
    # A shallow sample may have no large count.
    return "linear" if looks_linear(sample) or (sample % 1 == 0).all(axis=None) else "logs"


def _at_depth_of(earlier: pd.DataFrame, table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
    """Counts of one experiment may come in several files, such as a file for each treatment."""
    levels = pd.concat([part.mean(axis="columns") for part in (table, earlier)], axis="columns")
    levels = levels[(levels > 1).all(axis="columns")].astype(float)
    if len(levels) < FEWEST_FOR_DEPTH or levels.max(axis=None) > LARGEST_LOG:
        return table, []
    ratio = float(((2 ** levels[0] - 1) / (2 ** levels[1] - 1)).median())
    moved = np.log2((2**table - 1) / ratio + 1)
    if not _alike(earlier, moved):
        return table, []
    return moved, [
        Change(f"The counts were divided by {ratio:.3g}, to the depth of the earlier ones.")
    ]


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
            # Centred on itself, a single sample would be all zeros.
            around = table if table.shape[1] > 1 else pd.concat(levels, axis="columns")
            if around.shape[1] == 1:
                raise InputError(
                    f"{name} is one sample of absolute levels, which says nothing beside log "
                    "ratios. Give it with the other samples of its experiment."
                )
            table = table.sub(around.mean(axis="columns")[table.index], axis="index")
            notes.append(
                Change(
                    f"{name} holds absolute levels on a scale of its own, so each gene was centred "
                    f"on its mean in {'that series' if around is table else 'all such samples'}."
                )
            )
        if tables and not one_platform and min(_spread(table), _spread(tables[0])) > 0:
            ratio = _spread(table) / _spread(tables[0])
            if not 1 / _OTHER_UNITS < ratio < _OTHER_UNITS:
                table = table / ratio
                notes.append(Change(f"{name} was rescaled to vary as much as {series[0][0]}."))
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
    the next survives both, so steps are compared as well as values. Counts may have been scaled to
    another depth, which leaves them proportional once the log is undone.
    """
    genes = table.index.intersection(earlier.index)
    genes = genes[:: len(genes) // _MOST_GENES + 1]
    new, old = (part.loc[genes].to_numpy(np.float64) for part in (table, earlier))
    fewest = min(_FEWEST_VALUES, max(len(table), 3))
    places = _twins(new, old, fewest)
    if all(_holds_levels(part) and part.max(axis=None) < LARGEST_LOG for part in (table, earlier)):
        # By their roots, so that the few largest counts do not decide alone.
        roots = (np.sqrt(np.maximum(2**part - 1, 0)) for part in (new, old))
        places = _twins(next(roots), next(roots), max(fewest, 5)) | places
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
