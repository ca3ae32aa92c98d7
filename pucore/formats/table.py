"""Any table, read a block at a time once its layout is known, with an account of what is not."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import compress, islice, takewhile
from typing import TypeVar

import numpy as np
import pandas as pd

from pucore.errors import InputError, did_you_mean
from pucore.formats.cells import Cells, find_decimal, is_missing, parse_numbers
from pucore.formats.decoys import flag_columns, is_decoy
from pucore.formats.files import BLOCK, COMMENT_MARKS, File, Known, Reading, TextFile
from pucore.formats.known_formats import (
    Format,
    columns_like,
    format_of_cells,
    format_of_header,
    plain_name,
)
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
from pucore.wording import Change, Note, count, examples, left_out

T = TypeVar("T")

_FRAME = Layout("\t", header=True, decimal=".", skip_rows=0)
_TOTALS = r"(?i:(?:grand |sub)?totals?:?)"
#: What follows this line of a GFF file is no table.
SEQUENCES_FOLLOW = "##FASTA"
#: A report names every column that is not used, up to this many.
MOST_NAMED = 80
_BEYOND, _REMARKS = "past the last column", "remarks"
_DECOYS = "marked as a decoy or contaminant"


class Table:
    """`columns` are unique names, each either `numeric` or `text`. `sample` is the first rows.

    A known `format` that cannot be read as `kind` is refused. The table remembers which rows it
    skipped and which columns were read, and `reading` reports the rest. Rows of decoys and
    contaminants are skipped, and `flags` are the columns that mark them.
    """

    def __init__(
        self,
        source: File | TextFile,
        layout: Layout = AUTO,
        known: Known | None = None,
        kind: str | None = None,
    ) -> None:
        self.file = source if isinstance(source, TextFile) else TextFile(source, layout.sheet, kind)
        self.layout = layout = _FRAME if self.file.is_frame else _with_header(self.file, layout)
        self.format: Format | None = self.file.format
        self._accounted: set[int] = set()
        self._row_count = 0
        self._skipped: dict[str, list[str]] = {}
        self.notes = list(self.file.notes)
        self._skipped_lines = layout.skip_rows or 0
        lines = self.file.head[self._skipped_lines :]
        lines = list(takewhile(lambda line: not line.startswith(SEQUENCES_FOLLOW), lines))
        self.separator = (
            "\t" if self.file.is_workbook else layout.separator or find_separator(lines)
        )
        if not re.fullmatch(r"[\t -~]", self.separator):
            raise InputError(f"A separator is one character of ASCII, not {self.separator!r}.")
        head = Cells.split("".join(lines), self.separator)
        rows = head.rows()
        start = find_start(rows, self.separator) if layout.skip_rows is None else 0
        self._find_columns(rows, start, known)
        head = head[self._skipped_rows :]
        # A sorted table may open with nothing but contaminants.
        self.sample = self._data_rows(head) or self._data_rows(head, with_decoys=True)
        if not len(self.sample):
            raise InputError("The table has column names but no rows.")
        self.format = self.format or format_of_cells(
            lambda at: self.sample.column(self._margin + at - 1), len(self.columns), self.has_header
        )
        if self.format:
            self.format.check(kind)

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

        signed = None if self.layout.header is False else format_of_header(grid[0, :MOST_NAMED])
        self.format = signed or self.format
        if self.file.is_frame or signed or self.layout.header is False:
            headings = int(self.layout.header is not False)
        else:
            needed = self.layout.header or is_one_cell_short(grid) or is_comment(grid[0])
            headings = heading_rows(grid, known) or int(needed)
        self.has_header = headings > 0
        self._skipped_rows = used[headings - 1] + 1 if headings else start
        # Of several heading rows, the one that best tells the columns apart names them.
        chosen = max(reversed(range(headings)), key=lambda at: len(set(grid[at]) - {""}), default=0)
        names = list(grid[chosen]) if headings else [""] * grid.shape[1]
        self.format = self.format or format_of_header(names[:MOST_NAMED])
        self._header = dict(enumerate(names, margin))
        body = grid[headings:]
        if headings and is_one_cell_short(np.vstack([grid[chosen], body])):
            names = ["", *names[:-1]]
            self.notes.append("The header is one cell short, so the first column has no name.")
        if headings and is_row_numbers(names[0], body):
            names, body, margin = names[1:], body[:, 1:], margin + 1
            self.notes.append("The first column only numbers the rows, and is not used.")
        self._margin = margin
        self.columns = unique_names([names[0].lstrip("# "), *names[1:]])
        self._positions = {name: at for at, name in enumerate(self.columns, margin)}
        self.flags = flag_columns(self.columns, body)
        self.account_for(self.flags)
        numeric = numeric_columns(body) & ~np.isin(self.columns, self.flags)
        self.numeric = list(compress(self.columns, numeric))
        self.text = list(compress(self.columns, ~numeric))

        titles = [row for row in rows[:start] if any(row) and not is_comment(row)]
        titles += [list(grid[at]) for at in range(headings) if at != chosen]
        self.notes += Change.about(map(_line, titles), "line", "Skipped {} above the data", 2)
        above = [line.strip() for line in self.file.head[: self._skipped_lines]]
        top = set(range(self._skipped_rows)) - set(used)
        above += [_line(rows[at]) for at in sorted(top) if is_comment(rows[at])]
        self.notes += Note.about(filter(None, above), "line", "Skipped a preamble of {}", 1)

    def is_a(self, *keys: str) -> bool:
        return self.format is not None and self.format.key in keys

    def roles(self, role: str) -> list[str]:
        """The columns that have this role in the table's format, the best first."""
        found: list[str] = []
        for column in self.format.columns_for(role) if self.format else ():
            if isinstance(column, int):
                found += self.columns[column - 1 : column]
            else:
                found += columns_like(column, self._plain_names)
        return list(dict.fromkeys(found))

    def role(self, role: str) -> str | None:
        return next(iter(self.roles(role)), None)

    def find(self, *patterns: str) -> str | None:
        """The first column whose name, in lower case and without punctuation, fits a pattern."""
        return next((column for pattern in patterns for column in self.find_all(pattern)), None)

    def find_all(self, pattern: str) -> list[str]:
        fits = re.compile(pattern).fullmatch
        return [c for c, name in self._plain_names.items() if self.has_header and fits(name)]

    @cached_property
    def _plain_names(self) -> dict[str, str]:
        return {name: plain_name(name) for name in self.columns}

    def position(self, column: str) -> int:
        if column not in self._positions:
            offer = did_you_mean(column, self.columns) or f" There are {examples(self.columns)}."
            raise InputError(f"There is no column {column!r}.{offer}")
        return self._positions[column]

    def peek(self, column: str) -> pd.Series:
        """The first cells of a column."""
        return self.sample.column(self.position(column))

    def peek_all(self, columns: Sequence[str]) -> pd.DataFrame:
        """Return these whole columns, without counting them as used."""
        frames = (
            pd.DataFrame({name: block.column(self.position(name)) for name in columns})
            for block in self.blocks()
        )
        return pd.concat(frames, ignore_index=True)

    def blocks(self) -> Iterator[Cells]:
        """The data rows, without blanks, comments and repeats of the header."""
        self._row_count, self._skipped = 0, {}
        with self.file.open() as stream:
            lines = islice(stream, self._skipped_lines, None)
            text, to_skip = "".join(islice(lines, len(self.file.head))), self._skipped_rows
            while text:
                # A quoted cell may run over several lines.
                for line in islice(stream, 100 if '"' in text and text.count('"') % 2 else 0):
                    text += line
                    if line.count('"') % 2:
                        break
                ended = self.is_a("gff") and re.search(f"(?m)^{SEQUENCES_FOLLOW}", text)
                text = text[: ended.start()] if ended else text
                rows = self._data_rows(Cells.split(text, self.separator)[to_skip:], self._skipped)
                self._row_count += len(rows)
                yield rows
                text, to_skip = "" if ended else stream.read(4 * BLOCK) + stream.readline(), 0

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

    def _data_rows(
        self, cells: Cells, skipped: dict[str, list[str]] | None = None, with_decoys: bool = False
    ) -> Cells:
        """`skipped` gains the other rows, by the reason for each."""
        (first_at, first_name), *others = self._header.items()
        first = cells.column(first_at)
        marked = first.str.startswith(COMMENT_MARKS).to_numpy() & ~is_missing(first)
        marked &= not self.file.is_frame
        alone = (cells.column(first_at + 1) == "").to_numpy() if marked.any() else marked
        repeated = (first == first_name).to_numpy() & self.has_header
        for at, name in others[:2]:
            repeated = (
                repeated & (cells.column(at) == name).to_numpy() if repeated.any() else repeated
            )
        reasons = {
            "marked as a comment": marked & ~repeated & ~alone,
            _REMARKS: marked & alone,
            "of totals": first.str.fullmatch(_TOTALS).to_numpy(),
            "repeating the header": repeated,
        }
        if not with_decoys:
            flags = [cells.column(self.position(name)) for name in self.flags]
            reasons[_DECOYS] = is_decoy(cells.column(self._margin), flags)
        keep = ~np.any(list(reasons.values()), axis=0)
        if len(unnamed := np.flatnonzero(first == "")):
            rest = cells[unnamed].flat(range(cells.lengths[unnamed].max())).to_numpy()
            keep[unnamed] &= (rest.reshape(len(unnamed), -1) != "").any(axis=1)
        if skipped is None:
            return cells[keep]
        for why, rows in reasons.items():
            # GFF parts its genes by ###, and GEO closes its table with a line of its own.
            names = first[rows & ~first.str.fullmatch("#+|!.*_table_end").to_numpy()]
            names = names.replace("", "a row with no name")
            skipped.setdefault(why, []).extend(names.tolist())
        return cells[keep]

    def cells(self, block: Cells, column: str) -> pd.Series:
        self.account_for([column])
        return block.column(self.position(column))

    def frames(self, columns: Sequence[str] | Mapping[str, int]) -> Iterator[pd.DataFrame]:
        """Named columns; or for a format of fixed fields, each by its number from 1."""
        if isinstance(columns, Mapping):
            positions = {name: self._margin + at - 1 for name, at in columns.items()}
        else:
            positions = {name: self.position(name) for name in columns}
        self._accounted.update(positions.values())
        end = self._margin + len(self.columns)
        for block in self.blocks():
            if not self.format and len(long := block[block.lengths > end]):
                beyond = long.flat(range(end, long.lengths.max()))
                self._skipped.setdefault(_BEYOND, []).extend(beyond[beyond != ""].tolist())
            yield pd.DataFrame({name: block.column(at) for name, at in positions.items()})

    def read(self, columns: Sequence[str] | Mapping[str, int]) -> pd.DataFrame:
        return pd.concat(self.frames(columns), ignore_index=True)

    @property
    def fields(self) -> dict[str, int]:
        """For `frames`: the roles of a format whose columns are told by their number."""
        roles = self.format.roles if self.format else {}
        return {role: at for role, at in roles.items() if isinstance(at, int)}

    def account_for(self, columns: Iterable[str]) -> None:
        """Say that these columns were used, or that a note names them."""
        self._accounted.update(map(self.position, columns))

    def set_aside(self, columns: Sequence[str], why: str) -> None:
        self.account_for(columns)
        self.notes += Change.about(columns, "column", f"Left out {{}} {why}", MOST_NAMED)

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
        self.account_for(columns)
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
        """With a note for every row that was skipped and every column that was not read."""
        parted = "" if self.file.is_workbook or len(self.columns) == 1 else self.separator
        told = [f"The format is {self.format.name}."] if self.format else []
        told.append(
            f"Read {count(self._row_count, 'row')} of {count(len(self.columns), 'column')}"
            + (f" separated by {SEPARATORS.get(parted, repr(parted))}" if parted else "")
            + (", with a header." if self.has_header else ", with no header.")
        )
        told += self.notes
        for why, names in self._skipped.items():
            if why == _REMARKS:
                told += Note.about(names, "comment", "Skipped {}", 2)
            else:
                told += left_out(names, "cell" if why == _BEYOND else "row", why)
        unused = [name for name, at in self._positions.items() if at not in self._accounted]
        # Of a known format, every file has them.
        form = Note if self.format else Change
        told += form.about(unused, "column", "Did not use {}", MOST_NAMED)
        return Reading(data, (*told, *notes), tuple(self.columns), self.format)


def _with_header(file: TextFile, layout: Layout) -> Layout:
    """Where the format says which line the header is, nothing above it need be guessed at."""
    known = file.format
    if not known or not (known.header_opens or known.header_follows) or layout.skip_rows:
        return layout
    at = next(at for at, line in enumerate(file.head) if re.search(known.opening, line))
    return replace(layout, skip_rows=at + known.header_follows, header=layout.header is not False)


def _line(row: Sequence[str]) -> str:
    return " ".join(filter(None, row[:9]))


def unique_names(names: Iterable[str]) -> list[str]:
    seen: Counter[str] = Counter()
    unique = []
    for number, cell in enumerate(names, start=1):
        name = " ".join(cell.split()) or f"column {number}"
        seen[name] += 1
        unique.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return unique
