"""Smith-Waterman hits among a dataset's proteins."""

import re
import shutil
import subprocess
from collections.abc import Sequence
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from scipy import sparse

from pucore import progress
from pucore.cache.decorator import cached
from pucore.datasets.catalogue import bundled_with
from pucore.errors import InputError
from pucore.parallel import parallel_map

MAX_EVALUE = 10.0
#: E-values are for a search of this many proteins, whatever the dataset's size. A pair's value
#: then depends on that pair alone, so it compares between datasets and can be reused.
SEARCHED_PROTEINS = 6000
#: All pairs of more proteins than this take hours. If DIAMOND is installed, it chooses the pairs.
MANY_PROTEINS = 10_000
_DIAMOND = "blastp --sensitive --evalue 0.01 --max-target-seqs 50 --outfmt 6 qseqid sseqid --quiet"

# BLAST's 11/1 gaps with BLOSUM62. pyopal counts a gap's first residue in the opening cost.
_GAP_OPEN, _GAP_EXTEND = 12, 1
# Karlin-Altschul constants for those costs.
_LAMBDA, _K = 0.267, 0.041
_QUERIES_PER_JOB = 32
_HIT = np.dtype([("a", np.int32), ("b", np.int32), ("log10_evalue", np.float32)])


def protein_hits(proteins: pd.DataFrame) -> pd.DataFrame:
    """Return the `hits` table: every self hit, and each aligned pair with E <= 10 once."""
    scored = _scored(proteins)
    sequences = sorted(set(scored), key=lambda sequence: (len(sequence), sequence))
    prefiltered = len(sequences) > MANY_PROTEINS and shutil.which("diamond") is not None
    hits = pd.DataFrame(_sequence_hits(sequences, prefiltered))
    # Genes may share a sequence, so one hit can stand for several pairs of genes.
    owners = pd.Series(scored.index, index=pd.Index(sequences).get_indexer(scored))
    pairs = hits.join(owners.rename("gene_a"), on="a").join(owners.rename("gene_b"), on="b")
    ordered = pairs["gene_a"] <= pairs["gene_b"]
    pairs = pairs.assign(
        gene_a=pairs["gene_a"].where(ordered, pairs["gene_b"]),
        gene_b=pairs["gene_b"].where(ordered, pairs["gene_a"]),
    )
    pairs = pairs.drop_duplicates(["gene_a", "gene_b"]).drop(columns=["a", "b"])
    return pairs.sort_values(["gene_a", "gene_b"], ignore_index=True)


def _scored(proteins: pd.DataFrame) -> pd.Series:
    """Sequences by gene, in the letters that BLOSUM62 scores."""
    unscored = re.compile("[^ARNDCQEGHILKMFPSTWYVBZX]")
    sequences = proteins.set_index("gene")["sequence"]
    return sequences.map(lambda sequence: unscored.sub("X", sequence.upper().rstrip("*")))


@cached(keep=1, on_disk=True)
def _sequence_hits(distinct: list[str], prefiltered: bool) -> np.ndarray:
    """Hits by position in `distinct`. Pairs that a bundled dataset holds are not aligned again."""
    sequences = pd.Index(distinct)
    settled, found = _bundled_hits(sequences)
    order = np.argsort(~settled, kind="stable")
    # Each query meets the sequences up to itself. Striding gives every job a like amount of work.
    queries = range(settled.sum(), len(sequences))
    job_count = -(-len(queries) // _QUERIES_PER_JOB)
    jobs = [queries[first::job_count] for first in range(job_count)]
    if jobs and find_spec("pyopal") is None:
        raise InputError(
            "Aligning new proteins needs pyopal. Build without the protein file, or install it "
            "(run: pip install pyopal)."
        )
    ordered = sequences[order].tolist()
    align = partial(_align, ordered, _likely_pairs(ordered) if jobs and prefiltered else None)
    parts = [found]
    for hits in parallel_map(align, jobs, "Aligning proteins"):
        hits["a"], hits["b"] = order[hits["a"]], order[hits["b"]]
        parts.append(hits)
    return np.concatenate(parts)


def _bundled_hits(sequences: pd.Index) -> tuple[np.ndarray, np.ndarray]:
    """Which sequences the closest bundled dataset has, and its hits among them."""
    settled, found = np.zeros(len(sequences), bool), np.empty(0, _HIT)
    for dataset in bundled_with("hits"):
        scored = _scored(dataset.table("proteins"))
        shared = sequences.isin(scored)
        # A large proteome's hits are only the best of each protein, so a small one needs more.
        if shared.sum() > settled.sum() and not len(sequences) <= MANY_PROTEINS < len(scored):
            position = pd.Series(sequences.get_indexer(scored), index=scored.index)
            hits = dataset.table("hits")
            a, b = (hits[side].map(position).to_numpy() for side in ("gene_a", "gene_b"))
            settled, found = shared, _records(a, b, hits["log10_evalue"])[(a >= 0) & (b >= 0)]
    return settled, found


def _likely_pairs(sequences: Sequence[str]) -> sparse.csr_array:
    """Return the mask of the pairs that DIAMOND finds, in the lower triangle with its diagonal."""
    progress.report("Choosing the proteins to align")
    with TemporaryDirectory() as folder:
        fasta, found = Path(folder, "proteins.fasta"), Path(folder, "pairs.tsv")
        records = (f">{place}\n{sequence}\n" for place, sequence in enumerate(sequences))
        fasta.write_text("".join(records), encoding="ascii")
        files = "--query", fasta, "--db", fasta, "--out", found
        ran = subprocess.run(["diamond", *_DIAMOND.split(), *files], capture_output=True, text=True)
        if ran.returncode:
            raise InputError(f"DIAMOND could not compare the proteins: {ran.stderr.strip()}")
        ends = np.sort(np.fromfile(found, int, sep=" ").reshape(-1, 2)).T[::-1]
    pairs = sparse.csr_array((np.ones(ends.shape[1], bool), tuple(ends)), (len(sequences),) * 2)
    return pairs + sparse.eye_array(len(sequences), dtype=bool)


def _align(sequences: Sequence[str], pairs: sparse.csr_array | None, queries: range) -> np.ndarray:
    import pyopal

    aligner = pyopal.Aligner("BLOSUM62", gap_open=_GAP_OPEN, gap_extend=_GAP_EXTEND)
    database = pyopal.Database(sequences) if pairs is None else None
    lengths = np.array([len(sequence) for sequence in sequences], np.float64)
    parts = []
    for query in queries:
        others = np.arange(query + 1) if pairs is None else pairs[[query]].indices
        among = database or pyopal.Database([sequences[other] for other in others.tolist()])
        results = aligner.align(sequences[query], among, algorithm="sw", end=len(others))
        scores = np.array([result.score for result in results])
        space = lengths[query] * lengths[others] * SEARCHED_PROTEINS
        log10_evalue = (np.log10(_K * space) - _LAMBDA * scores / np.log(10)).round(2)
        hits = _records(np.full_like(others, query), others, log10_evalue)
        parts.append(hits[(log10_evalue <= np.log10(MAX_EVALUE)) | (others == query)])
    return np.concatenate(parts)


def _records(a: np.ndarray, b: np.ndarray, log10_evalue: np.ndarray) -> np.ndarray:
    hits = np.empty(len(a), _HIT)
    hits["a"], hits["b"], hits["log10_evalue"] = a, b, log10_evalue
    return hits
