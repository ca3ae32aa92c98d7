"""The genes of a list that is laid out as a table."""

import re
from collections.abc import Sequence

import pandas as pd

from pucore.formats.cells import MISSING, is_number
from pucore.formats.files import Known
from pucore.formats.groups import group_noun
from pucore.formats.identifiers import (
    ENTREZ_COLUMN,
    GENE_COLUMNS,
    UNNAMED,
    first_name,
    known_share,
    name_the_same,
    naming_share,
    posing_as_genes,
)
from pucore.formats.layout import letters
from pucore.formats.table import MOST_NAMED, unique_names
from pucore.wording import Change, examples, left_out

#: Columns that name the same gene in each row, by their places. The best comes first.
Block = list[int]
#: More columns than this are genes on one line, and no table.
MOST_COLUMNS = 2000
_JUDGED_ROWS = 5000
NO_GENES = "The table has no column of genes. Name it (--gene-column, or gene_column in a Cut)."


def headed_as_genes(header: Sequence[str]) -> list[int]:
    """The most specific kind of name first."""
    names = [letters(re.sub(r" \(\d+\)$", "", name)) for name in header]
    patterns = (*GENE_COLUMNS, ENTREZ_COLUMN)
    found = (at for p in patterns for at, name in enumerate(names) if re.fullmatch(p, name))
    return list(dict.fromkeys(found))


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
    # The top of a long table is enough, unless a column begins lower down.
    top = body[:_JUDGED_ROWS]
    body = top if (top != "").any().equals((body != "").any()) else body
    filled = _without_impostors(header, body, known)
    wordy = wordy_columns(body, known)
    headed = [at for at in headed_as_genes(header) if at in filled]
    plain = [at for at in filled if at not in wordy]
    if any(_are_ids(body[at]) for at in plain):
        # Ids of another organism are not replaced by the counts beside them.
        filled = [
            at
            for at in filled
            if at in headed
            or not is_number(body[at]).any()
            or at in plain
            or _are_entrez(at, filled, body, known)
        ]
    shares = {at: naming_share(body[at][:200], known) for at in filled}
    if known is None or not any(shares.values()):
        if not headed:
            return [[at] for at in plain or _whole_numbers(filled[:1], body)]
        again = [at for at in headed if letters(header[at]) == letters(header[headed[0]])]
        return [[at] for at in again] if len(again) > 1 else [headed]
    good = [at for at in filled if shares[at] >= max(shares.values()) / 2]
    # Small whole numbers are also Entrez ids.
    good = [at for at in good if at in plain or at in headed] or good[:1]
    # A program's own numbers for its genes give other genes than the names beside them.
    names = next((body[at] for at in headed if at in good and at in plain), None)
    if names is not None:
        good = [at for at in good if at in plain or name_the_same(body[at], names, known, True)]
    named = [at for at in headed if at in good]
    blocks: list[Block] = []
    for at in dict.fromkeys([*named, *good]):
        repeats = at in named and _is_repeat(header, at, named)
        in_doubt = at in named and not repeats
        alike = (b for b in blocks if name_the_same(body[b[0]], body[at], known, in_doubt))
        if same := next(alike, None):
            same.append(at)
        elif not (named and blocks and header[at]) or repeats:
            blocks.append([at])
    if header and header[0] in ("", UNNAMED) and any(header):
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


def _without_impostors(header: Sequence[str], body: pd.DataFrame, known: Known | None) -> list[int]:
    """Return the filled columns, less counters, baits and others that only look like genes."""
    names = unique_names([*header, *[""] * body.shape[1]][: body.shape[1]])
    filled = {names[at]: at for at in range(body.shape[1]) if (body[at] != "").any()}
    posing = posing_as_genes({name: body[at] for name, at in filled.items()}, known)
    places = [at for name, at in filled.items() if name not in posing]
    distinct = {at: body[at][body[at] != ""].nunique() for at in places}
    most = max((distinct[at] for at in places if not is_number(body[at]).any()), default=0)
    headed = headed_as_genes(header)

    def is_other(at: int) -> bool:
        is_repeated = 2 * distinct[at] <= (body[at] != "").sum()
        if at and at not in headed and any(header[at : at + 1]) and is_number(body[at]).all():
            # Entrez ids stand first, or under a heading that says so.
            return True
        if group_noun(names[at]):
            return bool(is_repeated and distinct[at] < most)
        return bool(is_repeated and 3 * distinct[at] <= most and at not in headed and len(body) > 5)

    return [at for at in places if not is_other(at)]


def _are_ids(cells: pd.Series) -> bool:
    return 2 * cells.nunique() > len(cells) and cells.str.contains(r"\d").mean() > 0.5


def _are_entrez(at: int, filled: list[int], body: pd.DataFrame, known: Known | None) -> bool:
    return at == filled[0] and known_share(body[at], known) >= 0.8


def _whole_numbers(places: list[int], body: pd.DataFrame) -> list[int]:
    return [at for at in places if body[at].str.fullmatch(r"\d*").all()]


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
