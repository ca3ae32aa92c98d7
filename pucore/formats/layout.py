"""Finding a table's separator, titles and header. A `grid` is a rectangle of its first cells."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_high

import numpy as np
import pandas as pd

from pucore.formats.cells import MISSING, Cells, is_missing, is_number
from pucore.formats.files import COMMENT_MARKS, Known

SEPARATORS = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
MAX_HEADING_ROWS = 12

_HEADER_WORDS = re.compile(
    r"(?:genes?|ids?|identifiers?|names?|symbols?|orfs?|locus|tags?|proteins?|systematic|standard"
    r"|official|common|feature|probes?|ref|accession|ensembl|entrez|uniprot|hgnc|yorf|uniq?|samples?"
    r"|source|targets?|regulators?|regulated|tfs?|transcription|factors?|from|to|nodes?|interactors?"
    r"|partners?|bait|prey|query|terms?|go|sets?|pathways?|category|class|operons?|folds?|list|hits?"
    r"|alias(?:es)?|synonyms?|description|type|weight|score|effect|sign|chrom(?:osome)?|start|end)+"
    r"[ab]?"
)
#: The usual headings over the names down the side of a table.
_CORNER = re.compile(r"(?i)(gene|transcript|probe)[ _.]?(s|id|name|symbol)?|id|y?orf|time")
_DATABASE_ID = re.compile(r"[\w /-]+:\w*\d")


@dataclass(frozen=True)
class Layout:
    """How a table is laid out. Whatever is None is found from the file.

    `skip_rows` counts the lines above the header, or above the data if there is no header.
    """

    separator: str | None = None
    header: bool | None = None
    decimal: str | None = None
    skip_rows: int | None = None
    sheet: str | None = None


AUTO = Layout()


def letters(name: str) -> str:
    """A column name without case, digits, spaces and punctuation."""
    return re.sub("[^a-z]", "", name.lower())


def is_header_word(cell: str) -> bool:
    return bool(_HEADER_WORDS.fullmatch(letters(cell))) and not re.search(r"\d{4}", cell)


def extent(row: Sequence[str]) -> int:
    """The length of a row without the empty cells at its end."""
    return next((at for at in range(len(row), 0, -1) if row[at - 1]), 0)


def find_separator(lines: Sequence[str]) -> str:
    """The separator that gives most lines the same number of cells, two or more."""
    lines = [line.strip(" \n") for line in lines if line.strip()]
    lines = [line for line in lines if not line.lstrip('"').startswith(COMMENT_MARKS)][:100]
    lower_half = lines[len(lines) // 2 :]
    if 2 * sum("\t" in line.strip() for line in lower_half) >= len(lower_half):
        return "\t"

    def regularity(separator: str) -> float:
        widths = Counter(Cells.split("\n".join(lines), separator).lengths.tolist())
        split = [number for width, number in widths.items() if width > 1]
        if 2 * sum(split) < widths.total():
            return 0
        only_in_numbers = not any(re.search(r"\D,|,\D", line) for line in lines)
        doubted = separator == " " or (separator == "," and only_in_numbers and " " in lines[-1])
        return max(split) / (1 if not doubted else 2 if separator == " " else 3)

    scores = {separator: regularity(separator) for separator in SEPARATORS}
    return max(scores, key=scores.__getitem__)


def find_start(rows: Sequence[list[str]], separator: str) -> int:
    """The first row that is no comment, title or blank. A commented header counts as a row."""
    body = [at for at, row in enumerate(rows) if any(row) and not is_comment(row)]
    if not body:
        named = [at for at, row in enumerate(rows) if extent(row) > 1]
        return named[-1] if named else len(rows)
    lower_half = [rows[at] for at in body[len(body) // 2 :]]
    width = median_high(map(extent, lower_half))
    filled = median_high(sum(map(bool, row)) for row in lower_half)

    def is_title(at: int) -> bool:
        row = rows[at]
        cells = sum(map(bool, row))
        if not any(rows[min(at + 1, len(rows) - 1)]) and extent(row) != width and at < body[-1]:
            return not any(map(is_header_word, row)) or cells < 2 or separator == " "
        if separator == " ":
            if at < body[-1] and not any(rows[at + 1]) and all(map(str.isalpha, row)):
                return not all(map(is_header_word, row))
            return cells not in (width, width - 1) or cells == 1 < width
        if cells == 1:
            return filled > 1 and not (row[0] == "" and width == 2)
        return cells <= 3 and 2 * cells <= filled and extent(row) < width - 1

    start = next((at for at in body[:MAX_HEADING_ROWS] if not is_title(at)), body[0])
    above = next((row for row in reversed(rows[:start]) if any(row)), [""])
    commented_header = above[0].startswith("#") and extent(above) >= width > 1
    if commented_header and not any(map(is_header_word, rows[start][:2])):
        names = sum(map(is_header_word, above))
        if (separator == "\t" and len(above) > 3) or 2 * names >= extent(above) == width:
            return rows.index(above)
    return start


def is_comment(row: Sequence[str]) -> bool:
    return row[0].startswith(COMMENT_MARKS) and row[0] not in MISSING


def is_one_cell_short(grid: np.ndarray) -> bool:
    """R writes no name over its row names."""
    first, body = grid[0], grid[1:]
    if len(body) == 0 or first[-1] or not all(first[:-1]):
        return False
    numeric, named = numeric_columns(body), ~numeric_columns(grid[:1])
    if numeric[0] and named[0] and all(body[:, -1]):
        return True
    unlike_an_id = not named[0] or (named[:-1] & numeric[1:]).all() or (named & numeric)[1:-1].any()
    return bool(numeric[-1] and unlike_an_id and not _CORNER.fullmatch(first[0]))


def is_row_numbers(name: str, body: np.ndarray) -> bool:
    """Whether the first column only counts the rows, as pandas and R write it by default."""
    if name.lower() not in ("", "#", "no", "no.", "row", "index") or body.shape[1] < 2:
        return False
    return all(cell.isdecimal() for cell in body[:, 0]) and not numeric_columns(body[:, 1:2])[0]


def numeric_columns(grid: np.ndarray) -> np.ndarray:
    """Mask of the columns whose cells, where not missing, are mostly numbers."""
    numbers, words = _kinds(grid)
    return numbers.sum(axis=0) > words.sum(axis=0)


def heading_rows(grid: np.ndarray, known: Known | None) -> int:
    """How many rows at the top of a rectangle of cells hold names and not data."""
    first, body = grid[0], grid[1:]
    numeric = numeric_columns(grid[len(grid) // 2 :])
    corners = [at for at, cell in enumerate(grid[:, 0]) if _CORNER.fullmatch(cell)]
    # "gene" or "time" ends the headings, even with numbers beside it, unless it recurs.
    once = corners and len(set(grid[corners, 0])) == len(corners)
    least = corners[-1] + 1 if once and corners[-1] < MAX_HEADING_ROWS else 0
    if numeric.any():
        numbers, words = _kinds(grid[:MAX_HEADING_ROWS, numeric])
        is_data = (numbers.sum(axis=1) > words.sum(axis=1)) | ~words.any(axis=1)
        is_data[:least] = False
        if not is_data[0]:
            # A gene's row with words for numbers is a fault to report, not one more heading.
            ids = {shape(cell) for cell in grid[len(grid) // 2 :, 0] if _has_digit(cell)}
            like_ids = [shape(cell) in ids for cell in grid[: len(is_data), 0]]
            is_data[max(least, 1) :] |= np.array(like_ids[max(least, 1) :], bool)
            return int(is_data.argmax()) or max(least, 1)
    return int(_names_columns(first, body[(body != first).any(axis=1)], numeric, known))


def _kinds(grid: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    cells = pd.Series(grid.ravel(), dtype="str")
    numbers = is_number(cells)
    return numbers.reshape(grid.shape), (~numbers & ~is_missing(cells)).reshape(grid.shape)


def _names_columns(
    first: np.ndarray, body: np.ndarray, numeric: np.ndarray, known: Known | None
) -> bool:
    """Whether a first row is a header, where it has no words standing over numbers."""
    text = np.flatnonzero(~numeric)[:20]
    if first[0] == "" and len(body) and all(body[:, 0]):
        return True
    if (len(text) or len(first) > 3) and _are_default_names(first):
        return True
    if any(_DATABASE_ID.match(first[at]) and any(":" in c for c in body[:5, at]) for at in text):
        return False
    words = [first[at] for at in text if _is_heading(first[at], body[:, at])]
    lead = text[0] if len(text) else 0
    if first[lead] not in words and (numeric.any() or _is_like(first[lead], body[:, lead])):
        words = []
    # Alone, SET1 or END3 is a gene.
    if len(words) > 1 or (words and not _has_digit(words[0])):
        return not (known and all(map(known, words)))
    if len(body) < 3 or any(first[at] and first[at] in body[:, at] for at in text):
        return False
    genes = [at for at in text if known and np.mean([bool(known(c)) for c in body[:50, at]]) > 0.5]
    if known and genes and any(known(first[at]) for at in text):
        return False
    if numeric.any() and _are_times_or_doses(first[numeric], body[:20, numeric]):
        return True
    coded = any(all(map(_has_digit, body[:, at])) for at in text)
    return bool(coded and (genes or len(body) >= 20)) and not any(map(_has_digit, first[text]))


def _is_heading(cell: str, below: np.ndarray) -> bool:
    """A word such as gene1 names a column, unless gene2 stands below it."""
    if not is_header_word(cell):
        return False
    return letters(cell) not in set(map(letters, below)) if _has_digit(cell) else cell not in below


def _is_like(cell: str, below: np.ndarray) -> bool:
    return _has_digit(cell) and shape(cell) in set(map(shape, below))


def _are_default_names(cells: np.ndarray) -> bool:
    """Whether the columns are only numbered, as R, pandas and Excel do when they have no names."""
    names = [cell.lower().replace(" ", "") for cell in cells if cell]
    numberings = (("", 0), ("v", 1), ("x", 1), ("column", 1))
    return len(cells) > 1 and any(
        names == [f"{stem}{start + at}" for at in range(len(names))] for stem, start in numberings
    )


def _are_times_or_doses(cells: np.ndarray, below: np.ndarray) -> bool:
    """Whole numbers in rising order, standing over measurements."""
    if len(cells) < 3 or not all(cell.isdecimal() for cell in cells):
        return False
    measured = np.mean([not cell.isdecimal() for cell in below.ravel()]) > 0.5
    rising = all(int(a) < int(b) for a, b in pairwise(cells))
    return bool(rising and (measured or len(cells) >= 8))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def shape(cell: str) -> str:
    """YAL001C and YBR123W both become a9a."""
    return re.sub("[0-9]+", "9", re.sub("[A-Za-z]+", "a", cell))
