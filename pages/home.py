"""What is this?"""

from base64 import b64encode
from typing import TYPE_CHECKING

import streamlit as st

from pucore.installation import imported
from pucore.ui.runtime.shell import PAGES, answer_address, link_to, page_path
from pucore.ui.widgets.search import search_menu

if TYPE_CHECKING:
    from pucore.analysis.search import Hit

#: By its picture: a question in words, the label of its link, the page, and the link's choices.
EXAMPLES: dict[str, tuple[str, str, str, dict[str, str]]] = {
    "function": (
        "Which other yeast genes take part in autophagy?",
        "Macroautophagy",
        *answer_address("term", "GO:0016236", dataset="yeast"),
    ),
    "disease": (
        "Which other human genes may weaken the heart?",
        "Dilated cardiomyopathy",
        *answer_address("term", "HP:0001644", dataset="human"),
    ),
    "targets": (
        "What else may the iron regulator of *E. coli* control?",
        "Targets of Fur",
        *answer_address("regulator", "Fur", dataset="ecoli"),
    ),
    "oncogene": (
        "What else may the human oncogene MYC control?",
        "Targets of MYC",
        *answer_address("regulator", "MYC", dataset="human"),
    ),
    "list": ("Which genes belong with the hits of your screen?", "Paste a list", "gene_list", {}),
    "gene": ("What might a gene of unknown function do?", "Look up a gene", "gene", {}),
    "rounds": (
        "How does the published method find its negatives?",
        "Watch SPE-RNE",
        *answer_address("term", "GO:0016236", dataset="yeast", method="spe-rne", view="learning"),
    ),
    "lesson": (
        "How does learning without negatives work?",
        "Take the first lesson",
        "playground",
        {"lesson": "1"},
    ),
}
_PICTURE_STYLE = "width:100%;height:112px;object-fit:contain;background:#fff;border-radius:6px"


def open_hit(hit: "Hit") -> None:
    page, query = "gene", {"dataset": hit.dataset, "gene": hit.key}
    if hit.kind != "gene":
        page, query = answer_address(hit.kind, hit.key, dataset=hit.dataset)
    st.switch_page(page_path(page), query_params=query)


st.title("pucore: learn about genes from positive examples alone")
st.markdown(
    "Databases say which genes have a function or a regulator, and almost never which don't. "
    "pucore ranks the others, shows why, and says how often such candidates were confirmed later."
)
search_menu(
    "Search",
    "",
    "A function, disease, regulator or gene, such as DNA repair, LexA or TP53",
    # Imported when the box is entered, since this page is painted without pandas.
    lambda query: imported("pucore.ui.widgets.pickers").search_everywhere(query),
    open_hit,
)

examples = list(EXAMPLES.items())
for row in (examples[:4], examples[4:]):
    for column, (name, (question, label, page, choices)) in zip(st.columns(4), row, strict=True):
        with column.container(border=True, height="stretch", gap="xsmall"):
            picture = b64encode((page_path("home").parent / f"pictures/{name}.png").read_bytes())
            source = f"data:image/png;base64,{picture.decode()}"
            st.html(f'<img alt="" src="{source}" style="{_PICTURE_STYLE}">')
            st.markdown(question)
            link_to(page, label, **choices)

with st.container(horizontal=True):
    link_to("assignments", f"{PAGES['assignments']}, for the whole genome")
    link_to("networks", "Networks of regulators")
    link_to("evaluate", "Which method to trust")
    link_to("data", "Load your own data")
