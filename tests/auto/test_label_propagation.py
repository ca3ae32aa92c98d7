import numpy as np

from pucore.api.result import rank
from pucore.methods.label_propagation import NEIGHBOURS
from pucore.methods.table import settings_for
from pucore.sources.registry import sources_of


def test_equals_the_dense_solution(plain, listed):
    kernel = sources_of(plain)["embeddings"].kernel() - 2 * np.eye(len(plain))
    links = np.where(kernel >= np.sort(kernel)[:, [-NEIGHBOURS]], kernel, 0).clip(min=0)
    links = np.maximum(links, links.T)
    for _ in range(2):
        links = links / np.sqrt(np.outer(links.sum(axis=1), links.sum(axis=1)))
    task = listed(plain, range(10))
    laplacian = np.diag(links.sum(axis=1)) - links
    expected = np.linalg.solve(np.eye(len(plain)) + laplacian, task.positive - task.positive.mean())
    result = rank(task, settings_for("label-propagation", sources=["embeddings"]))
    np.testing.assert_allclose(result.scores.score, expected, atol=1e-4)
