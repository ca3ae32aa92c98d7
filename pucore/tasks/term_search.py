"""Matching a few words to terms: in any order, by their stems, and through synonyms."""

import re
from functools import cache

import pandas as pd

from pucore.installation import BUNDLED_FOLDER

SYNONYMS_FILE = BUNDLED_FOLDER / "synonyms.tsv.xz"
#: English endings, and the Greek and Latin ones of glycolysis, mitochondria and nucleus.
_ENDING = re.compile(
    r"(?<=[a-z]{4})(?:[st]ic|s[ie]s|(?:at)?ions?|ing|ies|i?al?|ar|u[sm]|es?|[sy])$"
)
_FILLERS = frozenset(("of", "the", "to", "in", "and", "by", "a"))


class TermSearch:
    """Of a table by term id, with `name` and `genes`."""

    def __init__(self, terms: pd.DataFrame) -> None:
        self._terms = terms
        others = _synonyms()[_synonyms().index.isin(terms.index)]
        own = pd.DataFrame({"phrase": terms["name"], "synonym": ""})
        phrases = pd.concat([own, pd.DataFrame({"phrase": others, "synonym": others})])
        words = _words(phrases["phrase"])
        self._phrases = phrases.assign(
            words=" " + words + " ",
            length=words.str.count(" ") + 1,
            genes=terms["genes"].reindex(phrases.index),
        ).reset_index(names="term")
        self._ids = _words(terms.index.to_series())

    def best(self, query: str, limit: int) -> pd.DataFrame:
        """Rows of the table, with the `synonym` that matched if the name did not, and a `cost`."""
        typed = _words(pd.Series([query], dtype="str"))[0]
        if not typed:
            by_name = self._terms.sort_values("name", key=lambda names: names.str.casefold())
            return by_name.head(limit).assign(synonym="", cost=0.0)
        words = [word for word in typed.split() if word not in _FILLERS] or typed.split()
        found = self._phrases
        for word in words:
            found = found[found["words"].str.contains(f" {_ENDING.sub('', word)}", regex=False)]
        whole = sum(found["words"].str.contains(f" {word} ", regex=False) for word in words)
        spare = (found["length"] - len(typed.split())).clip(lower=0)
        # A word that is only begun costs as much as one to spare. A synonym must fit closely.
        cost = spare + (len(words) - whole) + (found["synonym"] != "") * (0.6 + 4 * (spare > 0))
        cost += 0.1 * (found["words"] != f" {typed} ")
        found = found.assign(cost=cost).sort_values(["cost", "genes"], ascending=[True, False])
        by_words = found.drop_duplicates("term").set_index("term")[["synonym", "cost"]]
        is_id = self._ids.str.contains(typed, regex=False) & bool(re.search(r"\d{4}", typed))
        chosen = self._ids.index[is_id].append(by_words.index).unique()[:limit]
        return self._terms.loc[chosen].join(by_words).fillna({"synonym": "", "cost": 0.0})


def _words(texts: pd.Series) -> pd.Series:
    return texts.str.lower().str.replace(r"[\s!-/:-@\[-`{-~]+", " ", regex=True).str.strip()


@cache
def _synonyms() -> pd.Series:
    table = pd.read_csv(SYNONYMS_FILE, sep="\t", index_col="term", keep_default_na=False)
    return table["synonym"].rename_axis(None)
