"""How often the Gene page foresaw the first process that an experiment found for a gene.

    python -m benchmarks.one_gene DATASET EARLIER LATER

The genes are those with no process by experiment in the release EARLIER, and one in LATER. Each
way of choosing lists ten processes from EARLIER. A listed term is right if LATER gives it to the
gene by experiment, and the gene had it in no way before, not even electronically.
"""

import sys
from collections.abc import Iterator

import numpy as np
import pandas as pd

from benchmarks.measuring import print_table, timed
from pucore import load
from pucore.analysis.gene import BEST, FURTHER_MATCH, FURTHER_PROBABILITY, is_specific, reaches
from pucore.analysis.telling import most_telling
from pucore.auto.candidates import pairs_of_genes
from pucore.auto.scoring import families_of
from pucore.datasets.ontology import EXPERIMENTAL
from pucore.datasets.releases import by_evidence
from pucore.features.family import Family
from pucore.tasks.method import strength_of
from pucore.tasks.predictable import is_predictable

PROCESS = "biological_process"
#: A right term is informative, and then narrow, with at most so many known genes.
INFORMATIVE, NARROW = 300, 50


def choices(family: Family, terms: pd.DataFrame) -> Iterator[tuple[str, pd.Index]]:
    """Yield each way of choosing with its ten terms, given all of one gene's candidate terms."""

    def telling(chances: pd.Series) -> pd.Index:
        places, _ = most_telling(family, chances.reindex(family.keys).to_numpy(float), BEST)
        return family.keys[places]

    def above_limit(some: pd.DataFrame) -> pd.Index:
        likely = some[reaches(some, FURTHER_PROBABILITY, FURTHER_MATCH)]
        return likely.index[is_specific(family.dataset, family.labels, likely)][:BEST]

    terms = terms.sort_values("score", ascending=False)
    new = terms[~terms["electronic"]]
    sizes = new["genes"][new["genes"] <= INFORMATIVE]
    yield "The Gene page", telling(strength_of(new))
    yield "By probability, above the limit, with electronic terms", above_limit(terms)
    yield "By probability, above the limit", above_limit(new)
    yield f"By probability, terms of up to {INFORMATIVE} genes", sizes.index[:BEST]
    yield f"By frequency, terms of up to {INFORMATIVE} genes", sizes.nlargest(BEST).index
    yield "By frequency, in the page's order", telling(new["genes"])


def trials(name: str, earlier: str, later: str) -> pd.DataFrame:
    """Return a row for each gene and way of choosing, with the size of its narrowest right term."""
    dataset = load(name)
    labels = dataset.term_labels(earlier)
    before, after = (
        by_evidence(dataset, dataset.term_labels(release), EXPERIMENTAL)
        for release in (earlier, later)
    )
    rows = np.flatnonzero(after.annotated(PROCESS) & ~before.annotated(PROCESS))
    if not len(rows):
        sys.exit(f"No gene got its first experimental process from {earlier} to {later}.")
    family = next(one for one in families_of(dataset, labels, None) if one.aspect == PROCESS)
    classes = family.labels.classes.assign(genes=family.labels.sizes, known=False)
    allowed, found = is_predictable(dataset, classes.index), []
    electronic, proven = (matrix.tocsr() for matrix in (family.labels.electronic, after.positive))
    for row, pairs in pairs_of_genes(family, tuple(rows.tolist())).groupby("row"):
        pairs = pairs[allowed[pairs["column"]]]
        terms = classes.iloc[pairs["column"]].assign(
            electronic=electronic[[row]].toarray()[0, pairs["column"]],
            **{column: pairs[column].to_numpy() for column in ("probability", "match", "score")},
        )
        gained = terms.reindex(after.classes.index[proven[[row]].indices]).dropna(subset="genes")
        right = gained["genes"][~gained["electronic"].astype(bool)]
        for way, keys in choices(family, terms):
            sizes = terms["genes"][keys]
            found.append((row, way, right.reindex(keys).min(), len(keys), sizes.median()))
        found.append((row, "All candidates", right.min(), len(terms), terms["genes"].median()))
    return pd.DataFrame(found, columns=["row", "way", "narrowest", "listed", "size"])


def main(name: str, earlier: str, later: str) -> None:
    seconds, found = timed(lambda: trials(name, earlier, later))
    found = found.assign(
        informative=found["narrowest"] <= INFORMATIVE, narrow=found["narrowest"] <= NARROW
    )
    by_way = found.groupby("way", sort=False)
    table = pd.DataFrame(
        {
            f"A right term of up to {INFORMATIVE} genes": by_way["informative"].mean(),
            "Standard error": by_way["informative"].sem(),
            f"Of up to {NARROW}": by_way["narrow"].mean(),
            "Terms listed": by_way["listed"].mean(),
            "Their median size": by_way["size"].median(),
        }
    )
    genes = found["row"].nunique()
    title = f"{name}, {earlier} to {later}: share of {genes} genes, in {seconds:.0f} s"
    print_table(title, table.reset_index(names="Ten processes"), 2)


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
