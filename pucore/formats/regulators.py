"""Which genes are regulators, and which make up each."""

import re
from itertools import islice

import pandas as pd

from pucore.errors import InputError
from pucore.formats.files import File, Known, Reading, TextFile, reader
from pucore.formats.identifiers import NO_ID, counts_rows, naming_share
from pucore.formats.known_formats import plain_name
from pucore.formats.layout import AUTO, Layout
from pucore.formats.lists import parse_gene_list
from pucore.formats.metadata import varied_columns
from pucore.formats.table import Table
from pucore.wording import Note, count, left_out

#: See `Table.find`.
REGULATOR_HEADING = "(regulator|tf|transcriptionfactor)s?(name|symbol)?"


@reader
def read_regulators(
    path: File, known: Known | None = None, layout: Layout = AUTO
) -> Reading[pd.DataFrame]:
    """`regulator`, the `genes` that encode it and its `aliases`, each list joined by "|".

    Where no column gives them, each regulator's name stands for its genes.
    """
    file = TextFile(path, layout.sheet, "regulators")
    one_line = sum(bool(line.strip()) for line in file.head) == 1 and not file.is_frame
    if one_line or len((table := Table(file, layout, known, "regulators")).columns) == 1:
        with file.open() as stream:
            text = "".join(islice(stream, layout.skip_rows or 0, None))
        lines = text.strip().split("\n")
        heading = lines[0].strip('"')
        is_headed = re.fullmatch(REGULATOR_HEADING, plain_name(heading)) and len(lines) > 1
        is_headed = is_headed if layout.header is None else layout.header
        listed = parse_gene_list("\n".join(lines[bool(is_headed) :]), known, cut=None)
        skipped = Note.about([heading] * bool(is_headed), "heading", "Skipped {}")
        rows = pd.DataFrame(
            {"regulator": listed.data, "genes": listed.data, "aliases": ""}, dtype="str"
        )
        found = f"Found {count(len(rows), 'regulator')}."
        return Reading(rows, (found, *file.notes, *skipped, *listed.notes[1:]))
    if table.find("(target|regulated)(gene)?s?(name|symbol|id)?"):
        raise InputError("These are regulators with their targets. Give them as regulations.")
    named = table.find(REGULATOR_HEADING, "name|(gene)?symbol")
    names = (column for column in varied_columns(table) if column in table.text)
    is_counted = len(table.sample) > 2 and counts_rows(table.peek(table.columns[0]))
    is_filler = is_counted or (table.has_header and table.columns[0] not in varied_columns(table))
    first = next(names, table.columns[0]) if is_filler else table.columns[0]
    regulator = table.role("regulator") or named or first
    aliases = table.role("aliases") or table.find("alias(es)?|synonyms?")
    others = [c for c in table.columns[bool(is_filler) :] if c not in (regulator, aliases)]
    genes = table.role("genes") or table.find("genes?(ids?|names?)?|subunits?|locustags?")
    # Beside a list of regulators there may be only their families.
    of_genes = (c for c in others if not known or naming_share(table.peek(c), known) > 0.2)
    genes = genes or next(of_genes, None)
    if not table.has_header and len(others) > 1:
        aliases = others[1]
    cells = table.read([column for column in (regulator, genes, aliases) if column])
    rows = pd.DataFrame(
        {
            "regulator": cells[regulator],
            "genes": cells[genes].str.replace(r"\s+", "|", regex=True)
            if genes
            else cells[regulator],
            "aliases": cells[aliases] if aliases else "",
        }
    )
    unnamed = rows["regulator"] == ""
    notes = left_out(rows["genes"][unnamed], "row", "with no regulator")
    rows = rows[~unnamed].groupby("regulator", sort=False, as_index=False).agg(_joined)
    return table.reading(rows, f"Found {count(len(rows), 'regulator')}.", *notes)


def _joined(cells: pd.Series) -> str:
    names = (name.strip() for name in re.split("[|,;]", "|".join(cells)))
    return "|".join(name for name in dict.fromkeys(names) if name not in NO_ID)
