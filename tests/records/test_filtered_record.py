"""Under any filters, the record is that of the lists of then, filtered by what was known then."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from pucore.records.release_pair import labels_of_pair
from pucore.records.track_record import TrackRecord
from pucore.tasks.leads import LEADS
from pucore.tasks.ranking import Filters
from tests.simulated import GENES, MODULES, curated, curated_tables, module_term

FUNCTION = "molecular_function"
#: PubMed had not reached this number by 2010.
LATER_PAPERS = 24_000_000
SWITCHES = ("unknown_only", "little_studied", "no_paper", "with_electronic")
KINDS = [(), *((kind,) for kind in LEADS), ("electronic", "weak"), tuple(LEADS)[2:6]]


@pytest.fixture(scope="module")
def world():
    """Random annotations, papers, scores with ties, and leads, of which some kinds are rare."""
    rng, rows = np.random.default_rng(0), []
    for gene, module in product(GENES, range(MODULES)):
        since = rng.choice(["2010", "2015", ""], p=[0.05, 0.15, 0.8])
        code = rng.choice(["IDA", "IBA", "TAS"])
        releases = {"2010": ["2010", "2015"], "2015": ["2015"], "": []}[since]
        rows += [(one, gene, module_term(module), FUNCTION, code, False) for one in releases]
    annotations = pd.DataFrame(rows, columns=curated_tables()["annotations"].columns)
    papers = [
        (gene, first + number, "")
        for first, number in product((1000, LATER_PAPERS), range(300))
        for gene in rng.choice(GENES, rng.integers(1, 7), replace=False)
    ]
    literature = pd.DataFrame(papers, columns=["gene", "paper", "date"])
    dataset = curated(annotations=annotations, literature=literature)
    pair = labels_of_pair(dataset, dataset.term_labels(), FUNCTION)
    keys = pd.Index([module_term(module) for module in rng.permutation(MODULES)])
    scores = rng.integers(0, 150, (MODULES, len(GENES))).astype(float)
    leads = rng.choice(8, scores.shape, p=[0.1, 0.01, 0.02, 0.1, 0.02, 0.05, 0.2, 0.5])
    parts = [pair.record(dataset, keys[at], scores[at], leads[at]) for at in np.s_[:5, 5:]]
    return dataset, keys, scores, leads, TrackRecord.joined(parts)


def slowly(dataset, keys, scores, leads):
    """Yield each term with its candidates of 2010, best first, from the tables alone."""
    rows, links = dataset.table("annotations"), dataset.table("literature")
    then, now = (rows[rows["release"] == release] for release in ("2010", "2015"))
    links = links[links["paper"] < LATER_PAPERS]
    papers = {gene: set(links["paper"][links["gene"] == gene]) for gene in GENES}
    limit = sorted(map(len, papers.values()))[(len(GENES) - 1) // 3]
    for key, score, kinds in zip(keys, scores, leads, strict=True):
        known = set(then["gene"][then["term"] == key])
        theirs = set().union(*(papers[gene] for gene in known))
        codes = dict(now[now["term"] == key][["gene", "evidence"]].to_numpy())
        candidates = [
            {
                "row": row,
                "lead": list(LEADS)[kinds[row]],
                "outcome": [None, "TAS", "IBA", "IDA"].index(codes.get(gene)),
                "papers": len(papers[gene]),
                "unknown_only": gene not in then["gene"].to_numpy(),
                "little_studied": len(papers[gene]) <= limit,
                "no_paper": not papers[gene] & theirs,
            }
            for row, gene in enumerate(GENES)
            if gene not in known
        ]
        yield key, sorted(candidates, key=lambda one: -score[one["row"]])


def test_every_filter_against_a_slow_count(world):
    *given, record = world
    terms, short, deep = dict(slowly(*given)), 0, 0
    for kinds, *on in product(KINDS, *[(False, True)] * len(SWITCHES)):
        filters = Filters(lead=kinds, **dict(zip(SWITCHES, on, strict=True)))
        electronic = "electronic" in kinds if kinds else filters.with_electronic
        for key, candidates in terms.items():
            pool = [
                one
                for one in candidates
                if all(one[name] for name in SWITCHES[:3] if getattr(filters, name))
                and (electronic or one["lead"] != "electronic")
            ]
            top = [one for one in pool if not kinds or one["lead"] in kinds][:20]
            tally = record.tally(record.keys == key, filters)
            assert tally.outcomes.tolist() == [
                sum(one["outcome"] == outcome for one in top) for outcome in range(4)
            ]
            assert tally.chance == pytest.approx(np.mean([one["outcome"] > 0 for one in pool]))
            famous = sorted(pool, key=lambda one: (-one["papers"], one["row"]))[:20]
            assert tally.popular["papers"] == np.mean([one["outcome"] > 0 for one in famous])
            rows = record.lists(record.keys == key, filters).rows[0]
            for row, one in zip(rows, top, strict=False):
                must_be_named = one["outcome"] or not (kinds or any(on[:3]))
                assert row == one["row"] or (row == -1 and not must_be_named)
                deep += bool(one["outcome"]) and candidates.index(one) > 100
            short += len(top) < 20
    assert min(short, deep) > 100


def test_a_tally_of_many_terms_adds_up_theirs(world):
    record, filters = world[-1], Filters(no_paper=True, lead=("independent", "neighbour"))
    some = np.arange(MODULES) % 3 > 0
    each = [record.tally(record.keys == key, filters).outcomes for key in record.keys[some]]
    assert record.tally(some, filters).outcomes.tolist() == sum(each).tolist()


def test_arrays_that_lack_a_field_are_no_record(world):
    arrays = world[-1]._asdict()
    del arrays["entries"]
    with pytest.raises(KeyError, match="entries"):
        TrackRecord.stored(arrays)
