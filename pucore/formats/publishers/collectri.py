"""CollecTRI's signs. Where no paper gives one, it assumes one, nearly always activation."""

import pandas as pd

from pucore.formats.table import Table
from pucore.wording import Change, count

#: The one resource of CollecTRI's whose curators give practically every link its sign.
_SIGNED_RESOURCE = "SIGNOR"
#: These give none, so any sign of a link that only they list was assumed.
_ONLY_UNSIGNED_RESOURCES = r"(?:(?:ExTRI|HTRIdb|HTRI|IntAct)(?:_[A-Za-z]+)?|CollecTRI|\W)+"


def without_assumed_signs(table: Table, links: pd.DataFrame) -> pd.DataFrame:
    """Set to 0 each sign of CollecTRI's that cannot be told from its assumption.

    Where that leaves repression alone to be told, the link is marked `one_sided`.
    """

    def cells(heading: str) -> pd.Series:
        if not (column := table.find(heading)):
            return pd.Series("", links.index, "str")
        return table.peek_all([column])[column].loc[links.index]

    if decided_by := table.find("signdecision"):
        table.account_for([decided_by])
        assumed = cells("signdecision").str.upper() != "PMID"
    else:
        resources = cells("sources|resources")
        theirs = (resources + cells("references")).str.contains("CollecTRI")
        theirs |= not theirs.any() and "collectri" in table.file.name.lower()
        if not theirs.any():
            return links
        links = links.assign(one_sided=theirs & ~resources.str.contains(_SIGNED_RESOURCE))
        unsigned = resources.str.fullmatch(_ONLY_UNSIGNED_RESOURCES)
        assumed = links["one_sided"] & ((links["sign"] > 0) | unsigned)
    if changed := int((assumed & (links["sign"] != 0)).sum()):
        table.notes.append(
            Change(
                f"The effect of {count(changed, 'link')} is taken as unknown, since CollecTRI "
                "assumes one, usually activation, where no paper gives it."
            )
        )
    return links.assign(sign=links["sign"].mask(assumed, 0))
