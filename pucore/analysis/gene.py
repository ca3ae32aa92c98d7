"""One gene's terms and regulators, known and predicted."""

import numpy as np
import pandas as pd
from scipy import special

from pucore.analysis.assignments import aspect_named, horizon_of, most_specific
from pucore.analysis.telling import most_telling
from pucore.auto.candidates import pairs_of_genes
from pucore.auto.scoring import families_of
from pucore.datasets.catalogue import DatasetLike, load
from pucore.datasets.dataset import Dataset
from pucore.datasets.gene_ids import gene_matcher
from pucore.datasets.labels import Labels
from pucore.datasets.ontology import NO_DATA
from pucore.errors import InputError
from pucore.features.family import Family
from pucore.methods.table import settings_for
from pucore.regulation.links import known_signs
from pucore.regulation.predict import likely_signs
from pucore.tasks.method import SHARES, Settings, strength_of
from pucore.tasks.predictable import is_predictable
from pucore.tasks.task import Task
from pucore.tasks.terms import usable_terms

#: So many terms of each aspect are listed, however unlikely they are.
BEST = 10
#: What any further term must reach unless a limit is given.
FURTHER_PROBABILITY, FURTHER_MATCH = 0.03, 0.1
#: To predict a broader term, such as "Phenotypic abnormality", says next to nothing.
MOST_GENES = 2000
_BANDS = (0.3, 0.6)
_EFFECTS = {1: "activates", -1: "represses", 0: "unknown"}
_MOST_REGULATORS = 30


def predict_terms(
    dataset: DatasetLike,
    gene: str,
    *,
    release: str | None = None,
    seed: int = 0,
    aspect: str | None = None,
    min_probability: float = FURTHER_PROBABILITY,
    min_match: float = FURTHER_MATCH,
    most_specific: bool = True,
    with_electronic: bool = False,
) -> pd.DataFrame:
    """List the terms that `auto` predicts for one gene, and then those that it is known to have.

    The ten terms of each aspect that would tell most come first, however unlikely they are. A term
    tells more the likelier it is, the fewer genes have it, and the less it repeats those above it.

    Parameters
    ----------
    dataset : str, Path or Dataset
        This is the dataset, its name or its folder.
    gene : str
        This is the gene's id, name or alias.
    release : str, optional
        This names the release of the annotations. By default it is the dataset's first.
    seed : int, default 0
        The seed fixes every random choice.
    aspect : str, optional
        Only terms of this aspect are listed, such as "biological_process" or just "process".
    min_probability : float, default 0.03
        Beyond the best ten of its aspect, a term is listed if it has this probability.
    min_match : float, default 0.1
        This limit stands in for terms that have no probability.
    most_specific : bool, default True
        Beyond the best ten, a term is left out if a narrower one is known too or about as likely,
        and so is a predicted one with over 2,000 genes.
    with_electronic : bool, default False
        Terms that the gene already has by an electronic annotation (IEA) are predicted too.

    Returns
    -------
    pandas.DataFrame
        There is a row for each `term`. Of the table's `attrs`, "electronic_left_out" counts the
        terms that `with_electronic` would bring back, and "horizon" is the time within which a
        probability expects a term to be confirmed.

    Examples
    --------
    >>> table = pucore.predict_terms("yeast", "YJR098C", aspect="process")
    >>> len(table.query("known == 0")) >= 10
    True
    """
    for name, least in (("probability", min_probability), ("match", min_match)):
        if not 0 <= least <= 1:
            raise InputError(f"The lowest {name} must be from 0 to 1, not {least}.")
    dataset = load(dataset)
    labels, row = dataset.term_labels(release), dataset.rows([gene_matcher(dataset).gene(gene)])[0]
    terms = gene_terms(
        dataset,
        labels,
        int(row),
        min_probability,
        settings_for("auto", seed=seed),
        min_match,
        aspect=aspect_named(labels, aspect) if aspect else None,
        specific_only=most_specific,
        with_electronic=with_electronic,
    )
    return as_table(dataset, row, terms)


def gene_terms(
    dataset: Dataset,
    labels: Labels,
    row: int,
    least: float,
    settings: Settings | None = None,
    least_match: float | None = None,
    *,
    aspect: str | None = None,
    specific_only: bool = False,
    with_electronic: bool = False,
) -> pd.DataFrame:
    """Return a gene's predicted terms, with the most telling first, and then its known ones.

    Each aspect has its `BEST` terms, and any other with a probability of `least`. A term without a
    probability needs a match of `least_match`, which by default is `least`.

    A term is `specific` if it is among the best, or if no narrower one is likewise known or about
    as likely and it is no prediction with over `MOST_GENES`. It is `learnable` with enough genes
    to be predicted. The `attrs` are those of `predict_terms`.
    """
    usable = usable_terms(labels).index
    families = families_of(dataset, labels, settings) if len(usable) else []
    families = [family for family in families if aspect in (None, family.aspect)]
    table = _classes(labels, row, families)
    table = table.assign(
        electronic=labels.electronic[[row]].toarray()[0] & ~table["known"],
        learnable=usable.get_indexer(labels.classes.index) >= 0,
    )
    table = table if aspect is None else table[table["aspect"] == aspect]
    likely = reaches(table, least, least if least_match is None else least_match)
    offered = table["score"].notna() & is_predictable(dataset, table.index)

    def listed(among: pd.Series) -> pd.DataFrame:
        terms = _before_known(_in_telling_order(table[among], likely, families), table)
        specific = terms["best"].fillna(False) | is_specific(dataset, labels, terms)
        terms = terms.drop(columns="best").assign(specific=specific.astype(bool))
        return terms[terms["specific"] >= specific_only]

    terms, left_out = listed(offered), 0
    if not with_electronic and (offered & table["electronic"]).any():
        left_out = int(terms["electronic"].sum())
        terms = listed(offered & ~table["electronic"])
    terms.attrs = {"electronic_left_out": left_out, "horizon": horizon_of(families)}
    return terms


def as_table(dataset: Dataset, row: int, terms: pd.DataFrame) -> pd.DataFrame:
    """Return a table from `gene_terms` as it is saved, with columns like those of assignments."""
    table = terms.rename(columns={"name": "term_name", "genes": "term_size"})
    table = table.reset_index(names="term").astype({"known": int, "electronic": int})
    table = table.assign(gene=dataset.genes.index[row], name=dataset.genes["name"].iloc[row])
    about = ["gene", "name", "term", "term_name", "aspect", "known"]
    return table[[*about, *SHARES, "score", "electronic", "term_size"]]


def gene_regulators(
    dataset: Dataset, labels: Labels, row: int, least: float, settings: Settings | None = None
) -> pd.DataFrame:
    """Return a gene's likely and known regulators, with each one's `effect` and `shares_operon`."""
    families = families_of(dataset, labels, settings) if labels.positive.nnz else []
    table = _classes(labels, row, families)
    likely = table[reaches(table, least, least)]
    likely = likely.sort_values(["probability", "match", "score"], ascending=False)
    table = _before_known(likely[:_MOST_REGULATORS], table)
    stated = known_signs(dataset, labels)[[row]].toarray()[0]
    effects, mates = [], []
    for regulator, known in table["known"].items():
        task = Task(dataset, labels, regulator)
        sign = stated[labels.classes.index.get_loc(regulator)] if known else likely_signs(task)[row]
        effects.append(_EFFECTS[sign])
        mates.append(task.operon_mates[row])
    table.attrs = {"horizon": horizon_of(families)}
    return table.assign(effect=effects, shares_operon=mates)


def evidence_codes(task: Task, row: int) -> list[str]:
    """The GO evidence codes by which the gene is known to have the task's term."""
    dataset, origin = task.dataset, task.labels.origin
    rows = dataset.table("annotations")
    rows = rows[rows["gene"] == dataset.genes.index[row]]
    rows = rows[
        rows["release"].isin(dataset.manifest.releases_with(origin["release"])) & ~rows["negated"]
    ]
    codes = {
        code
        for term, code in zip(rows["term"], rows["evidence"], strict=True)
        if (current := dataset.ontology.current_id(term))
        and task.key in dataset.ontology.ancestors(current)
    }
    return sorted(codes - {"", NO_DATA, *origin["excluded_evidence"]})


def _classes(labels: Labels, row: int, families: list[Family]) -> pd.DataFrame:
    """Return every class, with the gene's scores for those of which it is a candidate."""
    numbers, known = [*SHARES, "score"], labels.positive[[row]].toarray()[0]
    scores = np.full((len(known), len(numbers)), np.nan, np.float32)
    for family in families:
        pairs = pairs_of_genes(family, (row,))
        keys = family.labels.classes.index[pairs["column"]]
        scores[labels.classes.index.get_indexer(keys)] = pairs[numbers]
    by_name = dict(zip(numbers, scores.T, strict=True))
    return labels.classes.assign(genes=labels.sizes, known=known, **by_name)


def reaches(table: pd.DataFrame, probability: float, match: float) -> pd.Series:
    """Return the mask of the classes that reach their limit, or without a match the cut."""
    least = np.where(table["probability"].notna(), probability, match)
    return (strength_of(table) >= least) | (table["match"].isna() & table["score"].notna())


def _in_telling_order(
    terms: pd.DataFrame, likely: pd.Series, families: list[Family]
) -> pd.DataFrame:
    """Return each aspect's `best` terms and the other `likely` ones.

    GO's aspects are mixed. Phenotypes and gene sets follow, since they tell less of what a gene
    does. A match is far higher than a probability, and so is never ranked against one.
    """
    chances = strength_of(terms).fillna(special.expit(terms["score"]))
    keys = pd.DataFrame({"further": True, "worth": np.nan}, terms.index)
    for family in families:
        own = chances.reindex(family.keys).to_numpy(float)
        best, worth = most_telling(family, own, BEST)
        keys.loc[family.keys[best], "further"] = False
        keys.loc[family.keys[~np.isnan(own)], "worth"] = -worth[~np.isnan(own)]
    keys = keys.assign(
        outside_go=~terms.index.str.startswith("GO:"), by_match=terms["probability"].isna()
    )
    keys = keys[~keys["further"] | likely[terms.index]]
    keys = keys.sort_values(["outside_go", "further", "by_match", "worth"])
    return terms.loc[keys.index].assign(best=~keys["further"])


def _before_known(predicted: pd.DataFrame, table: pd.DataFrame) -> pd.DataFrame:
    """Return the predictions, and then the table's known classes with the smallest first."""
    return pd.concat([predicted, table[table["known"]].sort_values("genes", kind="stable")])


def is_specific(dataset: Dataset, labels: Labels, terms: pd.DataFrame) -> pd.Series:
    """Return the mask of the terms that are not vague, and that no narrower one stands in for."""
    columns = labels.classes.index.get_indexer(terms.index)
    # A long shot must not hide its likely parent, so terms compete only within a band.
    bands = np.where(terms["known"], 0, 1 + np.digitize(terms["match"], _BANDS))
    vague = ~terms["known"] & (terms["genes"] > MOST_GENES)
    return most_specific(dataset, labels.classes.index, columns, bands) & ~vague
