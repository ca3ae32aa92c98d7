"""Files out: tables, CAFA submissions, motifs and networks. Text stays text in a spreadsheet.

A network's nodes need a `name` and its links a `kind`.
"""

import gzip
import io
import os
import re
import shutil
import uuid
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.endings import TABLE, Output, format_of, is_compressed
from pucore.formats.overwriting import CHECKSUM, UNSEALED, check_replaceable, checksum

if TYPE_CHECKING:
    import networkx as nx

FORMATS = ("tsv", "csv", "xlsx")
MAX_SHEET_ROWS = 2**20 - 1
MAX_TERMS_A_GENE = 1500
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def table_bytes(frame: pd.DataFrame, format: str) -> bytes:
    """`frame` without its index.

    In TSV and CSV, text that a spreadsheet would run as a formula gets a leading apostrophe. A
    shortlist gets its checksum.
    """
    if format not in FORMATS:
        raise InputError(f"{format!r} is not a table format; choose from {', '.join(FORMATS)}.")
    content = _table_bytes(frame, format)
    if list(frame.columns[-1:]) == [CHECKSUM] and (frame.iloc[:, -1] == UNSEALED).all():
        return _table_bytes(frame.assign(**{CHECKSUM: checksum(content)}), format)
    return content


def _table_bytes(frame: pd.DataFrame, format: str) -> bytes:
    if format == "xlsx":
        return _workbook(frame)
    safe = frame.rename(columns=_as_text)
    for at, dtype in enumerate(frame.dtypes):
        if not pd.api.types.is_numeric_dtype(dtype):
            safe.isetitem(at, frame.iloc[:, at].map(_as_text))
    text = safe.to_csv(sep="," if format == "csv" else "\t", index=False, lineterminator="\n")
    # Without a byte-order mark, Excel takes accents in a CSV for Windows-1252.
    return text.encode("utf-8-sig" if format == "csv" and not text.isascii() else "utf-8")


def write_table_file(frame: pd.DataFrame, path: Path | str) -> None:
    """Write in the format that the suffix names, TSV by default, and compressed for ".gz"."""
    format = format_of(path, TABLE)
    write_output(table_bytes(frame, format if format in FORMATS else "tsv"), path, TABLE)


def write_output(content: bytes, path: Path | str, output: Output) -> None:
    """Write under a name that suits this kind of `output`, and compressed for ".gz"."""
    format_of(path, output)
    write_whole(gzip.compress(content, mtime=0) if is_compressed(path) else content, path)


def write_whole(content: bytes, path: Path | str) -> None:
    """Replace a file at once or not at all. A pipe or a device is simply written to."""
    path = Path(path)
    try:
        if _is_stream(path):
            with path.open("ab") as stream:
                stream.write(content)
            return
        check_writable(path)
        path = path.resolve()
        replace_file(path, content, path.with_name(f".{uuid.uuid4().hex}.partial"), like=path)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from error


def check_writable(path: Path) -> None:
    """Refuse a file that is read-only, or whose loss would be that of someone's results."""
    if _is_stream(path):
        return
    if path.exists() and not os.access(path, os.W_OK):
        raise InputError(f"{path} is read-only, so it was left as it is.")
    check_replaceable(path)


def _is_stream(path: Path) -> bool:
    # Redirected, /dev/stdout looks like an ordinary file, but is not ours to replace.
    is_device = path.parent.as_posix() in ("/dev", "/dev/fd", "/proc/self/fd")
    return is_device or (path.exists() and not path.is_file())


def replace_file(path: Path, content: bytes, partial: Path, like: Path) -> None:
    """Write `partial` and rename it, with the mode and owner of `like` if there is such a file."""
    try:
        partial.unlink(missing_ok=True)
        with partial.open("xb") as file:
            if like.exists():
                if hasattr(os, "chown"):
                    # Anyone may keep a group of theirs, but only root another user's ownership.
                    with suppress(PermissionError):
                        os.chown(partial, -1, like.stat().st_gid)
                        os.chown(partial, like.stat().st_uid, -1)
                shutil.copymode(like, partial)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _as_text(cell: object) -> object:
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def _workbook(frame: pd.DataFrame) -> bytes:
    if len(frame) > MAX_SHEET_ROWS:
        raise InputError(f"A sheet holds {MAX_SHEET_ROWS:,} rows, not {len(frame):,}. Use TSV.")
    content = io.BytesIO()
    # Otherwise its parts pass through the temporary folder, which may be full.
    in_memory = {"options": {"in_memory": True}}
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs=in_memory) as book:
        sheet = book.book.add_worksheet("pucore")
        # Left to itself the writer turns some text into formulas and links.
        sheet.add_write_handler(str, lambda s, *cell: s.write_string(*cell) if cell[2] else None)
        frame.to_excel(book, sheet_name="pucore", index=False, freeze_panes=(1, 0))
    return content.getvalue()


def cafa_bytes(
    frame: pd.DataFrame,
    author: str = "pucore",
    model: int = 1,
    keywords: Sequence[str] = ("machine learning",),
) -> bytes:
    """From the columns `gene`, `term` and `score`, a confidence between 0 and 1.

    The format has two decimals and no zero, so scores below 0.005 are left out.
    """
    if not frame["score"].between(0, 1).all():
        raise InputError("CAFA scores lie between 0 and 1. Export probabilities or ranks.")
    best = frame[frame["score"] >= 0.005].sort_values(["gene", "score"], ascending=[True, False])
    best = best.drop_duplicates(["gene", "term"]).groupby("gene").head(MAX_TERMS_A_GENE)
    rows = best[["gene", "term", "score"]].itertuples(index=False)
    lines = [
        f"AUTHOR {author}",
        f"MODEL {model}",
        f"KEYWORDS {', '.join(keywords)}.",
        *(f"{gene}\t{term}\t{max(score, 0.01):.2f}" for gene, term, score in rows),
        "END",
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def meme_bytes(name: str, matrix: np.ndarray, background: np.ndarray, sites: int) -> bytes:
    """One motif in MEME's minimal format. The columns of `matrix` are A, C, G and T."""
    lines = [
        *("MEME version 4", "", "ALPHABET= ACGT", "", "strands: + -", ""),
        "Background letter frequencies",
        " ".join(f"{base} {share:.4f}" for base, share in zip("ACGT", background, strict=True)),
        *("", f"MOTIF {'_'.join(name.split())}"),
        f"letter-probability matrix: alength= 4 w= {len(matrix)} nsites= {sites} E= 0",
        *(" " + " ".join(f"{share:.6f}" for share in row) for row in matrix),
    ]
    return "".join(f"{line}\n" for line in lines).encode()


def graphml_bytes(graph: "nx.Graph") -> bytes:
    """Every attribute of nodes and links. Cytoscape takes `interaction` for a link's type."""
    # Slow to import, and every command writes a table.
    from networkx import write_graphml_xml

    tidy = type(graph)(name=_for_xml(graph.graph["title"]))
    for node, about in graph.nodes(data=True):
        tidy.add_node(_for_xml(node), **{k: _for_xml(v) for k, v in about.items() if k != "step"})
    for source, target, about in graph.edges(data=True):
        values = {name: _for_xml(value) for name, value in about.items()}
        tidy.add_edge(_for_xml(source), _for_xml(target), interaction=_type(about), **values)
    content = io.BytesIO()
    write_graphml_xml(tidy, content, named_key_ids=False)
    return content.getvalue()


def sif_bytes(graph: "nx.Graph") -> bytes:
    """Tab-separated, so names may hold spaces. A name that two nodes share gets their ids."""
    names = {node: " ".join(name.split()) for node, name in graph.nodes(data="name")}
    uses = Counter(names.values())
    names = {n: name if uses[name] == 1 else f"{name} ({n})" for n, name in names.items()}
    lines = [f"{names[a]}\t{_type(about)}\t{names[b]}" for a, b, about in graph.edges(data=True)]
    lines += [names[node] for node, links in graph.degree if not links]
    return "".join(f"{line}\n" for line in lines).encode()


def edge_table(graph: "nx.Graph") -> pd.DataFrame:
    """A row for each link: the ids and names of its ends, then its attributes."""
    names = graph.nodes(data="name")
    ends = ["source", "source_name", "target", "target_name"]
    rows = [
        dict(zip(ends, (a, names[a], b, names[b]), strict=True)) | about
        for a, b, about in graph.edges(data=True)
    ]
    return pd.DataFrame(rows or None, columns=None if rows else ends).convert_dtypes()


def _type(link: dict[str, Any]) -> str:
    return link["kind"] if link["status"] == "known" else f"{link['status']}_{link['kind']}"


def _for_xml(value: Any) -> Any:
    return _NOT_IN_XML.sub(" ", value) if isinstance(value, str) else value
