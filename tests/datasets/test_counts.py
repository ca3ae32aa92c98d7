"""Counts: depth, one file a sample, whole transcriptomes, and single cells."""

import warnings

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import pucore
from pucore.datasets.gene_ids import gene_matcher
from pucore.errors import InputError
from pucore.formats.levels import size_factors
from tests.datasets.samples import LOCI, as_text, counts, levels, told


def table(draft):
    return draft.tables["expression"]


@pytest.mark.parametrize("estimated", [False, True])
def test_opposed_genes_are_opposed_whatever_the_depth(drafted, estimated):
    raw = counts() + 0.37 * estimated
    assert np.log2(raw).T.corr().iloc[:10, 10:20].to_numpy().mean() > 0.6
    draft = drafted(expression={"c.tsv": as_text(raw)})
    assert table(draft).T.corr().iloc[:10, 10:20].to_numpy().mean() < -0.9
    assert "scaled for sequencing depth" in told(draft)


@pytest.mark.parametrize("seed", range(3))
def test_size_factors_follow_their_definition_and_ignore_one_huge_gene(seed):
    raw = counts(seed=seed).to_numpy(float, copy=True)
    medians = np.exp(np.median(np.log(raw / stats.gmean(raw, axis=1)[:, None]), axis=0))
    np.testing.assert_allclose(size_factors(raw)[0], medians / stats.gmean(medians))
    raw[-1, 0] = 10**8
    np.testing.assert_allclose(size_factors(raw)[0], medians / stats.gmean(medians), rtol=0.02)


def test_sparse_counts_go_by_their_totals():
    raw = np.random.default_rng(0).poisson(0.3 * np.arange(1, 21), (200, 20)).astype(float)
    factors, method = size_factors(raw * (np.arange(200)[:, None] % 20 != np.arange(20)))
    assert method == "its total"
    assert stats.spearmanr(factors, np.arange(20))[0] > 0.98


@pytest.mark.parametrize(
    ("values", "options"), [(counts() / counts().sum() * 1e6, {}), (counts(), {"depth": False})]
)
def test_tpm_and_a_chosen_no_are_only_logged(drafted, values, options):
    draft = drafted(expression={"c.tsv": as_text(values)}, options={"expression": options})
    np.testing.assert_allclose(table(draft), np.log2(values + 1), rtol=1e-5)


def lines(form, sample, header=""):
    return header + "".join(
        form.format(gene, n, n / 3, n // 30) + "\n" for gene, n in sample.items()
    )


STAR_TOP = "N_unmapped→9000→9000→9000\nN_noFeature→9000→9000→90000\n"
PER_SAMPLE = {
    "{}.counts": lambda s: lines("{0}→{1}", s) + "__no_feature→90000\n__ambiguous→5\n",
    "{}_htseq.txt": lambda s: lines("{0}→name{0}→{1}", s),
    "{}.csv": lambda s: lines("{0},{1}", s, "gene,count\n"),
    "{}_ReadsPerGene.out.tab": lambda s: lines("{0}→{1}→{1}→{1}", s, STAR_TOP),
    "{}/ReadsPerGene.out.tab": lambda s: lines("{0}→7→{3}→{1}", s, STAR_TOP),
    "{}.rna_seq.augmented_star_gene_counts.tsv": lambda s: lines(
        "{0}→name{0}→{1}→{3}→{3}",
        s,
        "gene_id→gene_name→unstranded→stranded_first→stranded_second\nN_unmapped→→90→90→90\n",
    ),
    "{}/abundance.tsv": lambda s: lines(
        "{0}→900→750.5→{1}→{2}", s, "target_id→length→eff_length→est_counts→tpm\n"
    ),
    "{}/quant.sf": lambda s: lines(
        "{0}→900→750.5→{2}→{1}", s, "Name→Length→EffectiveLength→TPM→NumReads\n"
    ),
    "{}.genes.results": lambda s: lines(
        "{0}→{0}.1,{0}.2→900→750.5→{1}.00→{2}→{2}",
        s,
        "gene_id→transcript_id(s)→length→effective_length→expected_count→TPM→FPKM\n",
    ),
    "{}.featureCounts.txt": lambda s: lines(
        "{0}→c1;c1→1;50→40;90→+;+→80→{1}",
        s,
        "# Program:featureCounts v2\nGeneid→Chr→Start→End→Strand→Length→out/Aligned.bam\n",
    ),
}


@pytest.mark.parametrize("name", PER_SAMPLE)
def test_a_file_for_each_sample_gives_what_their_table_gives(drafted, name):
    files = {name.format(sample): PER_SAMPLE[name](values) for sample, values in counts().items()}
    whole = table(drafted(expression={"all.tsv": as_text(counts())}))
    pd.testing.assert_frame_equal(
        table(drafted(expression=files)), whole, check_dtype=False, atol=1e-5
    )


def test_a_genes_transcripts_add_up(drafted):
    halves = pd.concat([counts().rename(lambda gene, n=n: f"T{n}{gene}") / 2 for n in (1, 2)])
    genes = "gene_id→transcript_id\n" + "".join(f"{g}→T{n}{g}\n" for g in LOCI for n in (1, 2))
    files = {f"{name}/quant.sf": PER_SAMPLE["{}/quant.sf"](halves[name]) for name in halves}
    whole = table(drafted(expression={"all.tsv": as_text(counts())}))
    np.testing.assert_allclose(
        table(drafted(genes={"t.tsv": genes}, expression=files)), whole, 1e-5
    )


def test_transcripts_add_up_in_a_table_of_many_samples_too(drafted):
    minor = counts() // 4
    split = pd.concat([minor.add_prefix("T1", 0), (counts() - minor).add_prefix("T2", 0)])
    genes = "gene_id→transcript_id\n" + "".join(f"{g}→T{n}{g}\n" for g in LOCI for n in (1, 2))
    whole = table(drafted(expression={"all.tsv": as_text(counts())}))
    summed = table(drafted(genes={"t.tsv": genes}, expression={"tx.tsv": as_text(split)}))
    # The depths are estimated from other rows.
    np.testing.assert_allclose(summed, whole, atol=0.05)


@pytest.mark.parametrize("first", [3, 5])
def test_counts_added_later_join_at_the_depth_of_the_earlier(made, first):
    raw = counts((1, 1, 1, 9, 9, 9))
    base = made(expression={"a.tsv": as_text(raw.iloc[:, :first])})
    joined = made(base=base, expression={"b.tsv": as_text(raw.iloc[:, first:])}).table("expression")
    change = joined["s5"] - joined["s0"]
    np.testing.assert_allclose([change[:10].mean(), change[20:].mean()], [1.2, 0], atol=0.1)


def test_samples_are_known_again_at_another_depth(drafted):
    raw = counts()
    files = {"all.tsv": as_text(raw), "some.tsv": as_text(raw[["s1", "s3"]])}
    files |= {name: as_text(raw[["s4"]]) for name in ("one.tsv", "copy.tsv")}
    assert table(drafted(expression=files)).columns.tolist() == raw.columns.tolist()


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"r.tsv": levels(), "c.tsv": as_text(counts()[["s0"]])},
            "c.tsv: .* one sample of absolute",
        ),
        ({"c.tsv": as_text(counts() * 0 + 1)}, "one value in all samples"),
    ],
)
def test_what_would_be_all_zeros_is_refused(drafted, files, cause):
    with pytest.raises(InputError, match=cause):
        drafted(expression=files)


@pytest.mark.parametrize(
    "header", ["gene_id→gene_name", "Geneid→Symbol", "#1.2\n60→6\nName→Description", "→SYMBOL"]
)
def test_a_tables_own_symbols_are_names(made, header):
    rows = counts().reset_index()
    rows.insert(1, "name", ["NA", "NA", *(f"Abc{at}" for at in range(2, 60))])
    text = f"{header}→a→b→c→d→e→f\n" + rows.to_csv(sep="\t", header=False, index=False)
    dataset = made(expression={"c.tsv": text})
    assert dataset.genes["name"].tolist()[:3] == [*LOCI[:2], "Abc2"]
    assert gene_matcher(dataset).gene("ABC7") == LOCI[7]


@pytest.mark.parametrize("size", [32_000, 62_000])
@pytest.mark.parametrize("told_by", ["gene table", "GTF", "itself", "nothing"])
def test_a_whole_transcriptome_is_cut_to_its_coding_genes(drafted, told_by, size):
    ids = [f"ENSG{at:011d}" for at in range(size)]
    types = np.resize(["protein_coding", "lncRNA", "IG_V_gene", "IG_V_pseudogene"], len(ids))
    rows = pd.DataFrame(
        {"gene_id": [f"{i}.3" for i in ids], "a": 1.5, "b": np.arange(len(ids)) % 7}
    )
    gtf = 'c→x→gene→1→9→.→+→.→gene_id "{}.9"; gene_type "{}";\n'
    genes = {
        "gene table": {"g.csv": pd.DataFrame({"id": ids, "biotype": types}).to_csv(index=False)},
        "GTF": {"g.gtf": "".join(map(gtf.format, ids, types))},
    }.get(told_by, {})
    rows = rows.assign(gene_type=types) if told_by == "itself" else rows
    files = {"genes": genes, "expression": {"e.csv": rows.to_csv(index=False)}}
    if told_by == "nothing" and size > 60_000:
        with pytest.raises(InputError, match=r"62,000 genes.*60,000 genes.*GTF"):
            drafted(**files)
    elif told_by == "nothing":
        draft = drafted(**files)
        assert len(table(draft)) == size
        assert "All 32,000 ids are kept" in " ".join(draft.reports[0].changes)
    else:
        assert table(drafted(**files)).index.str[:15].tolist() == ids[::2]


@pytest.fixture
def cells(tmp_path):
    """Writes 90 cells as h5ad, and gives its path and their counts summed by type."""
    anndata = pytest.importorskip("anndata")
    raw = np.random.default_rng(0).poisson(np.arange(1, 61) / 3, (90, 60)).astype(np.float32)
    kinds = pd.Categorical(["T", "B", "NK"] * 29 + [None] * 3)

    def write(form):
        names = pd.Index([f"cell{at}" for at in range(90)], dtype=object)
        obs = pd.DataFrame({"type": kinds, "depth": raw.sum(axis=1)}, names)
        symbols = pd.Categorical(
            [f"Abc{at}" for at in range(60)],
            pd.Index([f"Abc{at}" for at in range(60)], dtype=object),
        )
        obs["type"] = obs["type"].cat.rename_categories(obs["type"].cat.categories.astype(object))
        var = pd.DataFrame({"feature_name": symbols}, pd.Index(LOCI, dtype=object))
        matrices = {"dense": raw, "sparse": sparse.csc_matrix(raw), "logged": np.log1p(raw)}
        with warnings.catch_warnings(action="ignore"):
            data = anndata.AnnData(matrices.get(form, stats.zscore(raw)), obs, var)
            if form == "layer":
                data.layers["counts"] = sparse.csr_matrix(raw)
            if form == "raw":
                data.raw = anndata.AnnData(sparse.csr_matrix(raw), obs, var)
            data.write_h5ad(tmp_path / "cells.h5ad")
        return tmp_path / "cells.h5ad"

    return write, pd.DataFrame(raw, columns=LOCI).groupby(kinds).sum().T


@pytest.mark.parametrize("form", ["dense", "sparse", "logged", "layer", "raw"])
def test_cells_are_summed_by_the_chosen_column(drafted, cells, form):
    write, sums = cells
    draft = drafted(expression={"": write(form)}, options={"expression": {"sum_by": "type"}})
    expected = table(drafted(expression={"sums.tsv": as_text(sums.astype(int))}))
    np.testing.assert_allclose(
        table(draft)[expected.columns], expected, atol=0.03 if form == "logged" else 1e-5
    )
    assert draft.tables["genes"]["name"][7] == "Abc7"
    assert "Left out 3 cells with no 'type'" in told(draft)


@pytest.mark.parametrize(
    ("form", "by", "cause"),
    [
        ("dense", None, "sum its 90 cells by .*: type, index"),
        ("dense", "typo", "Did you mean 'type'"),
        ("scaled", "type", "centred or scaled"),
    ],
)
def test_cells_that_cannot_be_summed_say_why(cells, form, by, cause):
    with pytest.raises(InputError, match=cause):
        pucore.make_dataset(expression=cells[0](form), sum_by=by)


def test_without_anndata_the_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("pucore.installation.find_spec", lambda _: None)
    (tmp_path / "a.h5ad").write_bytes(b"\x89HDF\r\n\x1a\n")
    with pytest.raises(InputError, match=r"needs anndata.*\[h5ad\]"):
        pucore.make_dataset(expression=tmp_path / "a.h5ad")


def test_a_programs_estimates_are_scaled_however_alike_their_depths(drafted):
    raw = counts((1, 1.3, 1)) + 0.37
    draft = drafted(expression={f"{n}/quant.sf": PER_SAMPLE["{}/quant.sf"](raw[n]) for n in raw})
    assert np.ptp(table(draft)[20:].mean()) < 0.03
