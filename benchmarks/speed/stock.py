"""The same encoder, fine-tuned and run as the `transformers` documentation shows."""

from pathlib import Path
from typing import Any

import torch
import transformers

from benchmarks.speed.labelled import Predict, macro_f1_on, part
from benchmarks.speed.posts import SEED, texts_of
from benchmarks.speed.timing import MIN_SECONDS, TRIAL_POSTS, fastest, posts_per_second
from fac_bert.inference.hardware import half_precision
from fac_bert.store.builtin.encoder import ENCODER, encoder_folder

LEARNING_RATES = (7e-5, 2e-4)
EPOCHS = 5
NAME_FINDER = "dslim/bert-base-NER"
ON_GPU = torch.cuda.is_available()
BATCH_SIZES = (32, 128, 512) if ON_GPU else (4, 8, 16, 32, 64)


def train(work: Path, encoder: str) -> dict[str, Any]:
    posts, scores = part(work, "train"), {}
    labels = sorted(set(posts["label"][:]))
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)
    rows = [
        {**tokenizer(row["text"], truncation=True), "labels": labels.index(row["label"])}
        for row in posts
    ]
    for rate in LEARNING_RATES:
        transformers.set_seed(SEED)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(
            encoder, id2label=dict(enumerate(labels)), dtype=torch.float32
        )
        arguments = transformers.TrainingArguments(
            str(work / "stock"),
            learning_rate=rate,
            num_train_epochs=EPOCHS,
            per_device_train_batch_size=16,
            warmup_steps=0.1,
            weight_decay=0.01,
            train_sampling_strategy="group_by_length",
            bf16=half_precision("cuda" if ON_GPU else "cpu") == torch.bfloat16,
            use_cpu=not ON_GPU,
            save_strategy="no",
        )
        trainer = transformers.Trainer(
            model, arguments, train_dataset=rows, processing_class=tokenizer
        )
        trainer.train()
        trainer.save_model(str(work / f"stock-{rate}"))
        scores[rate] = macro_f1_on(part(work, "validation"), _predictor(work / f"stock-{rate}", 32))
    best = max(scores, key=scores.__getitem__)
    transformers.pipeline("text-classification", str(work / f"stock-{best}")).save_pretrained(
        work / "stock"
    )
    score = macro_f1_on(part(work, "test"), _predictor(work / "stock", 32))
    return {"training": {"learning_rate": best, "epochs": EPOCHS}, "macro_f1": score}


def save_builtin_encoder(work: Path) -> dict[str, Any]:
    """Under an untrained head, which takes as long as a trained one."""
    folder = encoder_folder(ENCODER)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder, num_labels=10)
    for each in (model, transformers.AutoTokenizer.from_pretrained(folder)):
        each.save_pretrained(work / "stock")
    return {}


def speed(
    work: Path, posts: Path, size: int | None, seconds: float = MIN_SECONDS
) -> dict[str, Any]:
    texts = texts_of(posts)
    classifier, trial = _pipeline(work / "stock"), texts[: TRIAL_POSTS * (8 if ON_GPU else 1)]
    size = size or fastest(BATCH_SIZES, lambda size: classifier(trial, batch_size=size))
    rate = posts_per_second(lambda: classifier(texts, batch_size=size), len(texts), seconds)
    return {"setting": size, "posts": len(texts), "posts_per_second": rate}


def tuned_speed(
    work: Path, posts: Path, size: int | None, seconds: float = MIN_SECONDS
) -> dict[str, Any]:
    """What an expert would add: posts sorted by length, and 16 bits where the device has them."""
    texts = texts_of(posts)
    classifier = _pipeline(work / "stock", half_precision("cuda" if ON_GPU else "cpu"))

    def run(texts: list[str], size: int) -> None:
        lengths = map(len, classifier.tokenizer(texts)["input_ids"])
        classifier([text for _, text in sorted(zip(lengths, texts, strict=True))], batch_size=size)

    trial = texts[: TRIAL_POSTS * (8 if ON_GPU else 2)]
    chosen = size or fastest(BATCH_SIZES[-3:], lambda size: run(trial, size))
    rate = posts_per_second(lambda: run(texts, chosen), len(texts), seconds)
    return {"setting": chosen, "posts": len(texts), "posts_per_second": rate}


def speed_with_names(work: Path, posts: Path, size: int | None) -> dict[str, Any]:
    """A classifier, and then a model that finds places and people. It reads only English."""
    texts, classifier = texts_of(posts)[:TRIAL_POSTS], _pipeline(work / "stock")
    finder = transformers.pipeline(
        "token-classification", NAME_FINDER, aggregation_strategy="simple"
    )

    def run(texts: list[str], size: int) -> None:
        for each in (classifier, finder):
            each(texts, batch_size=size)

    chosen = size or fastest(BATCH_SIZES[1:4], lambda size: run(texts[: TRIAL_POSTS // 8], size))
    rate = posts_per_second(lambda: run(texts, chosen), len(texts))
    return {"setting": chosen, "posts": len(texts), "posts_per_second": rate}


def _pipeline(folder: Path, dtype: torch.dtype | None = None) -> Any:
    dtype = dtype or (torch.float16 if ON_GPU else torch.float32)
    return transformers.pipeline("text-classification", str(folder), dtype=dtype, truncation=True)


def _predictor(folder: Path, batch_size: int) -> Predict:
    classifier = _pipeline(folder)
    return lambda texts: [found["label"] for found in classifier(texts, batch_size=batch_size)]
