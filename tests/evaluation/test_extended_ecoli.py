"""The record of E. coli's regulators cannot be measured again, so additions must not lose it."""

import pandas as pd
import pytest

import pucore
from pucore.auto.fitting import family_record, model_of
from pucore.auto.scoring import family_of
from pucore.methods.table import settings_for
from pucore.regulation.links import keep_share, regulator_labels
from pucore.tasks.task import Task

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

GENES = ["recA", "lexA", "sulA", "uvrA", "dinB", "recN"]


def family(dataset, labels=None, **settings):
    task = Task(dataset, labels or regulator_labels(dataset), "Fur")
    return family_of(task, settings_for(**settings))


@pytest.fixture(scope="module")
def extended():
    links = pd.DataFrame({"gene_a": GENES[:3], "gene_b": GENES[3:]})
    return pucore.make_dataset(base="ecoli", annotations={"mine": GENES}, interactions=links)


def test_additions_keep_the_probabilities(extended):
    model, bundled = (model_of(family(one)) for one in (extended, pucore.load("ecoli")))
    assert "Fur" in model.record.keys
    assert (model.calibrations[1].knots == bundled.calibrations[1].knots).all()


def test_the_borrowed_record_says_where_it_was_measured():
    more = pucore.make_dataset(base="ecoli", annotations={"mine": GENES})
    for dataset, is_borrowed in ((more, True), ("ecoli", False)):
        result = pucore.predict_targets(dataset, "Fur")
        assert result.scores.probability is not None
        remarks = pucore.track_record(result).remarks(result)
        assert ("without your additions" in remarks) == is_borrowed


def test_other_links_or_sources_do_not_get_them(extended, toy):
    assert not family_record(family(extended, keep_share(regulator_labels(extended), 0.5)))
    assert not family_record(family(extended, sources=["expression"]))
    assert not family_record(family_of(Task(toy, regulator_labels(toy), "Reg2"), settings_for()))
