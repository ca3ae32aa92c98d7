"""Tables that say which genes make up each regulator."""

import re
from pathlib import Path

import pandas as pd

from pucore.errors import InputError
from pucore.formats.identifiers import NO_ID
from pucore.formats.layout import AUTO, Layout
from pucore.formats.reading import Reading, count, reader
from pucore.formats.table import Table


@reader
def read_regulators(path: Path, layout: Layout = AUTO) -> Reading[pd.DataFrame]:
    """`regulator`, the `genes` that encode it and its `aliases`, each list joined by "|"."""
    table = Table(path, layout)
    if len(table.columns) < 2:
        raise InputError("There is only one column. Give a regulator and its genes on each row.")
    regulator = (
        table.find("(regulator|tf|transcriptionfactor)(name|symbol)?", "name") or table.columns[0]
    )
    aliases = table.find("alias(es)?|synonyms?")
    others = [column for column in table.columns if column not in (regulator, aliases)]
    genes = table.find("genes?(ids?|names?)?|subunits?") or next(iter(others), None)
    if not table.has_header and len(others) > 1:
        aliases = others[1]
    cells = table.read([column for column in (regulator, genes, aliases) if column])
    rows = pd.DataFrame(
        {
            "regulator": cells[regulator],
            "genes": cells[genes].str.replace(r"\s+", "|", regex=True) if genes else "",
            "aliases": cells[aliases] if aliases else "",
        }
    )
    rows = (
        rows[rows["regulator"] != ""].groupby("regulator", sort=False, as_index=False).agg(_joined)
    )
    return table.reading(rows, f"Found {count(len(rows), 'regulator')}.")


def _joined(cells: pd.Series) -> str:
    names = (name.strip() for name in re.split("[|,;]", "|".join(cells)))
    return "|".join(name for name in dict.fromkeys(names) if name not in NO_ID)
