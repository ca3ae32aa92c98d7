"""A few yeast genes, and ways to look at what a reader returns."""

import io

import igraph
import openpyxl

from pucore.formats.files import reader
from pucore.formats.layout import AUTO
from pucore.formats.table import Table

IDS = ["YAL001C", "YAL002W", "YAL003W", "YAL005C", "YAL007C", "YAL008W"]
NAMES = ["TFC3", "VPS8", "EFB1", "SSA1", "ERP2", "FUN14"]


def knowing(*genes):
    """A name in NAMES stands for its gene in IDS."""
    same = dict(zip(NAMES, IDS, strict=True))
    folded = {gene.casefold(): (same.get(gene, gene),) for gene in genes}
    return lambda text: folded.get(text.casefold(), ())


known = knowing(*IDS, *NAMES, "ARG5,6", "MF(ALPHA)1", "IMP2'", "SET1", "NA")


@reader
def read_table(path, layout=AUTO):
    table = Table(path, layout)
    return table.reading(table.read(table.columns))


def rows(reading, *columns):
    frame = reading.data[list(columns)] if columns else reading.data
    return sorted(frame.itertuples(index=False, name=None))


def said(reading):
    return " ".join(reading.notes)


def workbook(merged=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, lines in sheets.items():
        sheet = book.create_sheet(name)
        for line in lines:
            sheet.append(line)
        for cells in merged:
            sheet.merge_cells(cells)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def read_by_igraph(graphml, folder):
    """It shares no code with networkx, which writes the files."""
    (path := folder / "network.graphml").write_bytes(graphml)
    return igraph.Graph.Read_GraphML(str(path))
