"""Numbers that describe a gene or a sample, and so are no measurements.

They are told by their names or, where a tool has its own, by how unlike the rest they are.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.cells import parse_numbers
from pucore.formats.files import Known
from pucore.formats.identifiers import counts_rows, known_share
from pucore.formats.levels import LARGEST_LOG
from pucore.formats.statistics import words_of
from pucore.formats.table import Table
from pucore.wording import examples

#: The whole of a column's name, as `words_of` gives it. Short words such as RT, AA and pos are
#: missing on purpose, since they also name samples.
_OF_GENES = re.compile(
    "|".join(
        (
            r".*\b(?:ids?|i ds|accession|version)",
            r"(?:gene|tx|transcript|cds|protein|seq(?:uence)?|exon(?:ic)?) len(?:gth)?",
            r"eff len|length .+|a as|(?:calc )?p i|m z|charge|retention time",
            r"(?:pg |protein )?(?:(?:mol(?:ecular)? )?(?:weight|mass)|mw)(?: k ?da| da)?",
            r"(?:gene |ncbi )?(?:entrez|hgnc|mgi|omim|taxon(?:omy)?|organism|species|locus)",
            r"(?:percent(?:age)? )?(?:gene )?gc (?:content|percent)|(?:pct|percent) gc",
            r"(?:percent )?coverage(?: percent)?|(?:protein |top peptide )?probability",
            r"(?:sum pep |c ?)?score|rank|row(?: number)?|number|cluster|module",
            r"position|coordinate|(?:exon|transcript|peptide) count|protein groups",
            r"(?:number|nr|no|num) of .+|n(?:um)? (?:sequences|exons|transcripts|probes|proteins)",
        )
    )
)
#: Anywhere in a name, since a table may have one such column for each sample.
_OF_IDENTIFICATION = re.compile(
    r"\b(?:peptides|psms|ps ms|(?:unique|razor) (?:spectral count|intensity)|ms ms count"
    r"|sequence coverage|nr of|proteotypic|abundances? (?:count|ratio)|ratio [hml] [hml] "
    r"(?:count|iso count|variability)|nbeads|narrays|bead stderr|score (?:sequest|mascot))\b"
)
_SUMMARY = re.compile(
    r"(?:row ?)?(?:mean|average|avg|median|sum|max(?:imum)?|min(?:imum)?|variance|cv)s?"
    r"(?: (?:counts?|expr(?:ession)?|tpm|[fr]pkm|cpm|intensity|abundance))?"
)
_TOTAL = re.compile(r"(?:grand |combined )?total\b.*")
_OF_SAMPLES = re.compile(
    r"(?:(?:sample|patient|donor|subject|pert|cell|tumou?r|os|survival) )?(?:age|sex|gender|batch"
    r"|dose|time(?: ?point)?|days?|hours?|replicate|group|condition|treatment|label|class|stage"
    r"|grade|status|purity|bmi|lane|plate|cluster|temperature|id)(?: (?:h|min|days|years|id))?"
    r"|lib(?:rary)? size|(?:size|norm) factors?|total (?:reads|counts)|rin (?:score|value)"
)
#: With fewer rows, a column may stand out by chance.
_FEWEST_ROWS, _FEWEST_TO_CORRELATE = 10, 100
#: Columns of metadata stand at a table's edges.
_EDGE = 40
#: Samples follow the typical level of each gene at least this well, and metadata at most this.
_ALIKE, _UNRELATED = 0.8, 0.35


def gene_descriptors(table: Table, columns: Sequence[str]) -> list[str]:
    """Return the columns such as ids, lengths, masses, counts of peptides and sums of samples."""
    words = {column: words_of(column) for column in columns} if table.has_header else {}
    found = {c for c, w in words.items() if _OF_GENES.fullmatch(w) or _OF_IDENTIFICATION.search(w)}
    # A screen's score is all that it measured.
    if all(words[column].endswith("score") for column in found) and len(columns) < len(found) + 3:
        found = set()
    summaries = {column for column, name in words.items() if _SUMMARY.fullmatch(name)}
    # A knock-out may be named after the gene MAX.
    summaries.discard("MAX")
    if len(set(columns) - found - summaries) > 1:
        found |= summaries
    rest = [column for column in columns if column not in found]
    edges = list(dict.fromkeys([*rest[:_EDGE], *rest[-_EDGE:]]))
    if len(edges) > 2 and len(table.sample) >= _FEWEST_ROWS:
        found.update(_unlike_samples(table, edges))
    return [column for column in columns if column in found]


def _unlike_samples(table: Table, columns: list[str]) -> list[str]:
    cells = table.sample.flat([table.position(column) for column in columns])
    shape = (len(table.sample), len(columns))
    values = pd.DataFrame(parse_numbers(cells, table.decimal)[0].reshape(shape), columns=columns)
    lists = cells.str.fullmatch(r"\d+(?:;\d+)+").to_numpy().reshape(shape).mean(axis=0)
    whole = ((values % 1 == 0) | values.isna()).all()
    logs = ~whole & (values.abs().quantile(0.99) < LARGEST_LOG)
    # A reference sample is all 0 or all 1.
    constant = (values.nunique() == 1) & (values.max() > 1)
    counters = pd.Series([whole[c] and counts_rows(table.peek(c)) for c in columns], columns)
    # Samples are mostly numbered, so one that is has the benefit of the doubt.
    unnumbered = pd.Series([not re.search(r"\d", column) for column in columns], columns)
    odd = whole & (values.median() > 2 * LARGEST_LOG) & (logs.sum() > whole.sum())
    odd |= lists > np.where(unnumbered, 0, 0.05)
    flags = whole & (values.min() == 0) & (values.max() == 1)
    odd |= unnumbered & flags & (not whole.all())
    odd |= (unnumbered | (not table.has_header)) & (constant | counters) & ~_all_in_order(values)
    for column in columns:
        if _TOTAL.fullmatch(words_of(column)):
            odd[column] |= not (values[column] < 0.999 * values.max(axis="columns")).any()
    if len(values) >= _FEWEST_TO_CORRELATE and 0 < unnumbered.sum() < (~unnumbered).sum():
        ranks = values.loc[:, values.nunique() > 1].rank(pct=True)
        likeness = ranks.corrwith(ranks.median(axis="columns")).reindex(columns)
        odd |= unnumbered & (likeness < _UNRELATED) & (likeness[~unnumbered].median() > _ALIKE)
    return odd.index[odd].tolist()


def _all_in_order(values: pd.DataFrame) -> bool:
    """Say whether most columns only rise or fall, so that one that does is nothing special."""
    steps = values.diff().iloc[1:]
    return bool(((steps >= 0).all() | (steps <= 0).all()).mean() > 0.5)


def varied_columns(table: Table) -> list[str]:
    """Return the columns without those, such as a species, that open with one value throughout."""
    few = table.columns[:_EDGE] if len(table.sample) > 2 else []
    constant = {column for column in few if table.peek(column).nunique() == 1}
    return [column for column in table.columns if column not in constant] or table.columns


def check_not_numbered(ids: Sequence[str], known: Known | None) -> None:
    """Refuse distinct ids that only count rows or nodes, and match some Entrez ids by chance."""
    if known is None or len(ids) < _FEWEST_ROWS or not counts_rows(pd.Series(ids, dtype="str")):
        return
    # A gene table of the user's own may number its genes.
    if 0 < known_share(ids, known) < 0.95 and not any(text in known(text) for text in ids[:500]):
        raise InputError(
            f"The ids ({examples(ids[:3])} and so on) are only a numbering, and no genes. Put the "
            "genes' names or ids in their place."
        )


def sample_descriptors(frame: pd.DataFrame, known: Known | None) -> list[str]:
    """Return the names of the rows, among those of genes, that hold an age, a batch or a dose."""
    names = frame.index
    edges = dict.fromkeys([*names[:_EDGE], *names[-_EDGE:]])
    found = [name for name in edges if _OF_SAMPLES.fullmatch(words_of(name)) or name == "RIN"]
    # AGE and SEX are also old names of human genes, so only a gene's own id is believed.
    found = [name for name in found if not (known and name in known(name))]
    # Unknown words with a few whole numbers, above or below ids with measurements.
    wordy = np.asarray(names.str.fullmatch(r"[A-Za-z][a-z]{3,}(?:[ _.][A-Za-z()]+)*|\w+_[a-z]{3,}"))
    wordy = wordy | names.isin(found)
    middle = frame.to_numpy()[~wordy][:1000]
    if frame.shape[1] > 2 and 0 < wordy.sum() < len(names) / 5 and np.mean(middle % 1 > 0) > 0.5:
        first, last = np.flatnonzero(~wordy)[[0, -1]]
        for name, row in pd.concat([frame[:first], frame[last + 1 :]]).iterrows():
            is_coded = (row.dropna() % 1 == 0).all() and row.any()
            if is_coded and not (known and known(str(name))):
                found.append(name)
    return list(dict.fromkeys(found))
