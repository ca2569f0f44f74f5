"""SetFit on the same encoder."""

from pathlib import Path
from typing import Any

from setfit import SetFitModel, Trainer, TrainingArguments

from benchmarks.speed.labelled import macro_f1_on, part
from benchmarks.speed.posts import SEED, texts_of
from benchmarks.speed.timing import TRIAL_POSTS, fastest, posts_per_second
from fac_bert.inference.hardware import mixed_precision

LEARNING_RATES = (2e-5, 1e-4)
STEPS = 300  # Of 16 pairs: about as many passes of the encoder as the others train with.
HEADS = [{"C": cost, "class_weight": weight} for cost in (1, 100) for weight in (None, "balanced")]


def train(work: Path, encoder: str) -> dict[str, Any]:
    posts, validation = (
        part(work, "train").select_columns(["text", "label"]),
        part(work, "validation"),
    )
    best: tuple[float, dict[str, Any]] = (-1.0, {})
    for rate in LEARNING_RATES:
        model = SetFitModel.from_pretrained(encoder)
        arguments = TrainingArguments(
            str(work / "setfit-checkpoints"),
            body_learning_rate=rate,
            max_steps=STEPS,
            num_iterations=20,
            save_strategy="no",
            seed=SEED,
        )
        body = model.model_body[0]
        body.forward = _in_mixed_precision(body.forward, model.device.type)
        Trainer(model, arguments, train_dataset=posts).train()
        del body.forward
        features = model.encode(posts["text"][:])
        for head in HEADS:
            model.model_head.set_params(max_iter=1000, **head).fit(features, posts["label"][:])
            if (score := macro_f1_on(validation, model.predict)) > best[0]:
                best = score, {"learning_rate": rate, "steps": STEPS, **head}
                model.save_pretrained(work / "setfit")
    chosen = SetFitModel.from_pretrained(str(work / "setfit"))
    return {"training": best[1], "macro_f1": macro_f1_on(part(work, "test"), chosen.predict)}


def speed(work: Path, posts: Path, size: int | None) -> dict[str, Any]:
    model, texts = SetFitModel.from_pretrained(str(work / "setfit")), texts_of(posts)
    size = size or fastest(
        (16, 32, 64, 128), lambda size: model.predict(texts[: 2 * TRIAL_POSTS], size)
    )
    rate = posts_per_second(lambda: model.predict(texts, size), len(texts))
    return {"setting": size, "posts": len(texts), "posts_per_second": rate}


def _in_mixed_precision(forward: Any, device_type: str) -> Any:
    """SetFit has no switch for bfloat16, which the others train in."""

    def run(*arguments: Any, **options: Any) -> Any:
        with mixed_precision(device_type):
            return forward(*arguments, **options)

    return run
