"""What describes a gene or a sample is neither a sample nor a gene, whichever tool wrote it."""

import numpy as np
import pandas as pd
import pytest

from pucore.datasets.build import make_dataset
from pucore.errors import InputError
from pucore.formats.expression import read_expression, read_features
from pucore.formats.genes import read_genes
from pucore.formats.interactions import read_interactions
from pucore.formats.operons import read_operons
from pucore.formats.regulators import read_regulators
from tests.formats.samples import knowing, said

GENES = [f"GEN{at}A" for at in range(120)]
RUNS = ["s1", "s2", "s3", "s4"]
random = np.random.default_rng(0)
LOGS = pd.DataFrame(
    (random.normal(8, 2, (120, 1)) + random.normal(0, 0.3, (120, 4))).round(2), GENES, RUNS
).rename_axis("gene")
COUNTS = (2**LOGS).round().astype(int)
FEW, MANY = random.integers(1, 40, 120), random.integers(200, 90_000, 120)


def each(name, values=COUNTS):
    return {name.format(run): values[run].to_numpy() for run in RUNS}


def saved(file, columns):
    return file(pd.DataFrame(columns).to_csv(sep="\t", index=False))


@pytest.mark.parametrize(
    "described", [[], [("time", 6, 6, 24, 24)], [("cell", *"abcd"), ("x", 1, 2, 3, 4)]]
)
@pytest.mark.parametrize("separator", ["\t", ","])
def test_gct_says_what_is_metadata(file, described, separator):
    lines = [["#1.3"], [120, 4, 2, len(described)], ["id", "k1", "k2", *RUNS]]
    lines += [[name, "na", "na", *values] for name, *values in described]
    lines += [[gene, 0.5, 7.25, *values] for gene, *values in LOGS.itertuples()]
    path = file("".join(separator.join(map(str, line)) + "\n" for line in lines))
    for read in (read_expression, read_features):
        pd.testing.assert_frame_equal(read(path).data, LOGS.astype("float32"))


IDS = [f"P{at:05d}" for at in range(120)]
TOOLS = {
    "MaxQuant without LFQ": (
        {"Protein IDs": IDS, "Majority protein IDs": IDS, "Gene names": GENES, "Peptides": FEW}
        | {"Number of proteins": FEW, "Mol. weight [kDa]": FEW / 3, "Sequence length": MANY}
        | each("Razor + unique peptides {}")
        | each("Sequence coverage {} [%]")
        | {"Score": FEW / 7, "Intensity": MANY, "iBAQ": MANY, "id": range(120)}
        | each("iBAQ {}")
        | each("MS/MS count {}")
        | {"Best MS/MS": ["7;8", *map(str, MANY[1:])], "Peptide IDs": MANY},
        "Intensity {}",
    ),
    "TMT": (
        {"Gene names": GENES, "Intensity": MANY}
        | each("Reporter intensity {}")
        | each("Reporter intensity count {}"),
        "Reporter intensity corrected {}",
    ),
    "FragPipe": (
        {"Protein ID": IDS, "Gene": GENES, "Protein Length": MANY, "Protein Probability": FEW / 40}
        | {"Top Peptide Probability": FEW / 40, "Combined Total Peptides": FEW}
        | {"Combined Spectral Count": FEW, "Combined Total Spectral Count": FEW}
        | each("{} Spectral Count")
        | each("{} Unique Spectral Count")
        | each("{} Total Spectral Count")
        | each("{} Intensity"),
        "{} MaxLFQ Intensity",
    ),
    "Proteome Discoverer": (
        {"Gene Symbol": GENES, "Exp. q-value: Combined": FEW / 1e3, "Sum PEP Score": FEW / 3}
        | {"Coverage [%]": FEW, "# Peptides": FEW, "# PSMs": FEW, "# AAs": MANY, "MW [kDa]": FEW}
        | {"calc. pI": FEW / 4, "Score Sequest HT: Sequest HT": FEW, "# Protein Groups": FEW}
        | each("Abundance: {}")
        | each("Abundances Count: {}"),
        "Abundances (Normalized): {}",
    ),
    "DIA-NN": ({"Genes": GENES, "N.Sequences": FEW, "N.Proteotypic.Sequences": FEW}, "{}.raw"),
    "Spectronaut": (
        {"PG.Genes": GENES, "PG.MolecularWeight": MANY} | each("{}.PG.NrOfPrecursorsIdentified"),
        "{}.PG.Quantity",
    ),
    "tximport": ({"gene": GENES} | each("abundance.{}") | each("length.{}"), "counts.{}"),
    "a spreadsheet's sums": (
        {
            "gene": GENES,
            "Total": COUNTS.sum(axis=1).to_numpy(),
            "Mean": COUNTS.mean(axis=1).to_numpy(),
        },
        "{}",
    ),
    "words of its own": ({"gene": GENES, "span": MANY, "line": range(1, 121), "tx": 9606}, "{}"),
}


@pytest.mark.parametrize("tool", TOOLS)
def test_only_the_samples_are_samples(file, tool):
    others, name = TOOLS[tool]
    reading = read_expression(saved(file, others | each(name)), log=False)
    assert reading.data.to_dict() == pd.DataFrame(each(name), GENES).to_dict()


def test_whole_numbers_beside_logarithms_are_no_sample(file):
    reading = read_expression(saved(file, {"gene": GENES, "hg38": MANY} | each("{}", LOGS)))
    pd.testing.assert_frame_equal(reading.data, LOGS.astype("float32"))
    assert "describe the genes: hg38" in said(reading)


@pytest.mark.parametrize(
    "name",
    [
        "Total",
        "control",
        "peptide",
        "t0",
        "mock ID3",
        "RT",
        "pos",
        "no stress",
        "Len",
        "MAX",
        "10 kDa",
    ],
)
def test_a_sample_with_a_name_unlike_the_others_stays(file, name):
    path = saved(file, {"gene": GENES, name: COUNTS["s1"].to_numpy() + 1} | each("{}"))
    assert list(read_expression(path).data) == [name, *RUNS]


def test_lengths_and_masses_are_features_but_no_expression(file):
    path = saved(file, {"gene": GENES, "Mass": MANY, "Peptides": FEW})
    assert list(read_features(path).data) == ["Mass", "Peptides"]
    with pytest.raises(InputError, match=r"describe the genes.*as embeddings"):
        read_expression(path)


def test_maxquants_zeros_are_missing_and_its_lfq_is_not_scaled_again(file):
    lfq = (COUNTS * [1, 1, 2, 3]).mask(COUNTS % 7 == 0, 0)
    others = {"Protein IDs": IDS, "Majority protein IDs": IDS, "Gene names": GENES}
    path = saved(file, others | each("Intensity {}") | each("LFQ intensity {}", lfq))
    expected = np.log2(lfq.mask(lfq == 0) + 1).dropna(how="all")
    np.testing.assert_allclose(read_expression(path).data, expected, rtol=1e-6)


@pytest.mark.parametrize("turned", [False, True])
def test_what_describes_the_samples_is_no_gene(file, turned):
    about = {
        "AGE": [30, 41.5, 52, 63],
        "library size": [2e7, 3e7, 1e7, 4e7],
        "smoker": [0, 1, 1, 0],
    }
    frame = pd.concat([pd.DataFrame(about, RUNS).T, LOGS])
    path = file((frame.T if turned else frame).to_csv())
    with_alias = knowing(*GENES)
    reading = read_expression(path, known=lambda name: with_alias(name.replace("AGE", GENES[0])))
    pd.testing.assert_frame_equal(reading.data, LOGS.astype("float32"))


def test_a_gene_in_a_column_may_be_called_gc(file):
    path = file(LOGS.rename({GENES[0]: "GC"}).T.to_csv())
    assert "GC" in read_expression(path, known=knowing("GC", *GENES)).data.index


def test_a_constant_column_holds_no_genes(file):
    path = saved(file, {"species": "yeast", "feature": GENES} | each("{}", LOGS))
    assert list(read_expression(path).data.index) == GENES
    with pytest.raises(InputError, match="'species' has one value throughout"):
        read_expression(saved(file, {"species": "yeast"} | each("{}", LOGS)))


def test_a_row_for_each_gene_and_tissue_is_not_averaged_over_tissues(file):
    long = LOGS.melt(ignore_index=False, var_name="Tissue", value_name="nTPM").reset_index()
    path = saved(file, long.assign(TPM=long["nTPM"] / 2, pTPM=long["nTPM"] / 3))
    pd.testing.assert_frame_equal(read_expression(path).data, LOGS.astype("float32"))
    with pytest.raises(InputError, match="a row for each 'Tissue', with several numbers"):
        read_expression(saved(file, long.assign(other=long["nTPM"] / 2)))


@pytest.mark.parametrize("kind", ["embeddings", "expression"])
@pytest.mark.parametrize("shape", [(569, 30), (12, 100)])
@pytest.mark.parametrize("column", ["{}", "f{}", "mean radius {}"])
def test_a_dataframe_has_a_row_for_each_gene(kind, shape, column):
    names = [f"s{at}" for at in range(shape[0])], [column.format(at) for at in range(shape[1])]
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=shape), *names)
    table = make_dataset(**{kind: frame}).table(kind)
    assert (set(table.index), table.shape) == (set(frame.index), shape)


def test_numbered_features_are_no_entrez_ids(file):
    frame = pd.DataFrame(np.random.default_rng(1).normal(size=(8, 64)), GENES[:8])
    entrez = knowing(*map(str, range(64)))
    assert read_features(file(frame.to_csv()), known=entrez).data.shape == (8, 64)


def test_a_protein_with_no_gene_name_goes_by_its_accession(file):
    others = {"Protein IDs": IDS, "Majority protein IDs": IDS, "Gene names": ["", *GENES[1:]]}
    reading = read_expression(saved(file, others | each("LFQ intensity {}")))
    assert list(reading.data.index) == [IDS[0], *GENES[1:]]


@pytest.mark.parametrize(
    ("read", "columns"),
    [
        (read_expression, {"id": range(120)} | each("{}", LOGS)),
        (read_interactions, {"Source": range(119), "Target": range(1, 120)}),
    ],
)
def test_a_numbering_is_no_entrez_ids_unless_the_genes_are_so_named(file, read, columns):
    def by_entrez_id(text):
        return (f"GEN{text}A",) if text.isdigit() and int(text) % 4 else ()

    path = saved(file, columns)
    with pytest.raises(InputError, match="only a numbering"):
        read(path, known=by_entrez_id)
    assert len(read(path, known=knowing(*map(str, range(100)))).data) >= 119


def test_a_constant_column_or_a_counter_names_no_gene_regulator_or_operon(file):
    names = [f"name{at}" for at in range(120)]
    genes = read_genes(saved(file, {"species": "yeast", "key": GENES, "label": names}))
    assert genes.data["gene"].tolist() == GENES
    for filler in ({"species": "yeast"}, {"n": range(120)}):
        listed = read_regulators(saved(file, filler | {"protein": GENES}))
        assert listed.data["regulator"].tolist() == GENES
    placed = {"gene": GENES, "contig": "c1", "strand": ["+", "-"] * 60}
    operons = read_operons(saved(file, placed | {"unit": np.arange(120) // 3}))
    assert operons.data["operon"].nunique() == 40
    with pytest.raises(InputError, match="too few different values"):
        read_operons(saved(file, placed))
