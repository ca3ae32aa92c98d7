"""Any table, read a block at a time once its layout is known."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import compress, islice
from typing import TypeVar

import numpy as np
import pandas as pd

from pucore.errors import InputError, did_you_mean
from pucore.formats.cells import Cells, find_decimal, is_missing, parse_numbers
from pucore.formats.files import BLOCK, COMMENT_MARKS, File, Known, Reading, TextFile
from pucore.formats.layout import (
    AUTO,
    SEPARATORS,
    Layout,
    extent,
    find_separator,
    find_start,
    heading_rows,
    is_comment,
    is_one_cell_short,
    is_row_numbers,
    numeric_columns,
)
from pucore.wording import count, examples

T = TypeVar("T")

_FRAME = Layout("\t", header=True, decimal=".", skip_rows=0)
_TOTALS = r"(?i:(?:grand |sub)?totals?:?)"
_TOTALS_NOTE = "Left out the row of totals."


class Table:
    """`columns` are unique names, each either `numeric` or `text`. `sample` is the first rows."""

    def __init__(
        self, source: File | TextFile, layout: Layout = AUTO, known: Known | None = None
    ) -> None:
        self.file = source if isinstance(source, TextFile) else TextFile(source, layout.sheet)
        self.layout = layout = _FRAME if self.file.is_frame else layout
        self.notes = list(self.file.notes)
        self._skipped_lines = layout.skip_rows or 0
        lines = self.file.head[self._skipped_lines :]
        self.separator = (
            "\t" if self.file.is_workbook else layout.separator or find_separator(lines)
        )
        if not re.fullmatch(r"[\t -~]", self.separator):
            raise InputError(f"A separator is one character of ASCII, not {self.separator!r}.")
        head = Cells.split("".join(lines), self.separator)
        rows = head.rows()
        start = find_start(rows, self.separator) if layout.skip_rows is None else 0
        self._find_columns(rows, start, known)
        self.sample = self._data_rows(head[self._skipped_rows :])
        if not len(self.sample):
            raise InputError("The table has column names but no rows.")

    def _find_columns(self, rows: list[list[str]], start: int, known: Known | None) -> None:
        used = [
            at
            for at, row in enumerate(rows)
            if any(row) and (at == start or (at > start and not is_comment(row)))
        ]
        if not used:
            raise InputError("The file has no rows of data.")
        width = max(extent(rows[at]) for at in used)
        grid = np.array([(rows[at] + [""] * width)[:width] for at in used], dtype=object)
        margin = int((grid != "").any(axis=0).argmax())
        grid = grid[:, margin:]

        if self.file.is_frame or self.layout.header is False:
            headings = int(self.file.is_frame)
        else:
            needed = self.layout.header or is_one_cell_short(grid) or is_comment(grid[0])
            headings = heading_rows(grid, known) or int(needed)
        self.has_header = headings > 0
        self._skipped_rows = used[headings - 1] + 1 if headings else start
        # Of several heading rows, the one that best tells the columns apart names them.
        chosen = max(reversed(range(headings)), key=lambda at: len(set(grid[at]) - {""}), default=0)
        names = list(grid[chosen]) if headings else [""] * grid.shape[1]
        self._header = dict(enumerate(names, margin))
        body = grid[headings:]
        if headings and is_one_cell_short(np.vstack([grid[chosen], body])):
            names = ["", *names[:-1]]
            self.notes.append("The header is one cell short, so the first column has no name.")
        if headings and is_row_numbers(names[0], body):
            names, body, margin = names[1:], body[:, 1:], margin + 1
        self.columns = unique_names([names[0].lstrip("# "), *names[1:]])
        self._positions = {name: at for at, name in enumerate(self.columns, margin)}
        numeric = numeric_columns(body)
        self.numeric = list(compress(self.columns, numeric))
        self.text = list(compress(self.columns, ~numeric))

        parted = "" if self.file.is_workbook or len(names) == 1 else self.separator
        self.notes.append(
            f"Read {count(len(names), 'column')}"
            + (f" separated by {SEPARATORS.get(parted, repr(parted))}" if parted else "")
            + (", with a header." if headings else ", with no header.")
        )
        titles = [row for row in rows[:start] if any(row) and not is_comment(row)]
        titles += [list(grid[at]) for at in range(headings) if at != chosen]
        if titles:
            shown = examples((" ".join(filter(None, row[:9])) for row in titles), 2)
            self.notes.append(f"Skipped {count(len(titles), 'line')} above the data: {shown}.")

    def find(self, *patterns: str) -> str | None:
        """The first column whose name, in lower case and without punctuation, fits a pattern."""
        plain = self._plain_names.items()
        fitting = (c for p in map(re.compile, patterns) for c, name in plain if p.fullmatch(name))
        return next(fitting, None) if self.has_header else None

    @cached_property
    def _plain_names(self) -> dict[str, str]:
        return {name: re.sub("[^a-z0-9]", "", name.lower()) for name in self.columns}

    def position(self, column: str) -> int:
        if column not in self._positions:
            offer = did_you_mean(column, self.columns) or f" There are {examples(self.columns)}."
            raise InputError(f"There is no column {column!r}.{offer}")
        return self._positions[column]

    def peek(self, column: str) -> pd.Series:
        """The first cells of a column."""
        return self.sample.column(self.position(column))

    def blocks(self) -> Iterator[Cells]:
        """The data rows, without blanks, comments and repeats of the header."""
        with self.file.open() as stream:
            lines = islice(stream, self._skipped_lines, None)
            text, to_skip = "".join(islice(lines, len(self.file.head))), self._skipped_rows
            while text:
                # A quoted cell may run over several lines.
                for line in islice(stream, 100 if '"' in text and text.count('"') % 2 else 0):
                    text += line
                    if line.count('"') % 2:
                        break
                yield self._data_rows(Cells.split(text, self.separator)[to_skip:])
                text, to_skip = stream.read(4 * BLOCK) + stream.readline(), 0

    def names(self, column: str) -> Iterator[str]:
        """A column, read from only the start of each line so that limits bite early."""
        at = self.position(column)
        with self.file.open() as stream:
            lines = islice(stream, self._skipped_lines + self._skipped_rows, None)
            starts = (line[: 200 * (at + 1)].rstrip("\n") for line in lines)
            while block := list(islice(starts, 5000 // (at + 1) + 1)):
                text = "\n".join(start + '"' * (start.count('"') % 2) for start in block)
                rows = self._data_rows(Cells.split(text, self.separator))
                yield from rows[rows.lengths > 1].column(at).tolist()

    def _data_rows(self, cells: Cells) -> Cells:
        (first_at, first_name), *others = self._header.items()
        first = cells.column(first_at)
        keep = ~first.str.startswith(COMMENT_MARKS).to_numpy() | is_missing(first)
        keep |= self.file.is_frame
        if (totals := first.str.fullmatch(_TOTALS).to_numpy()).any():
            keep &= ~totals
            self.notes += [] if _TOTALS_NOTE in self.notes else [_TOTALS_NOTE]
        if len(unnamed := np.flatnonzero(first == "")):
            rest = cells[unnamed].flat(list(self._header)).to_numpy()
            keep[unnamed] = (rest.reshape(len(unnamed), -1) != "").any(axis=1)
        if self.has_header:
            repeated = first == first_name
            for at, name in others[:2]:
                repeated &= cells.column(at) == name if repeated.any() else False
            keep &= ~repeated.to_numpy()
        return cells[keep]

    def frames(self, columns: Sequence[str] | Mapping[str, int]) -> Iterator[pd.DataFrame]:
        """Named columns; or for a format of fixed fields, each by its distance from the first."""
        if isinstance(columns, Mapping):
            positions = {name: self.position(self.columns[0]) + at for name, at in columns.items()}
        else:
            positions = {name: self.position(name) for name in columns}
        for block in self.blocks():
            yield pd.DataFrame({name: block.column(at) for name, at in positions.items()})

    def read(self, columns: Sequence[str] | Mapping[str, int]) -> pd.DataFrame:
        return pd.concat(self.frames(columns), ignore_index=True)

    def check_paired(self, advice: str) -> None:
        if len(self.columns) < 2:
            raise InputError(f"There is only one column. {advice}")

    @cached_property
    def decimal(self) -> str:
        if self.layout.decimal:
            return self.layout.decimal
        cells = self.sample.flat([self.position(name) for name in self.numeric])
        mark = find_decimal(cells[:50_000], self.separator)
        if mark == ",":
            self.notes.append("Numbers have a decimal comma.")
        return mark

    def numbers(self, block: Cells, columns: Sequence[str]) -> np.ndarray:
        """Rows by `columns`, with NaN for a missing value."""
        cells = block.flat([self.position(name) for name in columns])
        values, wrong = parse_numbers(cells, self.decimal)
        if len(wrong):
            row, column = divmod(int(wrong[0]), len(columns))
            name = next(filter(None, block[row : row + 1].rows()[0]))
            raise InputError(
                f"{cells.iloc[wrong[0]]!r} is not a number (column {columns[column]!r}, in the row "
                f"of {name!r}). Correct it or leave the cell empty."
            )
        return values.reshape(len(block), len(columns))

    def reading(self, data: T, *notes: str) -> Reading[T]:
        return Reading(data, (*self.notes, *notes), tuple(self.columns))


def unique_names(names: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    unique = []
    for number, cell in enumerate(names, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return unique
