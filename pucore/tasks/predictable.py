"""The terms that say nothing about a gene, and so are never listed as predictions for one."""

import numpy as np
import pandas as pd

from pucore.cache.decorator import cached
from pucore.datasets.catalogue import bundled_with
from pucore.datasets.dataset import Dataset
from pucore.datasets.tables import flagged

#: Protein binding and Phenotypic abnormality, which are true of nearly any gene that is studied.
_EMPTY_TERMS = ("GO:0005515", "HP:0000118")
#: HPO's branches that describe a disease or a patient: Mode of inheritance, Clinical modifier
#: (with onset and course), Frequency and Past medical history.
_NO_PHENOTYPES = ("HP:0000005", "HP:0012823", "HP:0040279", "HP:0032443")


def is_predictable(dataset: Dataset, terms: pd.Index) -> np.ndarray:
    """Return the mask of the terms that may be predicted for a gene."""
    return ~terms.isin(_unpredictable(dataset.only("ontology")).tolist())


@cached(keep=8, on_disk=True)
def _unpredictable(dataset: Dataset) -> np.ndarray:
    ontology, table = dataset.ontology, dataset.table("ontology")
    has_go = table["term"].str.startswith("GO:").any()
    # Datasets of formats 1 to 3, and GO's slims, lack the mark.
    if has_go and not flagged(table, "do_not_annotate").any():
        table = bundled_with("ontology")[0].table("ontology")
    forbidden = table["term"][flagged(table, "do_not_annotate")]
    terms = ontology.table.index
    of_hpo = terms[terms.str.startswith("HP:")]
    under = ontology.lineages(of_hpo) @ terms.isin(_NO_PHENOTYPES)
    return np.array([*forbidden, *_EMPTY_TERMS, *of_hpo[under]], str)
