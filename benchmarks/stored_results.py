"""Make the findings that the Evaluate page opens on.

    python -m benchmarks.stored_results [NAME]...

Run it after a change to a method or to a bundled dataset.
"""

import os
import shlex
import sys

# As in the tests, which repeat a sample of these fits.
os.environ.setdefault("OPENBLAS_CORETYPE", "Haswell")

from pucore.cli.main import pucore
from pucore.cli.progress_bars import progress_bars
from pucore.evaluation.experiments.table import stored_path

#: What follows `pucore evaluate NAME`.
ARGUMENTS = {
    "function": "yeast --method auto --method label-propagation --method spe-rne --method psol "
    "--method twoclass --sample 30",
    "targets": "ecoli --method auto --method sirene --method motif --method clr",
    "sweep": "yeast --vary enlarge=0,2,4 --vary m=1,3,6 --sample 8",
    "chen": "yeast",
    "chen-later": "yeast --release 2017 --later 2022",
    "cerulo": "ecoli",
    "known-positives": "ecoli --share 10 --share 30 --share 50 --share 70 --share 100",
    "leak-enlarging": "yeast",
    "leak-operons": "ecoli",
}


def main(names: list[str]) -> None:
    for name in names or ARGUMENTS:
        path = stored_path(name)
        path.parent.mkdir(exist_ok=True)
        arguments = ["evaluate", name, *shlex.split(ARGUMENTS[name]), "--save", str(path)]
        with progress_bars():
            pucore(arguments, standalone_mode=False)


if __name__ == "__main__":
    main(sys.argv[1:])
