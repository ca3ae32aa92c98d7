import pytest

from pucore.errors import InputError
from pucore.formats.publishers.gene_ontology import read_ontology
from tests.formats.samples import rows, said

OBO = """format-version: 1.2
data-version: releases/2024-01-17
default-namespace: biological_process

[Term]
id: GO:1
name: root

[Term]
id: GO:2
name: kinase activity
namespace: molecular_function
alt_id: GO:20
is_a: GO:1 ! root
relationship: has_part GO:3 ! part

[Term]
id: GO:3
name: part
relationship: part_of GO:20 {source="x"} ! kinase activity
relationship: regulates GO:1 ! root

[Term]
id: GO:4
name: obsolete twice over
is_obsolete: true
replaced_by: GO:5

[Term]
id: GO:5
name: obsolete once
is_obsolete: true
replaced_by: GO:3

[Term]
id: GO:6
name: obsolete and split
is_obsolete: true
replaced_by: GO:2
replaced_by: GO:3

[Term]
id: GO:7
name: obsolete in a circle
is_obsolete: true
replaced_by: GO:7

[Typedef]
id: part_of
name: part of
"""


@pytest.mark.parametrize(
    "text",
    [OBO, OBO.replace("\n", " \r\n"), OBO.replace("\n\n", "\n")],
    ids=["clean", "Windows", "no blank lines"],
)
def test_only_is_a_and_part_of_lead_upwards_and_old_ids_are_followed(file, text):
    reading = read_ontology(file(text))
    assert rows(reading) == [
        ("GO:1", "root", "biological_process", "", "", False),
        ("GO:2", "kinase activity", "molecular_function", "GO:1", "GO:20", False),
        ("GO:3", "part", "biological_process", "GO:2", "GO:4|GO:5", False),
    ]
    for words in ("2024-01-17", "Followed 3 alternative", "2 obsolete terms"):
        assert words in said(reading)


def test_missing_parents_are_reported(file):
    reading = read_ontology(file("[Term]\nid: GO:2\nname: child\nis_a: GO:1\n"))
    assert "may be cut off: GO:1" in said(reading)


def test_another_format_is_refused(file):
    with pytest.raises(InputError, match="not an OBO file"):
        read_ontology(file('{"graphs": []}'))


def test_a_circle_of_terms_is_refused_by_name(file):
    links = {"A:1": "A:2", "A:2": "A:3", "A:3": "A:1", "A:4": "A:1"}
    text = "".join(f"[Term]\nid: {term}\nis_a: {parent}\n\n" for term, parent in links.items())
    with pytest.raises(InputError, match="circle: A:1 under A:2 under A:3 under A:1"):
        read_ontology(file(text, "go.obo"))
