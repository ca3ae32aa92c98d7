import pytest

import pucore
from pucore.errors import InputError
from tests.simulated import GENES

LISTED = GENES[50:62]


def test_names_in_any_case_and_one_text_give_the_rest_of_the_module(toy):
    by_id = pucore.rank_genes(toy, LISTED)
    by_name = pucore.rank_genes(toy, "; ".join(f"SIM{row}" for row in range(61, 49, -1)))
    assert len(set(by_id.table(13)["gene"]) & set(GENES[62:75])) >= 9
    assert by_name.table().equals(by_id.table())


def test_an_unknown_id_is_named_and_a_known_negative_is_no_candidate(toy):
    with pytest.warns(UserWarning, match="simm70: Not in this dataset. Did you mean sim70"):
        result = pucore.rank_genes(toy, [*LISTED, "simm70"], "twoclass", negatives=["G063"])
    assert result.task.positive.sum() == 12
    assert set(result.table()["gene"]) == set(GENES) - {*LISTED, "G063"}


@pytest.mark.parametrize(
    ("genes", "negatives", "cause"),
    [
        ([], (), "has 0 genes"),
        (["G001", "sim1", "G002"], (), "has 2 genes; learning needs 3"),
        ([*LISTED[:3], *(f"ENSG{n}" for n in range(27))], (), r"3 of the 30 ids.*10%.*ENSG0.*G000"),
        (LISTED, ["sim50"], "both in the list and a known negative: sim50"),
        (LISTED, ["nothing"], "0 of the 1 id in the known negatives"),
        (GENES, (), "nearly all"),
    ],
)
def test_a_list_that_cannot_be_learned_from_is_refused_with_its_cause(toy, genes, negatives, cause):
    with pytest.raises(InputError, match=cause):
        pucore.rank_genes(toy, genes, negatives=negatives)
