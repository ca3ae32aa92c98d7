"""What undirected and directed networks share: finding the two gene columns, and SIF."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.identifiers import known_share
from pucore.formats.layout import Layout
from pucore.formats.reading import Known
from pucore.formats.table import Table

_RELATIONS = (
    r"(?i)p[pdrm]|gi|mp|cr|rc|gl|[-+?]|\+-|-[>|]|genetic|physical|binds?|interact.*|regulat.*"
    r"|activat.*|repress.*|inhibit.*|controls.*|in-complex-with"
)


def link_table(path: Path, layout: Layout, known: Known | None) -> Table:
    """SIF has neither header nor titles, and its lines differ in length."""
    if ".sif" in path.name.lower():
        layout = replace(layout, skip_rows=layout.skip_rows or 0)
    return Table(path, layout, known)


def pair_columns(
    table: Table, known: Known | None, first: Sequence[str], second: Sequence[str]
) -> tuple[str, str]:
    """The two ends of a link: by the patterns of their names, by their ids, or the first two."""
    if len(table.columns) < 2:
        raise InputError("There is only one column. Each row should name two genes.")
    a, b = _best(table, known, first), _best(table, known, second)
    text = table.text
    genes = [column for column in text[:12] if known_share(table.peek(column), known) > 0.3]
    if a and b and a != b:
        recognised = any(known_share(table.peek(end), known) > 0.05 for end in (a, b))
        return (a, b) if recognised or len(genes) < 2 else (genes[0], genes[1])
    whole = [c for c in table.columns[:3] if table.peek(c).str.fullmatch(r"\d*").all()]
    usable = [column for column in table.columns[:12] if column in text or column in whole]
    candidates = next((c for c in (genes, text) if len(c) >= 2), usable)
    if len(candidates) < 2 or len(table.numeric) > (20 if len(text) > 1 else 2 if text else 3):
        raise InputError("This is a table of numbers. Each row should name two genes.")
    named = a or b
    other = next(column for column in candidates if column != (named or candidates[0]))
    return (other, b) if b and not a else (named or candidates[0], other)


def _best(table: Table, known: Known | None, patterns: Sequence[str]) -> str | None:
    """Of several columns that name one end, such as an id and a symbol, the first that is known."""
    found = list(filter(None, map(table.find, patterns)))
    shares = {column: known_share(table.peek(column), known) for column in found}
    return next((column for column in found if shares[column] >= max(shares.values()) / 2), None)


def is_sif(table: Table, known: Known | None) -> bool:
    """Whether rows are a gene, a kind of link, and one or more genes."""
    if len(table.columns) < 3:
        return False
    if ".sif" in table.file.path.name.lower():
        return True
    kinds = table.peek(table.columns[1])
    kinds = kinds[kinds != ""]
    if table.has_header and len(table.columns) > 3:
        return False
    genes_follow = known_share(table.peek(table.columns[2]), known) > 0.5
    unknown_kinds = kinds.nunique() <= 5 and genes_follow and known_share(kinds, known) == 0
    return unknown_kinds or kinds.str.fullmatch(_RELATIONS).mean() > 0.9


def sif_edges(table: Table) -> pd.DataFrame:
    """`source`, `kind` and `target`. A gene alone on its line has no link."""
    table.notes.append("Each line is a gene, a kind of link, and its partners (SIF).")
    margin = table.position(table.columns[0])
    frames = []
    for block in table.blocks():
        for length in np.unique(block.lengths[block.lengths > margin + 2]):
            rows, partners = block[block.lengths == length], range(margin + 2, length)
            source, kind = (rows.column(margin + at).repeat(len(partners)).array for at in (0, 1))
            frames.append(
                pd.DataFrame({"source": source, "kind": kind, "target": rows.flat(partners)})
            )
    if not frames:
        raise InputError("No line has a gene, a kind of link and a partner.")
    edges = pd.concat(frames, ignore_index=True)
    return edges[edges["target"] != ""]
