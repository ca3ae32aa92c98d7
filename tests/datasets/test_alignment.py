import shutil
from itertools import combinations_with_replacement

import numpy as np
import pandas as pd
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from pucore.datasets import alignment
from pucore.datasets.alignment import protein_hits
from pucore.datasets.catalogue import load
from pucore.errors import InputError

_ORACLE = PairwiseAligner(
    mode="local",
    substitution_matrix=substitution_matrices.load("BLOSUM62"),
    open_gap_score=-12,
    extend_gap_score=-1,
)


def expected_hits(proteins):
    """Biopython's Smith-Waterman, and E = K m n exp(-lambda S) for 6,000 proteins."""
    hits = {}
    for (a, one), (b, other) in combinations_with_replacement(sorted(proteins.items()), 2):
        space = 0.041 * len(one) * len(other) * 6000
        value = round(np.log10(space) - 0.267 * _ORACLE.score(one, other) / np.log(10), 2)
        if value <= 1 or a == b:
            hits[a, b] = value
    return hits


def found_hits(proteins):
    table = protein_hits(pd.DataFrame({"gene": list(proteins), "sequence": proteins.values()}))
    return table.set_index(["gene_a", "gene_b"])["log10_evalue"].to_dict()


@pytest.fixture(autouse=True)
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PUCORE_CACHE", str(tmp_path))


@pytest.fixture(scope="module")
def kinases():
    sequences = load("yeast").table("proteins").set_index("gene")["sequence"]
    return sequences[["YLR113W", "YBL016W", "YGR040W", "YFL039C"]].to_dict()


def test_new_twin_and_bundled_proteins_score_as_in_biopython(kinases):
    pytest.importorskip("pyopal")
    hog1 = kinases["YLR113W"]
    proteins = kinases | {"gapped": hog1[:100] + hog1[107:300], "twin": hog1, "short": "MKW"}
    found = found_hits(proteins)
    assert found == pytest.approx(expected_hits(proteins), abs=0.011)
    assert found["YLR113W", "gapped"] < -100


def test_bundled_proteins_need_no_aligner_under_any_name(kinases, monkeypatch):
    monkeypatch.setattr(alignment, "find_spec", lambda _: None)
    renamed = {f"p{number}": sequence for number, sequence in enumerate(kinases.values())}
    assert found_hits(renamed) == pytest.approx(expected_hits(renamed), abs=0.011)
    with pytest.raises(InputError, match="pip install pyopal"):
        found_hits(renamed | {"new": "MKWVTFISLL"})


def test_in_a_large_proteome_diamond_chooses_the_pairs_and_changes_no_score(kinases, monkeypatch):
    pytest.importorskip("pyopal")
    if not shutil.which("diamond"):
        pytest.skip("DIAMOND is not installed.")
    monkeypatch.setattr(alignment, "MANY_PROTEINS", 3)
    proteins = {name: sequence[1:] for name, sequence in kinases.items()} | {"short": "MKW"}
    found, expected = found_hits(proteins), expected_hits(proteins)
    sure = {pair: value for pair, value in expected.items() if value < -5 or pair[0] == pair[1]}
    assert len(sure) == 8
    assert found == pytest.approx(sure, abs=0.011)
