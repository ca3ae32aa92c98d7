"""The genes of a list that is laid out as a table."""

import re
from collections.abc import Sequence

import pandas as pd

from pucore.formats.cells import MISSING, is_number
from pucore.formats.files import Known
from pucore.formats.identifiers import GENE_COLUMNS, UNNAMED, first_name, known_share, naming_share
from pucore.formats.layout import letters
from pucore.formats.table import MOST_NAMED
from pucore.wording import Change, examples, left_out

#: Columns that name the same gene in each row, by their places. The best comes first.
Block = list[int]


def headed_as_genes(header: Sequence[str]) -> list[int]:
    """The most specific kind of name first."""
    names = [letters(re.sub(r" \(\d+\)$", "", name)) for name in header]
    return [at for p in GENE_COLUMNS for at, name in enumerate(names) if re.fullmatch(p, name)]


def wordy_columns(body: pd.DataFrame, known: Known | None) -> list[int]:
    """Those of numbers or of remarks. Several genes in a cell are no remark."""
    filled = {at: cells[cells != ""] for at, cells in body.items()}
    return [
        at
        for at, cells in filled.items()
        if 2 * max(is_number(cells).sum(), cells.str.contains(" ").sum()) > len(cells)
        and (is_number(cells).any() or known_share(" ".join(cells[:50]).split(), known) <= 0.5)
    ]


def gene_blocks(header: Sequence[str], body: pd.DataFrame, known: Known | None) -> list[Block]:
    """Several where sets of genes stand side by side. None if no column is like genes."""
    filled = [at for at, cells in body.items() if (cells != "").any()]
    wordy, headed = (
        wordy_columns(body, known),
        [at for at in headed_as_genes(header) if at in filled],
    )
    plain = [at for at in filled if at not in wordy]
    shares = {at: naming_share(body[at][:200], known) for at in filled}
    if known is None or not any(shares.values()):
        if not headed:
            return [[at] for at in plain]
        again = [at for at in headed if letters(header[at]) == letters(header[headed[0]])]
        return [[at] for at in again] if len(again) > 1 else [headed]
    good = [at for at in filled if shares[at] >= max(shares.values()) / 2]
    # Small whole numbers are also Entrez ids.
    good = [at for at in good if at in plain or at in headed] or good
    named = [at for at in headed if at in good]
    blocks: list[Block] = []
    for at in dict.fromkeys([*named, *good]):
        repeats = at in named and _is_repeat(header, at, named)
        in_doubt = at in named and not repeats
        alike = (b for b in blocks if _name_the_same(body[[b[0], at]], known, in_doubt))
        if same := next(alike, None):
            same.append(at)
        elif not (named and blocks and header[at]) or repeats:
            blocks.append([at])
    if header and header[0] in ("", UNNAMED):
        # R's row names are the ids that the symbols beside them belong to.
        blocks = [sorted(block, key=bool) for block in blocks]
    if len(blocks) > 1 and not named:
        # Several genes on each line, so an id that is not known is a gene too.
        blocks += [[at] for at in plain if at not in good]
    elif len(blocks) == 1:
        blocks[0] += [at for at in headed if at not in good and at in plain and shares[at] > 0]
    return sorted(blocks)


def _is_repeat(header: Sequence[str], at: int, named: list[int]) -> bool:
    return any(letters(header[at]) == letters(header[other]) for other in named if other != at)


def _name_the_same(columns: pd.DataFrame, known: Known, in_doubt: bool) -> bool:
    """`in_doubt` is the answer where no row has a gene in both."""
    pairs = ((known(a), known(b)) for a, b in columns[:200].to_numpy())
    agreeing = [not set(a).isdisjoint(b) for a, b in pairs if a and b]
    return 2 * sum(agreeing) > len(agreeing) if agreeing else in_doubt


def listed_cells(
    header: Sequence[str], body: pd.DataFrame, blocks: list[Block], known: Known | None
) -> tuple[list[str], list[str]]:
    """The cells that name genes, row by row, and notes on all the others."""
    cells: list[str] = []
    differing, empty = [], []
    parts = [body[block].to_numpy().tolist() for block in blocks]
    for number, row in zip(body.index, zip(*parts, strict=True), strict=True):
        chosen = [first_name(names, known) for names in row]
        cells += filter(None, chosen)
        empty += [] if any(chosen) else [f"row {number + 1}"]
        if known is None:
            continue
        for name, names in zip(chosen, row, strict=True):
            others = (n for n in names if n not in MISSING and known(n))
            differing += [f"{n} beside {name}" for n in others if not {*known(n)} & {*known(name)}]

    def title(at: int) -> str:
        name = header[at] if at < len(header) else ""
        return name or f"column {at + 1}"

    used = [at for block in blocks for at in block]
    unused = [
        title(at) + ("" if any(header[at : at + 1]) else f" ({examples(filled, 2)})")
        for at, column in body.items()
        if at not in used and (filled := column[column != ""].tolist())
    ]
    notes = [f"Took the genes from {examples(map(title, used), MOST_NAMED)} of the table."]
    notes += Change.about(unused, "column", "Did not use {}", MOST_NAMED)
    notes += left_out(empty, "row", "with no gene")
    notes += left_out(differing, "name", "of another gene than the row's first")
    return cells, notes
