import numpy as np
import pytest

from pucore.playground.motifs import MOTIFS, motif_steps
from pucore.playground.setup import Setup


@pytest.mark.parametrize("motifs", [(), *((motif,) for motif in MOTIFS), MOTIFS])
@pytest.mark.parametrize("seed", range(2))
def test_the_subnetworks_one_by_one_add_up_to_the_motif_methods_negatives(motifs, seed):
    *earlier, closing = motif_steps(Setup(motifs=motifs, seed=seed))
    assert np.array_equal(earlier[-1].negatives, closing.negatives)
    assert not (closing.negatives & closing.network.known).any()


def test_a_feed_forward_loop_lacks_exactly_its_reverse_links():
    _, *loops, _ = motif_steps(Setup(known_links=100))
    assert len(loops) >= 5
    for scene in loops:
        top, middle, bottom = scene.triad
        assert np.argwhere(scene.drawn).tolist() == [[middle, top], [bottom, top], [bottom, middle]]
