import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from pucore.datasets.tables import COLUMNS, MATRICES, decode_table, encode_table

texts = st.sampled_from(["NA", "007", "null", "gene"]) | st.text('a1 \t\n\r"#é\\', min_size=1)
quick = settings(max_examples=40, deadline=None, derandomize=True, database=None)


@quick
@given(st.lists(st.tuples(texts, texts, st.just(""), texts), min_size=1, max_size=4))
def test_any_text_is_stored_as_it_is(rows):
    genes = pd.DataFrame(rows, columns=list(COLUMNS["genes"]))
    assert decode_table("genes", encode_table("genes", genes)).equals(genes)


def test_a_row_of_megabytes_and_a_short_row_are_read():
    proteins = pd.DataFrame({"gene": ["a", "b"], "sequence": ["M" * 3_000_000, "MK"]})
    assert decode_table("proteins", encode_table("proteins", proteins)).equals(proteins)
    short = gzip.compress(b"gene\tname\taliases\tdescription\ng1\tabc\n")
    assert decode_table("genes", short).to_numpy().tolist() == [["g1", "abc", "", ""]]


@pytest.mark.parametrize("table", MATRICES)
@quick
@given(
    st.lists(texts, min_size=3, max_size=3, unique=True),
    arrays(np.float32, (3, 2), elements=st.floats(allow_infinity=False, width=32)),
)
def test_any_numbers_are_stored_exactly(table, ids, values):
    stored = decode_table(table, encode_table(table, pd.DataFrame(values, ids, ["a", "b"])))
    assert stored.index.tolist() == ids
    np.testing.assert_array_equal(stored, values)
