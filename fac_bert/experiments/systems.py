"""The compared systems, in the order of the paper's Table 2."""

from functools import partial
from typing import NamedTuple

from fac_bert.experiments import recipes
from fac_bert.experiments.baselines import bert2bert, fine_tuned, lcl, raclc, robust_cnn, svm
from fac_bert.experiments.interface import Fit


class System(NamedTuple):
    fit: Fit
    rows: dict[str, str]  # The keys of its predictor's answers, and their titles.
    rates: tuple[float, ...] | None = None  # Its own to try, if it has no encoder.


SYSTEMS = {
    "svm": System(svm.fit, {"svm": "SVM"}, svm.COSTS),
    "robust-cnn": System(robust_cnn.fit, {"robust-cnn": "Robust-CNN"}, robust_cnn.RATES),
    "fine-tuned": System(fine_tuned.fit, {"fine-tuned": "Fine-tuned encoder"}),
    "lcl": System(lcl.fit, {"lcl": "LCL"}),
    "bert2bert": System(
        bert2bert.fit, {"bert2bert-stage1": "BERT2BERT, one stage", "bert2bert": "BERT2BERT"}
    ),
    "raclc": System(raclc.fit, {"raclc-stage1": "RACLC, one stage", "raclc": "RACLC"}),
    "paper": System(
        partial(recipes.fit, "paper"),
        {"paper-phase1": "FAC-BERT paper, phase 1", "paper": "FAC-BERT paper, phase 2"},
    ),
    "default": System(partial(recipes.fit, "default"), {"default": "FAC-BERT default"}),
}
