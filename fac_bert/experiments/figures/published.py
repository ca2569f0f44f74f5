"""The figures that Nguyen & Rudra (WWW 2023) report, with BERTweet and their own scorer.

The names that start with `ATTENTION` are from Jain & Wallace (2019).
"""

MACRO_F1_ROWS = (
    *("svm", "robust-cnn", "lcl", "fine-tuned", "bert2bert-stage1", "bert2bert"),
    *("raclc-stage1", "raclc", "paper-phase1", "paper"),
)
TOKEN_F1_ROWS = MACRO_F1_ROWS[4:]
# Table 2, by the corpus trained on and the one tested on. Stages and phases share some figures.
_MACRO_F1 = {
    ("nequake", "nequake"): ".799 .833 .865 .864 .874 .862 .890 .869 .876 .876",
    ("mexquake", "mexquake"): ".738 .787 .850 .851 .855 .836 .869 .842 .851 .851",
    ("thagupit", "thagupit"): ".802 .817 .856 .852 .857 .847 .865 .845 .853 .853",
    ("cpam", "cpam"): ".768 .843 .864 .888 .891 .861 .896 .871 .871 .871",
    ("mexquake", "nequake"): ".661 .730 .849 .851 .847 .842 .855 .850 .834 .834",
    ("nequake", "mexquake"): ".679 .683 .835 .837 .841 .829 .849 .832 .826 .826",
    ("cpam", "thagupit"): ".523 .671 .819 .822 .808 .815 .829 .819 .794 .794",
    ("thagupit", "cpam"): ".524 .602 .800 .853 .851 .818 .858 .813 .832 .832",
}
_MACRO_F1["nequake", "mexico"] = _MACRO_F1["nequake", "mexquake"]  # Other posts of that event.
_TOKEN_F1 = {
    ("nequake", "nequake"): ".857 .857 .868 .868 .848 .850",
    ("mexquake", "mexquake"): ".826 .826 .874 .874 .845 .844",
    ("thagupit", "thagupit"): ".820 .820 .847 .847 .826 .822",
    ("cpam", "cpam"): ".868 .868 .893 .893 .873 .869",
    ("mexquake", "nequake"): ".839 .839 .851 .851 .794 .791",
    ("nequake", "mexquake"): ".862 .862 .862 .862 .844 .846",
    ("cpam", "thagupit"): ".831 .831 .833 .833 .806 .805",
    ("thagupit", "cpam"): ".873 .873 .867 .867 .854 .853",
}
TABLE_2 = {
    (*corpora, row, measure): float(figure)
    for measure, rows, table in (
        ("macro_f1", MACRO_F1_ROWS, _MACRO_F1),
        ("token_f1", TOKEN_F1_ROWS, _TOKEN_F1),
    )
    for corpora, figures in table.items()
    for row, figure in zip(rows, figures.split(), strict=True)
}
# Table 3: comprehensiveness, then sufficiency.
FAITHFULNESS = {
    ("nequake", "raclc"): (0.352, -0.005),
    ("nequake", "paper"): (0.378, 0.017),
    ("mexquake", "raclc"): (0.259, 0.009),
    ("mexquake", "paper"): (0.365, 0.025),
    ("thagupit", "raclc"): (0.349, 0.007),
    ("thagupit", "paper"): (0.265, 0.018),
    ("cpam", "raclc"): (0.403, 0.017),
    ("cpam", "paper"): (0.352, 0.002),
}
# Section 5.3: the least Token-F1 on any corpus, by budget.
CLAIMED_TOKEN_F1 = {0.1: 0.75, 0.2: 0.80}
# Section 5.4: the Token-F1 that is lost without alignment, as a mean over budgets.
ALIGNMENT_GAIN = {"nequake": 0.162, "mexquake": 0.109, "thagupit": 0.145, "cpam": 0.393}
# Table 5: Macro-F1 on whole posts, without the rationale, and on the rationale alone.
ACTIONABLE = (0.599, 0.353, 0.529)
# The mean τ with additive attention, for each predicted class. bAbI's is over all classes.
ATTENTION = {
    ("sst", "bilstm", "tau_gradient"): (0.34, 0.36),
    ("sst", "bilstm", "tau_leave_one_out"): (0.27, 0.32),
    ("sst", "average", "tau_gradient"): (0.61, 0.60),
    ("babi1", "bilstm", "tau_gradient"): (0.25,),
    ("babi1", "bilstm", "tau_leave_one_out"): (0.16,),
    ("babi1", "average", "tau_gradient"): (0.72,),
    ("babi2", "bilstm", "tau_gradient"): (-0.02,),
    ("babi2", "bilstm", "tau_leave_one_out"): (-0.01,),
    ("babi2", "average", "tau_gradient"): (0.68,),
    ("babi3", "bilstm", "tau_gradient"): (0.24,),
    ("babi3", "bilstm", "tau_leave_one_out"): (0.26,),
    ("babi3", "average", "tau_gradient"): (0.61,),
    ("snli", "bilstm", "tau_gradient"): (0.31, 0.33, 0.31),
    ("snli", "bilstm", "tau_leave_one_out"): (0.16, 0.36, 0.34),
    ("snli", "average", "tau_gradient"): (0.59, 0.58, 0.57),
}
# The BiLSTM's accuracy, and the size of the training set.
ATTENTION_TASKS = {
    "babi1": (1.0, 10_000),
    "babi2": (0.65, 10_000),
    "babi3": (0.64, 10_000),
    "snli": (0.78, 549_367),
}
