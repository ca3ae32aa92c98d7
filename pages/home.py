"""What is this?"""

import streamlit as st

from pucore.ui.runtime.shell import PAGES, link_to

st.title("pucore: learn about genes from positive examples alone")
st.markdown(
    "Databases say which genes have a function or a regulator, and almost never which don't. "
    "pucore learns from the known genes, ranks all the others, shows its evidence, and tells you "
    "how often such candidates were confirmed in later years.",
    width=820,
)

st.subheader("Start with an example", anchor=False)
kinases, fur, boundary = st.columns(3, border=True)
with kinases:
    st.markdown("**Predict a function**\n\nWhich other yeast genes may be protein kinases?")
    link_to("gene_function", "Protein kinase activity", dataset="yeast", term="GO:0004672")
with fur:
    st.markdown("**Predict targets**\n\nWhat else may the iron regulator of *E. coli* control?")
    link_to("regulation", "Targets of Fur", dataset="ecoli", regulator="Fur")
with boundary:
    st.markdown("**Watch a method learn**\n\nSee SPE-RNE move its boundary round by round.")
    link_to(
        "gene_function",
        "SPE-RNE on helicases",
        dataset="yeast",
        term="GO:0004386",
        method="spe-rne",
        view="learning",
    )

phenotype, myc, _ = st.columns(3)
with phenotype.container(border=True, height="stretch"):
    st.markdown(
        "**Find disease genes**\n\nWhich other human genes may cause dilated cardiomyopathy?"
    )
    link_to("gene_function", "Dilated cardiomyopathy", dataset="human", term="HP:0001644")
with myc.container(border=True, height="stretch"):
    st.markdown("**Predict targets in human**\n\nWhat else may the oncogene MYC control?")
    link_to("regulation", "Targets of MYC", dataset="human", regulator="MYC")

st.subheader("Or bring your own question", anchor=False)
QUESTIONS = (
    {
        "gene_list": "Which genes belong with the ones I paste?",
        "gene": "What might this gene do, and who might regulate it?",
        "networks": "How do known and predicted links fit together?",
    },
    {
        "playground": "How does learning without negatives work?",
        "evaluate": "Which method and settings should I trust?",
        "data": "What is loaded, and how do I load my own?",
    },
)
for row in QUESTIONS:
    for column, (page, question) in zip(st.columns(3, border=True), row.items(), strict=True):
        with column:
            st.markdown(question)
            link_to(page, PAGES[page])
