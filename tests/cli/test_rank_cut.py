import re

import pandas as pd
import pytest

import pucore
from tests.simulated import GENES

TABLE = pd.DataFrame(
    {"logFC": [2.0, -2.0] * 150, "FDR": [0.001] * 12 + [0.07] * 4 + [0.9] * 284}, index=GENES
)


@pytest.mark.parametrize(
    ("options", "cut", "genes"),
    [
        ((), {}, GENES[:12]),
        (
            ("--max-p", 0.1, "--direction", "down"),
            {"max_p": 0.1, "direction": "down"},
            GENES[1:16:2],
        ),
    ],
)
def test_the_command_and_python_make_one_cut_and_say_it(
    run_cli, toy, tmp_path, options, cut, genes
):
    TABLE.to_csv(tmp_path / "de.csv")
    code, out, said = run_cli("rank", toy.folder, tmp_path / "de.csv", "--top", 5, *options)
    kept = f"Kept {len(genes)} of the table's 300 rows"
    assert (code, kept in said) == (0, True)
    with pytest.warns(UserWarning, match=kept):
        result = pucore.rank_genes(toy, TABLE, cut=pucore.Cut(**cut))
    assert toy.genes.index[result.task.positive].tolist() == genes
    assert [line.split("\t")[0] for line in out.splitlines()[1:]] == result.table(5)[
        "gene"
    ].tolist()


@pytest.mark.parametrize(
    ("columns", "options", "cause"),
    [(["logFC"], (), "nearly all"), (["FDR"], ("--max-p", 1e-9), "Kept 0 .* looser cut")],
)
def test_too_many_or_too_few_genes_are_refused(run_cli, toy, tmp_path, columns, options, cause):
    TABLE[columns].to_csv(tmp_path / "de.csv")
    code, out, said = run_cli("rank", toy.folder, tmp_path / "de.csv", *options)
    assert (code, out) == (2, "")
    assert re.search(cause, said)


def test_most_of_a_genome_is_no_list(toy):
    with pytest.raises(pucore.InputError, match="200 of the 300 genes"):
        pucore.rank_genes(toy, GENES[:200])
