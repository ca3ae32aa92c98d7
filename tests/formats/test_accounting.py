"""Whatever a table holds, each of its rows and columns is in the data or named in the report."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pucore.datasets.build import preview
from pucore.datasets.building.plan import Input, Plan
from pucore.datasets.tables import MATRICES
from pucore.formats.lists import parse_gene_list

GENES = [f"GEN{at:03d}" for at in range(100)]
#: By kind, a header and a row. {0} is the row's own gene, {1} another, and {2} a changing digit.
TABLES = {
    "expression": ("gene heat cold", "{0} 1.{2}5 -0.{2}"),
    "embeddings": ("gene e1 e2", "{0} 1.{2}5 -0.{2}"),
    "genes": ("gene symbol", "{0} name{0}"),
    "annotations": ("gene term", "{0} set{2}"),
    "interactions": ("gene_a gene_b", "{0} {1}"),
    "regulations": ("target regulator", "{0} {1}"),
    "regulators": ("regulator genes", "{0} {0}"),
    "literature": ("gene pmid", "{0} 1234567{2}"),
    "operons": ("gene operon", "{0} op{2}"),
    "positions": ("gene chromosome start end strand", "{0} c1 1{2} 9{2} +"),
}
FAULTS = ["none", "unknown gene", "only its gene", "a comment", "twice", "a header after it"]
EXTRAS = {"remark": "so-so", "year": "1999", "vacant": "", "curator": "x{2}", "padj": "0.0{2}"}


@st.composite
def tables(draw, header, row):
    """The lines of a table with some faulty rows and spare columns, and each row's gene."""
    extras = draw(st.lists(st.sampled_from(list(EXTRAS)), unique=True))
    faults = ["none"] * 14 + draw(st.lists(st.sampled_from(FAULTS), max_size=8))
    header = [*header.split(), *extras]
    lines, genes = [header], []
    for at, fault in enumerate(faults[:2] + draw(st.permutations(faults[2:]))):
        genes.append(f"LOST{at:03d}" if fault == "unknown gene" else GENES[at])
        cells = [
            c.format(genes[-1], GENES[-1], at % 9 + 1)
            for c in (*row.split(), *map(EXTRAS.get, extras))
        ]
        if fault == "only its gene":
            cells[1:] = [""] * (len(cells) - 1)
        cells[0] = "#" * (fault == "a comment") + cells[0]
        lines += [cells, *{"twice": [cells], "a header after it": [header]}.get(fault, [])]
    separator = draw(st.sampled_from("\t,;"))
    return "\n".join(map(separator.join, lines)), genes, extras


def words_in(*texts):
    return set(re.findall(r"\w+", " ".join(texts)))


@pytest.mark.parametrize("kind", TABLES)
@settings(max_examples=20, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_a_build_loses_nothing_in_silence(kind, data):
    text, genes, extras = data.draw(tables(*TABLES[kind]))
    with TemporaryDirectory() as folder:
        files = {kind: Path(folder, "tried.txt"), "promoters": Path(folder, "all.fa")}
        files[kind].write_text(text)
        files["promoters"].write_text("".join(f">{gene}\nACGT\n" for gene in GENES))
        draft = preview(Plan("p", tuple(Input(k, path) for k, path in files.items())))
    draft.check()
    account = draft.account().query("file == 'tried.txt'")
    named = words_in(*account["name"])
    stored = words_in(draft.tables[kind].to_csv())
    assert set(genes) <= stored | named
    unnamed = set(extras) - named - words_in(*re.findall("'.*?'", " ".join(account["note"])))
    assert len(unnamed) == (draft.tables[kind].shape[1] - 2 if kind in MATRICES else 0)


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_a_pasted_list_loses_no_id_in_silence(data):
    ids = iter(data.draw(st.permutations([*GENES[:40], *(f"LOST{at}" for at in range(8))])))
    kinds = st.sampled_from(["gene", "gene", "number", "remark"])
    columns = ["gene", *data.draw(st.lists(kinds, max_size=3))]
    fill = {"gene": ids.__next__, "number": lambda: "1.5", "remark": lambda: "went up"}
    rows = [
        [fill[kind]() if data.draw(st.integers(0, 5)) else "" for kind in columns]
        for _ in range(data.draw(st.integers(1, 9)))
    ]
    rows.append([next(ids), *[""] * (len(columns) - 1)])
    header = [[{"gene": "Gene", "number": "Score", "remark": "Note"}[kind] for kind in columns]]
    separator = data.draw(st.sampled_from(["\t", ",", ", ", ";"]))
    text = "\n".join(map(separator.join, header * data.draw(st.booleans()) + rows))
    reading = parse_gene_list(text, lambda name: (name,) * (name in GENES))
    assert set(re.findall(r"GEN\d+", text)) <= set(reading.data)
    named = words_in(*(name for note in reading.notes for name in getattr(note, "names", ())))
    assert set(re.findall(r"LOST\d+", text)) <= named | set(reading.data)
