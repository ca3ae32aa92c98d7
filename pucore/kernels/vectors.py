"""Each source as a vector of length 1 for each gene, or of zeros where it lacks the gene."""

from typing import TypeAlias

import numpy as np
from scipy import sparse
from sklearn.kernel_approximation import RBFSampler
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from pucore.datasets.dataset import Dataset
from pucore.kernels.blockwise import blocks, each
from pucore.kernels.embedding import standardised_embeddings
from pucore.kernels.expression import unit_profiles
from pucore.kernels.sequence import hit_strengths

Vectors: TypeAlias = np.ndarray | sparse.csr_array

_EXPRESSION_COMPONENTS = 150
_EMBEDDING_COMPONENTS = 512
_NETWORK_COMPONENTS = 128
_FEW_FEATURES = 8
#: Up to this many columns, their covariance is quicker to decompose than the table itself.
_NARROW = 1500


def dense(values: Vectors) -> np.ndarray:
    return values if isinstance(values, np.ndarray) else values.toarray()


def unit(vectors: Vectors) -> Vectors:
    scaled = normalize(vectors.astype(np.float32), copy=False)
    return sparse.csr_array(scaled) if sparse.issparse(scaled) else scaled


def whitened(features: np.ndarray, components: int, degree: float) -> np.ndarray:
    """Principal components, evened out by a `degree` from 0 (as they are) to 1 (all alike).

    A few strong trends, such as the stress response, would otherwise drown the specific ones.
    """
    present = features.any(axis=1, keepdims=True)
    centred = (features - features.sum(axis=0) / max(present.sum(), 1)) * present
    return _components(centred, components, degree)


def expression_vectors(dataset: Dataset) -> np.ndarray:
    return whitened(unit_profiles(dataset), _EXPRESSION_COMPONENTS, 0.75)


def embedding_vectors(dataset: Dataset, source: str) -> np.ndarray:
    rows, standardised = standardised_embeddings(dataset, source)
    if 0 < standardised.shape[1] < _FEW_FEATURES:
        # A direction in so few dimensions says too little, so distances are turned into angles.
        standardised = RBFSampler(gamma="scale", random_state=0).fit_transform(standardised)
    features = np.zeros((len(dataset), standardised.shape[1]), np.float32)
    features[rows] = standardised
    return whitened(features, _EMBEDDING_COMPONENTS, 0.5)


def homologue_vectors(dataset: Dataset) -> tuple[Vectors, Vectors]:
    """Each protein's hits: by their damped strength, and with every sure hit counting alike."""
    strengths = hit_strengths(dataset)
    graded, sure = strengths.copy(), strengths.copy()
    graded.data = (np.log1p(strengths.data) - 1).clip(min=0)
    sure.data = -np.expm1(-(strengths.data - np.log(10)).clip(min=0) / 8)
    graded.eliminate_zeros()
    sure.eliminate_zeros()
    return unit(graded), unit(sure)


def partner_vectors(links: sparse.csr_array) -> tuple[Vectors, Vectors]:
    """Each gene with its partners, and its place among the network's main communities.

    Hubs count for less as partners. So does a link whose ends share few other partners, which is
    how most false links look.
    """
    degrees = links.sum(axis=1)
    itself = sparse.diags_array((degrees > 0) * links.max())
    damping = sparse.diags_array((1 + degrees) ** -0.25)
    plain = unit((links + itself) @ damping)
    partners = sparse.csr_array(plain.T)

    def supported(block: slice) -> sparse.coo_array:
        return links[block] * np.sqrt((plain[block] @ partners).toarray())

    overlap = sparse.vstack(each(supported, blocks(len(degrees)), "Weighing the interactions"))
    return unit((overlap + itself) @ damping), _components(plain, _NETWORK_COMPONENTS, 0.5)


def _components(features: Vectors, count: int, whitening: float) -> np.ndarray:
    if not features.shape[1]:
        return np.zeros((len(features), 1), np.float32)
    if sparse.issparse(features) or features.shape[1] > _NARROW:
        directions = randomized_svd(features, count, n_iter=3, random_state=0)[2].T
    else:
        directions = np.linalg.eigh(features.T @ features)[1][:, -count:]
    components = features @ directions
    spreads = np.linalg.norm(components, axis=0)
    return unit(components / (spreads + 1e-4 * spreads.max() + 1e-12) ** whitening)
