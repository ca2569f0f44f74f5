"""SetFit on the same encoder."""

from contextlib import nullcontext
from pathlib import Path
from typing import Any

from setfit import SetFitModel, Trainer, TrainingArguments

from benchmarks.speed.labelled import macro_f1_on, part
from benchmarks.speed.posts import SEED, texts_of
from benchmarks.speed.timing import TRIAL_POSTS, fastest, posts_per_second
from fac_bert.inference.hardware import mixed_precision

LEARNING_RATES = (2e-5, 1e-4)
STEPS = 200  # Of 16 pairs: each training post is read about three times.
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
        body.auto_model.set_attn_implementation("eager")  # Faster to train. It isn't saved.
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


def speed(work: Path, posts: Path, best: tuple[int, bool] | None) -> dict[str, Any]:
    """Its setting is the batch size, and whether to use bfloat16."""
    model, texts = SetFitModel.from_pretrained(str(work / "setfit")), texts_of(posts)

    def run(texts: list[str], setting: tuple[int, bool]) -> None:
        with mixed_precision(model.device.type) if setting[1] else nullcontext():
            model.predict(texts, setting[0])

    settings = [(size, is_mixed) for size in (16, 64) for is_mixed in (True, False)]
    chosen = best or fastest(settings, lambda setting: run(texts[: 2 * TRIAL_POSTS], setting))
    rate = posts_per_second(lambda: run(texts, chosen), len(texts))
    return {"setting": chosen, "posts": len(texts), "posts_per_second": rate}


def _in_mixed_precision(forward: Any, device_type: str) -> Any:
    """SetFit has no switch for bfloat16, which the others train in."""

    def run(*arguments: Any, **options: Any) -> Any:
        with mixed_precision(device_type):
            return forward(*arguments, **options)

    return run
