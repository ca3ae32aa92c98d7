"""STRING's link files, with the evidence that would leak GO labels taken out of the score."""

import numpy as np
import pandas as pd

from pucore.errors import InputError
from pucore.formats.layout import letters
from pucore.formats.table import Table
from pucore.wording import examples, left_out

#: STRING's "medium confidence".
DEFAULT_MIN_SCORE = 400
#: The chance that two random proteins interact, which STRING counts into every channel.
PRIOR = 0.041
_CHANNELS = ("neighborhood", "fusion", "cooccur", "coexpression", "experiment")
_LEAKING = ("database", "textmining")


def read_links(
    table: Table, columns: tuple[str, str] | None, min_score: float | None
) -> pd.DataFrame:
    """Links that reach `min_score`, given either as 0.4 or as 400."""
    cut = DEFAULT_MIN_SCORE if min_score is None else min_score
    cut = cut * 1000 if cut <= 1 else cut
    if not 0 <= cut <= 1000:
        raise InputError(f"STRING scores lie between 0 and 1000, so none reaches {cut:g}.")
    a, b = columns or (table.role("first"), table.role("second"))
    if not (a and b):
        raise InputError("The STRING file lacks its second column of proteins.")
    combined = table.roles("score")[:1]
    channels = [c for c in table.columns if any(word in letters(c) for word in _CHANNELS)]
    leaking = [c for c in table.columns if any(word in letters(c) for word in _LEAKING)]
    scale = 1000 if np.nanmax(table.numbers(table.sample, combined), initial=0) > 1 else 1
    if channels:
        source = f"Scores were combined anew from {examples(channels, 10)}"
        source += f", without {examples(leaking)}, which would leak GO labels." if leaking else "."
    else:
        source = (
            "It has only the combined score, which includes text mining and curated databases and "
            "so can leak GO labels. STRING's 'detailed' or 'full' file avoids that."
        )
    table.notes.append(source)

    frames, weak = [], 0
    for block in table.blocks():
        scores = np.nan_to_num(table.numbers(block, channels or combined)) / scale
        score = _combine(scores) if channels else scores[:, 0]
        strong = (np.round(score * 1000) >= cut) & (score > 0)
        weak += int((~strong).sum())
        rows = block[strong]
        ends = {"gene_a": table.cells(rows, a), "gene_b": table.cells(rows, b)}
        frames.append(pd.DataFrame({**ends, "weight": np.minimum(score[strong], 1)}))
    table.notes.append(f"Kept links that score {cut:g} or more of 1000.")
    table.notes += left_out(weak, "row", "below that")
    return pd.concat(frames, ignore_index=True)


def _combine(channels: np.ndarray) -> np.ndarray:
    """As independent evidence, with the prior taken out of each channel and put back once."""
    doubt = np.prod(1 - np.clip((channels - PRIOR) / (1 - PRIOR), 0, 1), axis=1)
    return np.where(doubt < 1, 1 - doubt * (1 - PRIOR), 0)
