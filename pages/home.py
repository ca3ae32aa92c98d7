"""What is this?"""

from base64 import b64encode

import streamlit as st

from pucore.installation import imported
from pucore.ui.runtime.shell import PAGES, link_to, page_path
from pucore.ui.widgets.search import search_menu

#: By its picture: a question, the label of its link, the page, and the link's choices.
EXAMPLES: dict[str, tuple[str, str, str, dict[str, str]]] = {
    "function": (
        "Which other yeast genes take part in autophagy?",
        "Macroautophagy",
        "gene_function",
        {"dataset": "yeast", "term": "GO:0016236"},
    ),
    "disease": (
        "Which other human genes may weaken the heart?",
        "Dilated cardiomyopathy",
        "gene_function",
        {"dataset": "human", "term": "HP:0001644"},
    ),
    "targets": (
        "What else may the iron regulator of *E. coli* control?",
        "Targets of Fur",
        "regulation",
        {"dataset": "ecoli", "regulator": "Fur"},
    ),
    "oncogene": (
        "What else may the human oncogene MYC control?",
        "Targets of MYC",
        "regulation",
        {"dataset": "human", "regulator": "MYC"},
    ),
    "list": ("Which genes belong with the hits of your screen?", "Paste a list", "gene_list", {}),
    "gene": ("What might a gene of unknown function do?", "Look up a gene", "gene", {}),
    "rounds": (
        "How does the published method find its negatives?",
        "Watch SPE-RNE",
        "gene_function",
        {"dataset": "yeast", "term": "GO:0016236", "method": "spe-rne", "view": "learning"},
    ),
    "lesson": (
        "How does learning without negatives work?",
        "Take the first lesson",
        "playground",
        {"lesson": "1"},
    ),
}
_PICTURE_STYLE = "width:100%;height:112px;object-fit:contain;background:#fff;border-radius:6px"
_PAGE_OF = {"term": "gene_function", "regulator": "regulation", "gene": "gene"}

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
    lambda hit: st.switch_page(
        page_path(_PAGE_OF[hit.kind]), query_params={"dataset": hit.dataset, hit.kind: hit.key}
    ),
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
