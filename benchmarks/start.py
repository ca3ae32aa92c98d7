"""From typing `pucore` to candidates on the screen, in Chromium, and to a command's answer.

    python -m benchmarks.start [PUCORE]

PUCORE is the command of an installed copy. By default it is the one beside this Python.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path
from statistics import median

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.measuring import command_of, print_table, timed, watching_memory
from tests.browser.driving import PATIENCE_MS, find_chromium, running_server

COMMANDS = ("pucore --help", "pucore function yeast --term autophagy", "python -c 'import pandas'")
STARTS = {
    "Yeast, `auto`": "gene_function",
    "Yeast, `spe-rne`": "gene_function?method=spe-rne",
    "Human, a process": "gene_function?dataset=human&term=GO:0060271",
    "Human, a phenotype": "gene_function?dataset=human&term=HP:0001644",
    "Human, a list": "gene_list?dataset=human",
    "Human, MYC": "regulation?dataset=human",
    "Human, the Gene page": "gene?dataset=human",
    "Human, the Networks page": "networks?dataset=human",
}
#: This is added to the link once the first answer is there, and timed from then.
OTHER_SOURCES = (
    "&sources=sequence|expression|interactions:BioGRID|embeddings|annotations|literature"
)
ALL_TERMS = "pucore function yeast"


def start(browser: Browser, cache: str, link: str, change: str = "") -> dict[str, float]:
    page = browser.new_page()
    page.set_default_timeout(5 * PATIENCE_MS)
    began = time.perf_counter()
    Path(cache).mkdir(exist_ok=True)
    started = running_server(command=[command_of(sys.argv)], cwd=cache, PUCORE_CACHE=cache)
    with started as (address, server), watching_memory(server.pid) as gb:
        for more in dict.fromkeys(("", change)):
            began = time.perf_counter() if more else began
            page.goto(f"{address}/{link}{more}")
            page.get_by_role("heading").first.wait_for()
            painted = time.perf_counter()
            if link:
                # Tables and networks are both drawn on a canvas.
                page.locator("canvas").filter(visible=True).first.wait_for()
            answered = time.perf_counter()
    page.close()
    return {"First paint (s)": painted - began, "Answer (s)": answered - began, "Peak GB": max(gb)}


def command_seconds(command: str, cache: str, later_runs: int = 5) -> float:
    """Return the median time of the runs after a first one, or without any, that one's."""
    program, *arguments = shlex.split(command)
    words, env = [command_of(sys.argv).with_name(program), *arguments], {"PUCORE_CACHE": cache}
    run = partial(subprocess.run, words, check=True, capture_output=True, env=os.environ | env)
    first = timed(run)[0]
    return median([timed(run)[0] for _ in range(later_runs)] or [first])


def main() -> None:
    rows = []
    with sync_playwright() as driver, tempfile.TemporaryDirectory() as folder:
        browser = driver.chromium.launch(executable_path=find_chromium())
        for at, (name, link) in enumerate(STARTS.items()):
            for when in ("first ever", "later"):
                rows.append({"Start": f"{name}, {when}", **start(browser, f"{folder}/{at}", link)})
        changed = start(browser, f"{folder}/change", STARTS["Human, a process"], OTHER_SOURCES)
        rows.append({"Start": "Human, a change of sources", **changed})
        rows.append({"Start": "Home page alone (baseline)", **start(browser, folder, "")})
        commands = [(f"`{line}`", command_seconds(line, f"{folder}/0")) for line in COMMANDS]
        every = command_seconds(ALL_TERMS, f"{folder}/empty", later_runs=0)
        commands.append((f"`{ALL_TERMS}`, first ever", every))
    print_table("Start to candidates", pd.DataFrame(rows), 1)
    print_table("Commands", pd.DataFrame(commands, columns=["Command", "Seconds"]), 2)


if __name__ == "__main__":
    main()
