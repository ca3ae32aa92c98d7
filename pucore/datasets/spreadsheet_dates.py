"""Gene symbols that a spreadsheet has turned into dates, such as OCT1 into 1-Oct."""

import re

#: For each month, the stems of the symbols that are read as it and their later replacements, the
#: likeliest first.
_STEMS = (
    ("JAN",),
    ("FEB",),
    ("MARCH", "MARCHF", "MARC", "MTARC", "MAR"),
    ("APR",),
    ("MAY",),
    ("JUN",),
    ("JUL",),
    ("AUG",),
    ("SEPT", "SEPTIN", "SEP"),
    ("OCT",),
    ("NOV",),
    ("DEC",),
)
_MONTHS = {stems[0][:3]: number for number, stems in enumerate(_STEMS, start=1)}
_MONTHS |= {"MRZ": 3, "MÄR": 3, "MAI": 5, "OKT": 10, "DEZ": 12}

_DAY, _MONTH = r"(?P<day>\d\d?)", r"(?P<month>\d\d?)"
_NAME = r"(?P<month>[^\W\d]{3})(?i:[^\W\d]?|ruary|ch|il|tember|ober|ember)\.?"
_TIME = r"(?:[ T]0?0:00(?::00)?)?"
# 3/10/2024 fits two of these, and both readings are offered.
_FORMS = [
    re.compile(form + _TIME)
    for form in (
        rf"{_DAY}[-./ ] ?{_NAME}(?:[-/ ]\d{{2,4}})?",
        rf"{_NAME}[-/ ]{_DAY}(?:,? \d{{4}})?",
        rf"\d{{4}}[-/]{_MONTH}[-/]{_DAY}",
        rf"{_DAY}[./]{_MONTH}[./](?:\d\d){{1,2}}",
        rf"{_MONTH}/{_DAY}/(?:\d\d){{1,2}}",
    )
]


def symbols_behind_date(text: str) -> list[str]:
    """The symbols that a spreadsheet would show as `text`. None if it is no date."""
    symbols: list[str] = []
    for form in _FORMS:
        if date := form.fullmatch(text):
            written = date["month"].upper()
            month = int(written) if written.isdecimal() else _MONTHS.get(written, 0)
            if 1 <= month <= len(_STEMS):
                symbols += [f"{stem}{int(date['day'])}" for stem in _STEMS[month - 1]]
    return symbols
