"""What the ending of an output's name promises. An ending that names no format promises nothing."""

from pathlib import Path
from typing import NamedTuple

from pucore.errors import InputError


class Output(NamedTuple):
    """A kind of file that pucore writes, and the endings that suit it, the usual one first."""

    noun: str
    endings: tuple[str, ...]


TABLE = Output("A table", ("tsv", "csv", "xlsx", "txt", "tab"))
CAFA = Output("A CAFA submission", ("txt", "tsv", "tab"))
MOTIF = Output("A weight matrix", ("meme", "txt"))
FINDINGS = Output("An experiment's findings", ("json", "json.gz"))

_FORMATS = {
    "spreadsheets": "xls xlsx xlsm xlsb xlt xltx xltm ods fods ots numbers gnumeric sxc slk dif",
    "tables": "tsv csv txt tab psv parquet pq feather arrow ipc orc avro dbf db sqlite sqlite3 sql",
    "databases": "duckdb mdb accdb",
    "statistics": "rds rda rdata sav dta sas7bdat xpt mat arff pzfx prism jmp",
    "arrays": "npy npz pkl pickle joblib h5 hdf hdf5 h5ad loom zarr nc mtx",
    "structured text": "json jsonl ndjson xml yaml yml toml ipynb",
    "documents": "html htm xhtml md tex pdf ps rtf doc docx odt pages ppt pptx odp",
    "pictures": "png jpg jpeg gif svg tif tiff bmp webp eps",
    "archives": "zip tar tgz gz gzip bgz bz bz2 xz lzma lz4 zst zstd z 7z rar",
    "sequences": "fa faa fna fasta fastq gb gbk bed gff gff3 gtf vcf sam bam meme jaspar pfm",
    "gene sets": "gmt gmx grp gct rnk gaf gpad obo owl",
    "networks": "sif graphml xgmml gml gexf dot cx cx2 cys",
}
_PROMISING = frozenset(" ".join(_FORMATS.values()).split())


def is_compressed(path: Path | str) -> bool:
    return Path(path).name.lower().endswith(".gz")


def format_of(path: Path | str, output: Output) -> str:
    """Return the format that a file's name asks for, and refuse one that is not written."""
    _, dot, ending = Path(path).name.lower().removesuffix(".gz").rstrip(". ").rpartition(".")
    if not dot or ending not in _PROMISING:
        return output.endings[0]
    if ending not in output.endings:
        *others, last = (f".{one}" for one in output.endings[:3])
        raise InputError(
            f"{output.noun} cannot be saved as .{ending}, so {Path(path).name} was not written. "
            f"End the name in {', '.join(others)} or {last}."
        )
    return ending
