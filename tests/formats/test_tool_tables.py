"""The hits of tables as tools write them, most of which have no signature."""

from dataclasses import replace

import numpy as np
import pytest

from pucore.errors import InputError
from pucore.formats.cut import Cut
from pucore.formats.groups import GroupNeeded
from pucore.formats.lists import parse_gene_list
from tests.formats.samples import said

GENES = [f"GEN{at}A" for at in range(60)]
DOWN, UP = GENES[10:15], GENES[30:36]
BOTH = DOWN + UP


def known(text):
    """As in human, a small number is some gene's Entrez id, and these genes have larger ones."""
    if text.isdecimal():
        return (GENES[int(text) - 5000],) if 5000 <= int(text) < 5060 else (f"other{text}",)
    return (text,) * (text in GENES)


def rows(form, up=UP, down=DOWN, **constants):
    random = np.random.default_rng(0)
    for at, gene in enumerate(GENES):
        side = (gene in up) - (gene in down)
        effect = 3 * side + random.uniform(-0.5, 0.5)
        p = random.uniform(1e-9, 1e-4) if side else random.uniform(0.2, 1)
        yield form.format(
            gene=gene,
            entrez=5000 + at,
            row=at + 1,
            shuffled=at * 37 % 61 + 100,
            count=random.integers(1, 30),
            effect=f"{effect:.3f}",
            fall=f"{min(effect, 0):.3f}",
            rise=f"{max(effect, 0):.3f}",
            ratio=f"{2**effect:.3f}",
            fitness=f"{1 + effect / 10:.3f}",
            low=f"{min(effect, 0.3) / 3:.3f}",
            bf=f"{40 * (side > 0) - 20 + effect:.2f}",
            prob=f"{0.9 * (side > 0) + abs(effect) / 50:.3f}",
            p=f"{p:.3g}",
            percent=f"{100 * p:.3g}",
            logp=f"{-np.log10(p):.3f}",
            p_down=f"{p if side < 0 else 0.7:.3g}",
            p_up=f"{p if side > 0 else 0.7:.3g}",
            call=side,
            outcome=("", "confirmed", "refuted")[side],
            level=("low", "high", "low")[side],
            hit=("no", "yes", "yes")[side],
            presence=("absent", "present", "present")[side],
            word=("NS", "Up", "Down")[side],
            colour=("Red", "Green", "Amber")[side],
            validity=("Limited", "Definitive", "Refuted")[side],
            **constants,
        )


def table(header, form, **options):
    return "\n".join([header, *rows(form, **options)]).strip()


def hits(text, **cut):
    return sorted(
        parse_gene_list(text, known, Cut(**cut)).data, key=lambda id: known(id)[0][3:-1].zfill(2)
    )


def genes(text, **cut):
    return [known(one)[0] for one in hits(text, **cut)]


#: Tables in which both sides count.
TWO_SIDED = {
    "MAGeCK": ("id,neg|fdr,neg|lfc,pos|fdr,pos|lfc", "{gene},{p_down},{effect},{p_up},{effect}"),
    "MAGeCK with a fold change for each side": (
        "id,neg|fdr,neg|lfc,pos|fdr,pos|lfc",
        "{gene},{p_down},{fall},{p_up},{rise}",
    ),
    "two sides, with one fold change written in two ways": (
        "id,fdr_down,lfc_down,fdr_up,lfc_up",
        "{gene},{p_down},{effect}E+00,{p_up},{effect}",
    ),
    "MAGeCK without fold changes": ("id\tneg|fdr\tpos|fdr", "{gene}\t{p_down}\t{p_up}"),
    "drugZ": ("GENE,normZ,fdr_synth,fdr_supp", "{gene},{effect},{p_down},{p_up}"),
    "sides of a drug": ("gene,fdr_sensitizing,fdr_resistance", "{gene},{p_down},{p_up}"),
    "SAM": ("Gene ID,Gene Name,Fold Change,q-value(%)", "{shuffled},{gene},{ratio},{percent}"),
    "sides in words": ("gene,FDR_enriched,FDR_depleted", "{gene},{p_up},{p_down}"),
    "MAGeCK MLE": ("Gene,sgRNA,drug|beta,drug|fdr", "{gene},{count},{effect},{p}"),
    "sleuth": ("target_id,pval,qval,b,se_b", "{gene},{p},{p},{effect},0.2"),
    "Perseus": (
        "Gene names,Peptides,Q-value,T-test q-value,T-test Difference",
        "{gene},{count},0,{p},{effect}",
    ),
    "DESeq2 with row numbers": (
        ",baseMean,log2FoldChange,padj,symbol",
        "{row},9.5,{effect},{p},{gene}",
    ),
    "pandas' index after sorting": (",log2FC,padj,hit_name", "{shuffled},{effect},{p},{gene}"),
    "an index beside Entrez ids": (",ENTREZID,logFC,adj.P.Val", "{shuffled},{entrez},{effect},{p}"),
    "Entrez row names": (",logFC,adj.P.Val", "{entrez},{effect},{p}"),
    "Spectronaut": ("Absolute AVG Log2 Ratio,AVG Log2 Ratio,Qvalue,Genes", "3,{effect},{p},{gene}"),
    "Proteome Discoverer": (
        "Gene Symbol,Abundance Ratio: (a) / (b),Abundance Ratio Adj. P-Value: (a) / (b)",
        "{gene},{ratio},{p}",
    ),
    "MAGMA": ("GENE  CHR  NSNPS  ZSTAT  P", "{entrez}  1  {count}  {effect}  {p}"),
    "REGENIE": ("ID BETA SE LOG10P", "{gene} {effect} 0.1 {logp}"),
    "casTLE without p-values": (
        "#GeneID,Symbol,Element #,casTLE Effect,casTLE p-value",
        "{entrez},{gene},{count},{effect},N/A",
    ),
    "fold changes alone": ("gene,log2FC", "{gene},{effect}"),
    "z-scores": ("gene;guides;z", "{gene};{count};{effect}"),
    "JACKS": ("Gene\tHT29", "{gene}\t{effect}"),
    "DepMap's ids": ("gene,z", "{gene} ({count}00),{effect}"),
    "no header": ("", "{gene}\t{effect}"),
    "fitness near 1": ("strain,fitness", "{gene},{fitness}"),
    "limma's decideTests": (",KOvsWT", "{gene},{call}"),
    "a column of hits": ("gene,score,hit", "{gene},{effect},{hit}"),
    "a volcano plot's labels": ("gene,label", "{gene},{word}"),
}
#: Tables with one kind of hit, and which those are.
ONE_SIDED = {
    "BAGEL": ("GENE\tBF\tSTD\tNumObs", "{gene}\t{bf}\t1.5\t12", UP),
    "SAINT": ("Bait,Prey,Spec,AvgP,SaintScore", "GEN1A,{gene},{count},{prob},{prob}", UP),
    "Chronos": ("gene,Chronos", "{gene},{low}", DOWN),
    "a probability": ("gene,posterior", "{gene},{prob}", UP),
    "gnomAD": ("gene,pLI,pNull,pRec", "{gene},{prob},0.01,{p}", UP),
    "detection": ("gene,detected", "{gene},{hit}", BOTH),
    "presence": ("gene,status", "{gene},{presence}", BOTH),
    "a score of any name": ("gene,W", "{gene},{prob}", BOTH),
    "confidence": ("gene,confidence", "{gene},{level}", UP),
    "a shortlist with outcomes": ("role,gene,outcome,reason", "candidate,{gene},{outcome},why", UP),
    "PanelApp": ("Gene Symbol,Sources", "{gene},Literature;Expert Review {colour}", UP),
    "colours": ("gene,panel", "{gene},{colour}", UP),
    "ClinGen": ("GENE SYMBOL,CLASSIFICATION", "{gene},{validity}", UP),
}


@pytest.mark.parametrize("tool", TWO_SIDED)
def test_both_sides_count_and_either_can_be_chosen(tool):
    text = table(*TWO_SIDED[tool])
    assert genes(text) == BOTH
    assert (genes(text, direction="up"), genes(text, direction="down")) == (UP, DOWN)
    assert genes(text, every_row=True) == GENES


@pytest.mark.parametrize("tool", ONE_SIDED)
def test_a_scored_or_graded_table_is_cut(tool):
    *layout, expected = ONE_SIDED[tool]
    assert genes(table(*layout)) == expected
    assert genes(table(*layout), max_p=1, min_log2fc=0) == GENES


@pytest.mark.parametrize("tool", [*TWO_SIDED, *ONE_SIDED])
def test_the_cut_that_was_made_gives_the_same_genes_again(tool):
    text = table(*(TWO_SIDED | ONE_SIDED)[tool][:2])
    usual = parse_gene_list(text, known)
    assert parse_gene_list(text, known, usual.selection.cut).data == usual.data
    assert len(usual.selection.kept) == len(GENES)


def test_one_sides_column_means_that_side():
    text = table(*TWO_SIDED["MAGeCK"])
    assert genes(text, p_column="pos|fdr") == UP
    assert genes(text, p_column="pos|fdr", direction="both") == BOTH


def test_a_screen_with_both_sides_lists_all_that_was_tested():
    header = "id,neg|p-value,neg|fdr,pos|p-value,pos|fdr"
    text = table(header, "{gene},0.01,{p_down},0.01,{p_up}")
    assert list(parse_gene_list(text, known).screened) == GENES


def test_a_ranking_gives_its_top_and_tells_of_its_bottom():
    lines = sorted(rows("{gene}\t{effect}"), key=lambda line: -float(line.split()[1]))
    text = "\n".join(lines)
    assert genes(text) == UP
    assert "The other direction, with 5 rows" in said(parse_gene_list(text, known))
    assert genes(text, direction="both") == BOTH
    assert set(genes(text, best=8)) == {line.split()[0] for line in lines[:8]}
    assert set(genes(text, best=8, direction="down")) == {line.split()[0] for line in lines[-8:]}


@pytest.mark.parametrize(
    ("cut", "expected"),
    [
        ({"min_score": 1}, UP),
        ({"max_score": -1}, DOWN),
        ({"min_score": 1, "max_score": -1}, BOTH),
        ({"min_score": -1, "max_score": 1}, [gene for gene in GENES if gene not in BOTH]),
        ({"best": 11}, BOTH),
    ],
)
def test_a_chosen_cut_on_a_score(cut, expected):
    assert genes(table(*TWO_SIDED["z-scores"]), **cut) == expected


def test_other_grades_can_be_chosen():
    assert genes(table(*ONE_SIDED["colours"][:2]), grades=("Green", "amber")) == BOTH


def test_grades_of_unknown_meaning_are_offered():
    text = table("gene,tier", "{gene},T{call}")
    assert "graded by 'tier' (t0, t-1, t1)" in said(parse_gene_list(text, known))
    assert (genes(text), genes(text, grades="T1")) == (GENES, UP)


@pytest.mark.parametrize("form", ["{}: {}", "{}\tabout it\t{}"], ids=["labelled", "GMT"])
def test_lines_of_named_sets_are_offered(form):
    between = "\t" if "\t" in form else ", "
    sets = {"cluster 0": UP, "cluster 1": DOWN}
    text = "\n".join(form.format(name, between.join(ids)) for name, ids in sets.items())
    with pytest.raises(GroupNeeded, match="cluster 0, cluster 1"):
        hits(text)
    assert (genes(text, group="cluster 1"), genes(text, every_row=True)) == (DOWN, BOTH)


def test_a_row_that_the_tool_did_not_call_is_no_hit():
    text = table("gene,padj,significant", "{gene},0.01,{hit}")
    assert genes(text) == BOTH
    assert genes(text, max_p=0.05) == GENES


@pytest.mark.parametrize(
    "form", ["{gene},{count}", "{gene},{count}.5", "{row},{gene}", "{gene},kinase {count}"]
)
@pytest.mark.parametrize("header", ["", "gene,other"])
def test_a_list_with_something_else_beside_it_is_whole(header, form):
    header = header if form.startswith("{gene}") else ",".join(header.split(",")[::-1])
    assert genes(table(header, form)) == GENES


def test_the_scores_of_hits_alone_are_not_cut_and_that_is_said():
    text = table("gene,score", "{gene},{effect}", up=GENES[:30], down=GENES[30:])
    assert genes(text) == GENES
    assert "scored by 'score' and was not cut" in said(parse_gene_list(text, known))


def test_a_table_of_unknown_measurements_is_said_to_be_uncut():
    text = table("gene,wmis,qglobal", "{gene},{ratio},{p}")
    assert "Every row was taken" in said(parse_gene_list(text, known))
    assert genes(text, p_column="qglobal") == BOTH


def stacked(header, form, names):
    parts = (
        rows(form, up, down, group=name)
        for name, (up, down) in zip(names, ((UP, DOWN), (DOWN, [])), strict=True)
    )
    return "\n".join([header, *(line for part in parts for line in part)])


@pytest.mark.parametrize(
    ("header", "form", "names", "first"),
    [
        (
            ",avg_log2FC,pct.1,p_val_adj,cluster,gene",
            "{gene}.{group},{effect},1,{p},{group},{gene}",
            "01",
            UP,
        ),
        (",group,names,logfoldchanges,pvals_adj", "{row},{group},{gene},{effect},{p}", "01", UP),
        ("Bait,PreyGene,FoldChange,BFDR", "{group},{gene},{ratio},{p}", GENES[:2], UP),
        ("Bait,Prey,SaintScore", "{group},{gene},{prob}", GENES[:2], UP),
        ("Protein,Label,log2FC,adj.pvalue", "{gene},{group},{effect},{p}", ["A-B", "A-C"], BOTH),
        ("gene,line,z", "{gene},{group},{effect}", ["HeLa", "K562"], BOTH),
        ("gene,day,logFC,FDR", "{gene},{group},{effect},{p}", ["7", "14"], BOTH),
    ],
)
def test_groups_in_rows_are_offered_and_never_pooled(header, form, names, first):
    text = stacked(header, form, names)
    with pytest.raises(GroupNeeded, match=f"{', '.join(names)}. Choose one .--group"):
        hits(text)
    assert (genes(text, group=names[0]), genes(text, group=names[1].lower())) == (first, DOWN)
    assert genes(text, every_row=True) == GENES
    with pytest.raises(InputError, match=r"There is no \w+ 'x'"):
        hits(text, group="x")


def test_runs_of_sorted_rows_are_groups_whatever_their_heading():
    text = "gene,who,p_val\n" + "".join(
        f"{g},{'TB'[at // 30]},{at % 30 + 1}e-9\n" for at, g in enumerate(GENES)
    )
    assert genes(text, group="B") == GENES[30:]


@pytest.mark.parametrize(
    ("header", "form", "name"),
    [
        ("B cells,T cells", "{0},{1}", "T cells"),
        (",0,1", "{2},{0},{1}", "1"),
        ("0_names,0_pvals_adj,1_names,1_pvals_adj", "{0},0.9,{1},0.001", "1"),
    ],
)
def test_lists_side_by_side_are_offered(header, form, name):
    text = "\n".join([header, *map(form.format, GENES[:8], GENES[8:16], range(8))])
    with pytest.raises(GroupNeeded, match="2 lists side by side"):
        hits(text)
    assert genes(text, group=name) == GENES[8:16]


@pytest.mark.parametrize("header", ["up,down", "gene1,gene2", "Gene,Gene"])
def test_two_parts_of_one_list_are_both_read(header):
    text = "\n".join([header, *map("{},{}".format, GENES[:8], GENES[8:16])])
    assert [one for one in parse_gene_list(text, known).data if known(one)] == [
        gene for pair in zip(GENES[:8], GENES[8:16], strict=True) for gene in pair
    ]


@pytest.mark.parametrize(
    ("header", "second"), [("Gene,HT29,A375", "A375"), ("Gene,BF_d7,BF_d14", "BF_d14")]
)
def test_screens_side_by_side_are_offered(header, second):
    form = "{gene},{bf},{bf}" if "BF" in header else "{gene},{low},{effect}"
    with pytest.raises(GroupNeeded, match="2 screens"):
        hits(table(header, form))
    assert genes(table(header, form), group=second) == (UP if "BF" in header else BOTH)


@pytest.mark.parametrize(
    "header",
    [
        "gene,KO_vs_WT_log2FC,KO_vs_WT_padj,high_log2FC,high_padj",
        "gene,Coef.KO_vs_WT,p.value.adj.KO_vs_WT,Coef.high,p.value.adj.high",
    ],
)
def test_of_contrasts_side_by_side_the_first_is_taken_and_the_others_are_offered(header):
    text = table(header, "{gene},{effect},{p_up},{effect}1,{p_down}")
    assert (genes(text), genes(text, group="High")) == (UP, DOWN)
    assert "2 contrasts side by side: ko vs wt, high" in said(parse_gene_list(text, known))


def test_only_a_table_of_all_tested_genes_is_the_background():
    assert parse_gene_list(table(*TWO_SIDED["sleuth"]), known).screened == tuple(GENES)
    for header in ("gene,p_val_adj,pct.1", "gene,padj,pvalue"):
        assert parse_gene_list(table(header, "{gene},{p},0.001"), known).screened == ()


@pytest.mark.parametrize("cut", [Cut(), None])
def test_maxquant_gives_its_genes_without_decoys(cut):
    text = table(
        "Protein IDs,Majority protein IDs,Gene names,Q-value,Score,Reverse,Contaminant,id",
        "P{entrez},P{entrez},{gene},{p},{prob},,,{row}",
    )
    text += "\nP1,P1,GEN0A;KRT1,0,9.5,,+,61\nREV__P2,REV__P2,,0,9.5,+,,62"
    listed = parse_gene_list(text, known, cut)
    assert listed.data == GENES
    assert "2 rows marked as a decoy or contaminant" in said(listed)


def test_counts_do_not_stand_in_for_ids_that_are_not_known():
    text = table("feature\treads", "ENSMUSG{entrez}\t{count}")
    assert parse_gene_list(text, known).data == [f"ENSMUSG{5000 + at}" for at in range(60)]


@pytest.mark.parametrize(
    ("header", "form"),
    [("BF,NumObs", "{bf},{count}"), ("id,padj", "{row},{p}"), (",logFC,FDR", "{row},{effect},{p}")],
)
def test_a_table_that_has_lost_its_genes_is_refused(header, form):
    def knows_most(text):
        return () if text == "3" else known(text)

    with pytest.raises(InputError, match="no column of genes"):
        parse_gene_list(table(header, form), knows_most)


OPTIONS = [
    {"max_p": 0.01},
    {"min_log2fc": 1},
    {"direction": "up"},
    {"group": "a"},
    {"min_score": 1},
    {"max_score": 1},
    {"grades": ("green",)},
    {"best": 5},
    *({f"{role}_column": "none"} for role in ("p", "fc", "score", "group", "gene")),
]


@pytest.mark.parametrize("option", OPTIONS, ids=str)
@pytest.mark.parametrize(
    "text", [" ".join(GENES), table("gene,note", "{gene},a kinase")], ids=["list", "table"]
)
def test_an_option_that_cannot_apply_is_refused(text, option):
    with pytest.raises(InputError, match=r"no column|has no"):
        hits(text, **option)


def test_every_row_goes_with_no_threshold():
    with pytest.raises(InputError, match="also cut by max_p"):
        replace(Cut(every_row=True), max_p=0.1)
