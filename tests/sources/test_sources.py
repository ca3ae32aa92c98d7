"""Each kernel against a plain, independent calculation."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import expm
from sklearn.impute import KNNImputer
from sklearn.metrics.pairwise import cosine_similarity, rbf_kernel
from sklearn.preprocessing import KernelCenterer, scale

from pucore import InputError, combined_kernel
from pucore.sources.base import DataSource
from pucore.sources.registry import available_sources, sources_of


def assert_kernel(dataset, kernel, genes, raw):
    centred = KernelCenterer().fit_transform(raw)
    lengths = np.sqrt(centred.diagonal())
    expected = np.eye(len(dataset))
    rows = dataset.rows(genes)
    expected[np.ix_(rows, rows)] = centred / np.outer(lengths, lengths)
    np.testing.assert_allclose(kernel, expected, atol=2e-3)


def test_expression_is_gaussian_on_imputed_unit_profiles(toy):
    table = toy.table("expression")
    filled = KNNImputer(n_neighbors=10).fit_transform(table.to_numpy(float))
    raw = np.exp(-2 * (2 - 2 * np.corrcoef(filled)))
    assert_kernel(toy, sources_of(toy)["expression"].kernel(), table.index, raw)


@pytest.mark.parametrize(
    ("laplacian", "matrix"),
    [("normalised", nx.normalized_laplacian_matrix), ("plain", nx.laplacian_matrix)],
)
def test_interactions_is_the_diffusion_kernel(toy, laplacian, matrix):
    graph = nx.from_pandas_edgelist(toy.table("interactions"), "gene_a", "gene_b")
    raw = expm(-2.0 * matrix(graph).toarray())
    assert_kernel(toy, sources_of(toy)["interactions"].kernel(laplacian), list(graph), raw)


def test_sequence_is_the_cosine_of_damped_log_evalues(toy):
    vectors = np.zeros((len(toy), len(toy)))
    for a, b, log10_evalue in toy.table("hits").itertuples(index=False):
        i, j = toy.rows([a, b])
        vectors[i, j] = vectors[j, i] = max(0, np.log(1 + np.log(10 / 10.0**log10_evalue)) - 1)
    assert_kernel(
        toy, sources_of(toy)["sequence"].kernel(), toy.genes.index, cosine_similarity(vectors)
    )


def test_embeddings_is_gaussian_on_standardised_features(toy):
    table = toy.table("embeddings")
    raw = rbf_kernel(scale(table.to_numpy(float)))
    assert_kernel(toy, sources_of(toy)["embeddings"].kernel(), table.index, raw)


def test_missing_genes_are_like_no_gene_not_even_each_other(toy):
    missing = toy.rows(toy.genes.index.difference(toy.table("expression").index))
    assert len(missing) > 1
    np.testing.assert_array_equal(
        sources_of(toy)["expression"].kernel()[missing], np.eye(len(toy))[missing]
    )


@pytest.mark.parametrize("seed", range(3))
def test_any_weights_give_the_weighted_mean_and_a_valid_kernel(toy, seed):
    sources = available_sources(toy)
    weights = np.random.default_rng(seed).uniform(0, 3, len(sources))
    kernel = combined_kernel(toy, dict(zip(sources, weights, strict=True)))
    parts = [sources_of(toy)[source].kernel() for source in sources]
    np.testing.assert_allclose(kernel, np.average(parts, axis=0, weights=weights), atol=1e-6)
    np.testing.assert_allclose(kernel, kernel.T, atol=1e-5)
    assert np.linalg.eigvalsh(kernel).min() > -1e-4


def test_an_unknown_source_is_named_with_the_real_ones(toy):
    with pytest.raises(InputError, match="no source 'text'; it has sequence, expression"):
        combined_kernel(toy, {"text": 1})


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_all_that_a_source_must_say_follows_from_its_vectors(toy, form):
    directions = np.random.default_rng(0).normal(size=(len(toy), 4)).astype(np.float32)
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    directions[5] = 0

    class Toy(DataSource):
        kind, tables = "toy", ("genes",)

        def vectors(self):
            return [form(directions)]

    source, cosines = Toy(toy, "toy"), directions @ directions.T
    present = np.arange(len(toy)) != 5
    raw = np.expm1(2 * cosines[np.ix_(present, present)])
    assert_kernel(toy, source.kernel(), toy.genes.index[present], raw)
    assert source.describe(0, 1) == f"toy similarity {cosines[0, 1]:.2f}"
    near = np.flatnonzero(source.neighbours(np.array([0]))[0])
    assert near.tolist() == np.flatnonzero(cosines[0] >= 0.6)[1:].tolist()
    assert source.varies()
