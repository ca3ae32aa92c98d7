"""GCT 1.3, whose second line says how many columns and rows only describe the genes and samples."""

import re
from dataclasses import replace
from itertools import islice

from pucore.errors import InputError
from pucore.formats.files import InMemory, Known, TextFile
from pucore.formats.layout import Layout
from pucore.formats.table import Table
from pucore.wording import left_out

#: The version, the sizes and the header.
_TOP_LINES = 3


def matrix_table(
    file: TextFile, layout: Layout, known: Known | None, kind: str
) -> tuple[Table, list[str]]:
    """Return a file's table, and any columns that it declares to be no values."""
    if not (file.format and file.format.key == "gct" and "1.3" in file.head[0]):
        return Table(file, layout, known, kind), []
    sizes = [int(size) for size in re.findall(r"\d{1,9}", "".join(file.head[1:2]))]
    if len(sizes) < 4:
        return Table(file, layout, known, kind), []
    about_genes, about_samples = sizes[2:4]
    with file.open() as stream:
        header = list(islice(stream, _TOP_LINES))[2:]
        skipped = [re.split("[\t,;]", line)[0].strip('"') for line in islice(stream, about_samples)]
        text = "".join([*header, stream.read()])
    plain = TextFile(InMemory(file.name, text.encode(), is_frame=False))
    plain.format = file.format
    plain.notes = (*file.notes, *left_out(skipped, "row", "describing the samples"))
    table = Table(plain, replace(layout, skip_rows=0, header=True), known, kind)
    if about_genes + 1 >= len(table.columns):
        raise InputError(
            f"Line 2 says that {about_genes} columns describe the genes, which leaves no samples."
        )
    return table, table.columns[1 : 1 + about_genes]
