"""Make all that comes with pucore ready-made: `auto`'s stored weights, and data/derived.

    python -m benchmarks.derived REGULONDB_6.2_FILE

Run it after a change to what `auto` computes, or to a bundled dataset. tests/cache/test_shipped.py
fails until then. The file has a regulator's gene and a target on each line, and of the track record
that it gives only the rates are kept.
"""

import json
import os
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.discovery import FEWEST_GAINED, SIZES, term_aps
from pucore import load, rank_genes
from pucore.auto.data_head import DataHead, fit_data_head
from pucore.auto.discovery_head import (
    DATA,
    DISCOVERY_WEIGHTS,
    ELECTRONIC,
    STORED_FILE,
    fit_discovery_head,
    strength,
)
from pucore.auto.fitting import (
    ECOLI_RECORD,
    confirmation_sample,
    fit_without_record,
    measure_record,
    model_of,
)
from pucore.auto.lists import practice_lists
from pucore.auto.model import Model
from pucore.auto.regression import Sample
from pucore.auto.scoring import families_of
from pucore.cache import shipped
from pucore.cache.decorator import forget
from pucore.datasets.gene_ids import gene_matcher
from pucore.datasets.labels import Labels
from pucore.errors import InputError
from pucore.features.family import Family
from pucore.features.literature import COCITATION
from pucore.features.operons import OF_TARGETS
from pucore.methods.table import settings_for
from pucore.records.release_pair import ReleasePair, labels_of_pair
from pucore.records.track_record import TOP, TrackRecord
from pucore.regulation.links import keep_share, regulator_labels
from pucore.regulation.regulators import regulator_task
from pucore.sources.neighbours import neighbours_of
from pucore.sources.registry import available_sources
from pucore.tasks.gene_lists import example_list

#: There is no room for E. coli, whose fits are quick.
DATASETS = ("yeast", "human")
#: The stored weights are not learned from terms with so many known genes, which nobody asks for.
_BROAD = 500
FEWEST_TARGETS = 5
#: A family, with the releases that judge it and the places of the classes to learn from.
Judged = tuple[Family, tuple[ReleasePair, np.ndarray]]


def stored_weights() -> dict[str, dict[str, Any]]:
    """Learn the weights that a dataset cannot learn for itself.

    The discovery head's come from yeast, 2017 to 2022, and only from the terms that
    `benchmarks.discovery` leaves out. That of operons, for terms and lists, comes from E. coli's
    regulons, of which half the genes are withheld, and that of papers from human GO terms, 2018 to
    2022. The data head's come from lists of yeast genes.
    """
    yeast, ecoli = load("yeast"), load("ecoli")
    families = families_of(yeast, yeast.term_labels("2017"), None)
    weights = _discovery_weights([(one, _left_out_terms(one)) for one in families])
    whole = regulator_labels(ecoli)
    halves = ReleasePair(keep_share(whole, 0.5), whole, ("half", "all"))
    weights["operon"] = _operon_weight(halves, weights[DATA])
    weights[COCITATION] = _cocitation_weight(weights)

    practice = replace(families[0].of_data, labels=practice_lists(yeast), aspect="", fewest=0)
    head = DataHead(**fit_data_head(practice, [{}]))
    kinds = [name.partition(":")[0] for name in head.names]
    by_kind = pd.DataFrame(head.weights.mean(axis=0).T).groupby(kinds, sort=False).sum().round(3)
    return {"data head": by_kind.T.to_dict("list"), "discovery head": weights}


def _operon_weight(pair: ReleasePair, of_data: float) -> float:
    """Return the weight of a known operon in a pair of E. coli's links, beside that of the data."""
    (family,) = families_of(load("ecoli"), pair.earlier, settings_for(sources=["expression"]))
    weights = _discovery_weights([(family, (pair, np.flatnonzero(family.sizes >= 2)))])
    return round(weights[OF_TARGETS] * of_data / weights[DATA], 3)


def _cocitation_weight(others: dict[str, float]) -> float:
    """Return the weight of shared papers, beside the sum that the `others` give."""
    human = load("human")
    families = families_of(human, human.term_labels("2018"), None)
    families = [one for one in families if one.keys[0].startswith("GO:")]
    heads = [DataHead(**fit_data_head(family.of_data, [{}])) for family in families]
    sample = _sample([(one, _left_out_terms(one)) for one in families], heads, others)
    both = {DATA: others[DATA] * strength(others, sample.values)}
    both[COCITATION] = sample.values[COCITATION]
    new = sample._replace(values=both).only(sample.values[ELECTRONIC] == 0)
    weights = fit_discovery_head(new, {})
    return round(weights[COCITATION] / weights[DATA], 3)


def _left_out_terms(family: Family) -> tuple[ReleasePair, np.ndarray]:
    pair = labels_of_pair(family.dataset, family.labels, family.aspect)
    assert pair
    gained = (pair.later.members(family.keys) & pair.candidates(family.keys)).sum(axis=1)
    reported = (family.sizes == family.sizes.clip(*SIZES)) & (gained >= FEWEST_GAINED)
    return pair, np.flatnonzero((gained > 0) & ~reported & (family.sizes < _BROAD))


def _discovery_weights(parts: list[Judged]) -> dict[str, float]:
    """The pairs are drawn twice: by the data alone, and then by the weights which that gives."""
    weights = {DATA: 0.5}
    heads = [DataHead(**fit_data_head(family, [{}])) for family, _ in parts]
    for _ in range(2):
        weights = fit_discovery_head(_sample(parts, heads, weights), {})
    return weights


def _sample(parts: list[Judged], heads: list[DataHead], weights: dict[str, float]) -> Sample:
    """Draw the candidates of several families as one sample, in which their classes stay apart."""
    samples = (
        confirmation_sample(Model(family, head, weights, family.known), *judged)
        for (family, judged), head in zip(parts, heads, strict=True)
    )
    return Sample.joined(
        one._replace(classes=one.classes * len(parts) + at) for at, one in enumerate(samples)
    )


def derive(name: str) -> dict[str, Any]:
    """Derive what the first questions on a bundled dataset need, by the name of its file."""
    dataset = load(name)
    kinds = [dataset.term_labels()]
    kinds += [regulator_labels(dataset)] if dataset.has("regulations") else []
    # What is in memory already would not be collected.
    forget(None)
    with shipped.collecting() as derived:
        neighbours_of(dataset, available_sources(dataset))
        for family in (one for labels in kinds for one in families_of(dataset, labels, None)):
            if pair := labels_of_pair(dataset, family.labels, family.aspect):
                # Once there is a record, the earlier release's own fit is not needed.
                with shipped.collecting():
                    fit_without_record(family.from_earlier(pair.earlier))
            model_of(family)
        rank_genes(dataset, example_list(dataset).names)
    return derived


def ecoli_scores() -> np.ndarray:
    """Return some of today's scores, which tell whether E. coli's record is of this model."""
    ecoli = load("ecoli")
    (family,) = families_of(ecoli, regulator_labels(ecoli), None)
    found = fit_without_record(family).class_scores(
        family.keys.get_indexer(["Fur", "LexA", "MetJ"])
    )
    return np.array([one.score[::10] for one in found])


def ecoli_pair(regulondb: Path) -> ReleasePair:
    """Return the links of RegulonDB 6.2 that name a bundled regulator and gene, and today's."""
    ecoli = load("ecoli")
    now, links = regulator_labels(ecoli), pd.read_csv(regulondb, sep="\t", header=None)
    positive = np.zeros(now.positive.shape, bool)
    for regulator, targets in links.groupby(0)[1]:
        with suppress(InputError):
            rows = ecoli.rows([gene_matcher(ecoli).match(name).gene for name in targets])
            positive[rows[rows >= 0], regulator_task(ecoli, now, regulator).column] = True
    had = positive.any(axis=0)
    earlier = Labels.of("regulator", now.classes[had], positive[:, had])
    return ReleasePair(earlier, now, ("2008 (RegulonDB 6.2)", "2019"))


def ecoli_record(pair: ReleasePair) -> dict[str, Any]:
    """Measure and print how E. coli's earlier candidates fared."""
    ecoli, earlier = load("ecoli"), pair.earlier
    arrays = measure_record(families_of(ecoli, pair.later, None)[0], pair)
    (then,) = families_of(ecoli, earlier, None)
    scores = [one.score for one in fit_without_record(then).class_scores(then.columns)]
    aps = term_aps(
        np.array(scores), pair.outcomes(ecoli, then.keys) > 0, pair.candidates(then.keys)
    )
    top = TrackRecord.stored(arrays).outcomes[arrays["known"] >= FEWEST_TARGETS] > 0
    print(
        f"E. coli, from {earlier.positive.nnz:,} links of {len(then.keys)} regulators: mean AP "
        f"{np.mean(aps):.3f} over {len(aps)}. For the {len(top)} with {FEWEST_TARGETS} or more "
        f"targets, {top.mean():.1%} of the top {TOP} were confirmed."
    )
    return arrays | {"rows": arrays["rows"][:0], "scores of today": ecoli_scores()}


def main(regulondb: Path) -> None:
    for path in shipped.FOLDER.glob("*.npz"):
        path.unlink()
    pair, learned = ecoli_pair(regulondb), stored_weights()
    learned["discovery head"][OF_TARGETS] = _operon_weight(pair, learned["discovery head"][DATA])
    # The file was read at import, and the rest must be derived with the new weights.
    DISCOVERY_WEIGHTS.clear()
    DISCOVERY_WEIGHTS.update(learned["discovery head"])
    heads = (
        f'  "{head}": {{\n' + ",\n".join(f'    "{n}": {json.dumps(w)}' for n, w in own.items())
        for head, own in learned.items()
    )
    STORED_FILE.write_text("{\n" + "\n  },\n".join(heads) + "\n  }\n}\n", encoding="utf-8")
    shipped.write(ECOLI_RECORD, ecoli_record(pair))
    for dataset in DATASETS:
        with tempfile.TemporaryDirectory() as cache:
            os.environ["PUCORE_CACHE"] = cache
            for name, value in derive(dataset).items():
                shipped.write(name, value)
    files = list(shipped.FOLDER.iterdir())
    print(f"{len(files)} files, {sum(path.stat().st_size for path in files) / 1e6:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["PUCORE_CACHE"] = cache
        main(Path(sys.argv[1]))
