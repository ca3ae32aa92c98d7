"""Finding a table's separator, title lines and header from its first lines."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median_high

from pucore.formats.cells import Cells
from pucore.formats.numbers import MISSING
from pucore.formats.text import COMMENT_MARKS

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
