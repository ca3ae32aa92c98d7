"""Lists of terms, by id or by name."""

import re
from dataclasses import replace
from pathlib import Path

import pandas as pd

from pucore.formats.cells import PADDING
from pucore.formats.layout import AUTO, Layout
from pucore.formats.reading import Reading, count, reader
from pucore.formats.table import Table
from pucore.formats.text import TextFile

_GO_ID = r"[Gg][Oo][:_]\d{7}"


@reader
def read_terms(path: Path, layout: Layout = AUTO) -> Reading[list[str]]:
    """Every GO id in the file; without any, the names in its column of terms."""
    file = TextFile(path, layout.sheet)
    lines = [line.strip(PADDING) for line in file.head if not line.startswith("#")]
    with_ids = sum(bool(re.search(_GO_ID, line)) for line in lines)
    tabular = file.is_workbook or any("\t" in line for line in lines) or ".csv" in path.name.lower()
    if not tabular and any(re.fullmatch(rf"(?:{_GO_ID}\W*){{2,}}", line) for line in lines):
        with file.open() as stream:
            terms = pd.Series(re.findall(_GO_ID, stream.read()))
    else:
        # Names of terms hold commas and spaces.
        table = Table(file, layout if tabular or with_ids else replace(layout, separator="\t"))
        coded = (c for c in table.columns if table.peek(c).str.fullmatch(_GO_ID).mean() > 0.5)
        column = next(coded, None)
        if column is None and not tabular:
            table = Table(file, replace(layout, separator="\t"))
        column = column or table.find("(go)?term(id)?|go(id)?|id|(gene)?set") or table.columns[0]
        terms = table.read([column])[column]
    terms = terms[terms != ""].str.replace(r"(?i)^go[:_](\d{7})\b.*", r"GO:\1", regex=True)
    listed = terms.drop_duplicates().tolist()
    return Reading(listed, (*file.notes, f"Found {count(len(listed), 'term')}."))
