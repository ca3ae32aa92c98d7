import numpy as np
from scipy.linalg import subspace_angles

from pucore import SpeRne
from pucore.learners.trace import plane_coordinates, slice_line
from tests.learners.points import two_blobs


def test_the_plane_is_orthonormal_and_nearest_to_the_normals_and_slices_are_exact():
    features, s, _ = two_blobs(dimensions=30, negatives=500, labelled=15, gap=1.5)
    features /= np.sqrt(30)
    gram = features @ features.T
    model = SpeRne(kernel="precomputed", enlarge=0, C=1, gamma=1, random_state=0).fit(gram, s)
    rounds = model.trace_.rounds[1:]
    coordinates = plane_coordinates(model.trace_, gram)

    axes = np.linalg.lstsq(features, coordinates)[0]
    np.testing.assert_allclose(axes.T @ axes, np.eye(2), atol=1e-6)
    normals = np.array([one.machine.weights @ features[one.machine.support] for one in rounds])
    best = np.linalg.svd(normals / np.linalg.norm(normals, axis=1, keepdims=True))[2][:2].T
    assert subspace_angles(axes, best).max() < 0.05

    for one, normal in zip(rounds, normals, strict=True):
        points = slice_line(one.machine, coordinates, np.linspace(-1, 1, 5)) @ axes.T
        np.testing.assert_allclose(points @ normal + one.machine.intercept, 0, atol=1e-6)
