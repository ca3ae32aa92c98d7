"""Made-up inputs of a small bacterium."""

import numpy as np
import pandas as pd

LOCI = [f"ABC_{5 * (at + 1):05d}" for at in range(60)]


def levels(ids=LOCI, samples=6, seed=0):
    values = np.random.default_rng(seed).normal(size=(len(ids), samples)).round(2)
    columns = [f"s{at}" for at in range(samples)]
    return pd.DataFrame(values, ids, columns).to_csv(sep="\t", index_label="gene")


def counts(depths=(1, 8, 2, 4, 0.5, 3), seed=0):
    """The first ten genes rise over the samples while the next ten fall."""
    random = np.random.default_rng(seed)
    trend = np.outer([1] * 10 + [-1] * 10 + [0] * 40, np.linspace(-0.6, 0.6, len(depths)))
    means = np.random.default_rng(99).uniform(200, 2000, (60, 1)) * 2**trend * depths
    return pd.DataFrame(random.poisson(means), LOCI, [f"s{at}" for at in range(len(depths))])


def as_text(frame):
    return frame.to_csv(sep="\t", index_label="gene")


def told(draft):
    return " ".join(note for report in draft.reports for note in report.notes)
