"""Saying so where a reader's option has no bearing on a file."""

from typing import Self

from pucore.wording import Note

#: Each option in words, and as the command line spells it.
_IN_WORDS = {
    "decimal": "The decimal mark (--decimal)",
    "depth": "Scaling for depth (--depth)",
    "genes_in": "The side that holds the genes (--genes-in)",
    "genetic": "Keeping genetic interactions (--genetic)",
    "id_column": "The column of ids",
    "log": "Log-scaling (--log)",
    "min_score": "The lowest score (--min-score)",
    "sheet": "The choice of a sheet (--sheet)",
    "skip_columns": "Leaving out columns",
    "sum_by": "Summing cells (--sum-by)",
    "targets_in": "The side that holds the targets (--targets-in)",
}


class Unused(Note):
    """A note that an `option` did nothing to a file. A build refuses one that no file can use."""

    option: str

    @classmethod
    def of(cls, why: str, **options: object) -> list[Self]:
        """Return a note for each of the `options` that was given."""
        notes = []
        for option, value in options.items():
            if value not in (None, (), []):
                notes.append(cls(f"{_IN_WORDS[option]} has no effect, since {why}."))
                notes[-1].option = option
        return notes
