"""Score and audit the general model on events that it was not trained on.

    python -m benchmarks.general --model runs/general

Choose settings by `--validation`, which scores three other events and keeps no record.
"""

import argparse
import json
from statistics import mean
from typing import Any

import numpy as np
from datasets import Dataset

import fac_bert
from benchmarks.records import data_folder, save_record
from fac_bert.audit.attention import permutations
from fac_bert.audit.cases import Subject
from fac_bert.audit.erasure import highlight_measures, own_ranking
from fac_bert.audit.highlights import highlight_shape, mask_probe
from fac_bert.corpora import idrisi, trecis
from fac_bert.corpora.corpus import load_corpus
from fac_bert.evaluation.metrics import macro_f1
from fac_bert.evaluation.run import score_results
from fac_bert.formats.table import Row
from fac_bert.inference.hardware import to_best_device, use_fastest_matrix_library
from fac_bert.inference.predict import predict_texts
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.loading import load_classifier

UNSEEN_EVENTS = ("canada_wildfires_2016", "cyclone_idai_2019", "kaikoura_earthquake_2016")
BURYING_LABELS = ("not_humanitarian", "other_relevant_information")
MEANS = ("label_changed_by_erasing", "label_kept_alone", "highlight_share", "highlight_spans")


def posts_of(event: str) -> Dataset:
    if event in UNSEEN_EVENTS:
        return load_corpus(data_folder() / "humaid" / f"{event}_train.tsv")
    files = [data_folder() / "idrisi" / "EN" / name for name in idrisi.files_of(event)]
    return load_corpus(files, ReadOptions(label_column=idrisi.LABEL_COLUMN))


def measure(subject: Subject, corpus: Dataset) -> dict[str, Any]:
    """`evaluate`'s scores, and the audit's tests of every post that isn't labelled irrelevant."""
    config, found = subject.config, list(predict_texts(subject.model, corpus["text"][:]))
    scores = score_results(corpus, found, config)
    by_context = [
        config.labels[each.output["context_logits"].argmax()] if each.label else None
        for each in found
    ]
    cases = subject.cases({row: each for row, each in enumerate(found) if each.label})
    cases = [case for case in cases if case.prediction.label != config.irrelevant_label]
    measures = highlight_measures(subject, cases, own_ranking(cases)) | highlight_shape(cases)
    shuffled = permutations(cases, np.random.default_rng(0))["permutation"]
    return {
        "macro_f1": scores["macro_f1"],
        "context_macro_f1": macro_f1(corpus["label"][:], by_context),
        "same_label_as_context": mean(a.label == b for a, b in zip(found, by_context, strict=True)),
        "calibration_error": scores["calibration_error"],
        "relevant_posts": len(cases),
        "permutation": float(np.nanmedian(shuffled)),
        **{name: float(measures[name].mean()) for name in MEANS},
        "mask_probe": mask_probe(cases, seed=0),
    }


def buried(model: str, posts: list[Row]) -> dict[str, float]:
    rows = fac_bert.classify([post["text"] for post in posts], model=model) or []
    share = mean(row["predicted_label"] in BURYING_LABELS for row in rows)
    return {"posts": len(rows), "irrelevant_or_other": share}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", required=True)
    parser.add_argument("--validation", action="store_true")
    flags = parser.parse_args()
    subject = Subject(to_best_device(load_classifier(flags.model)))
    use_fastest_matrix_library(subject.model)
    names = idrisi.VALIDATION_EVENTS if flags.validation else UNSEEN_EVENTS
    events = {name: measure(subject, posts_of(name)) for name in names}
    if flags.validation:
        print(json.dumps(events, indent=1))
        return
    posts = trecis.read_posts().rows
    requests = [post for post in posts if "SearchAndRescue" in post["categories"]]
    critical = [post for post in posts if post["priority"] == "Critical"]
    figures = {
        "unseen_events": events | {"mean_macro_f1": mean(e["macro_f1"] for e in events.values())},
        "search_and_rescue": buried(flags.model, requests),
        "critical": buried(flags.model, critical),
    }
    save_record("general", figures)


if __name__ == "__main__":
    main()
