"""model2vec's classifier, on static vectors that it distils from an encoder."""

from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.speed.posts import texts_of
from benchmarks.speed.timing import posts_per_second

OTHER_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
LEARNING_RATES = (1e-3, 1e-2)
CLASS_WEIGHTS = (None, "balanced")


def train(work: Path, encoder: str) -> dict[str, Any]:
    from model2vec.distill import distill
    from model2vec.inference import StaticModelPipeline
    from model2vec.train import StaticModelForClassification

    from benchmarks.speed.labelled import macro_f1_on, part

    posts, validation = part(work, "train"), part(work, "validation")
    best: tuple[float, dict[str, Any]] = (-1.0, {})
    for source in (encoder, OTHER_ENCODER):
        vectors = distill(source, pca_dims=256)
        for rate, weights in product(LEARNING_RATES, CLASS_WEIGHTS):
            settings: dict[str, Any] = {"learning_rate": rate, "class_weight": weights}
            model = StaticModelForClassification.from_static_model(model=vectors)
            model.fit(
                posts["text"][:],
                posts["label"][:],
                X_val=validation["text"][:],
                y_val=validation["label"][:],
                **settings,
            )
            if (score := macro_f1_on(validation, model.predict)) > best[0]:
                best = score, {"vectors_from": source, **settings}
                model.to_pipeline().save_pretrained(str(work / "model2vec"))
    chosen = StaticModelPipeline.from_pretrained(str(work / "model2vec"))
    return {"training": best[1], "macro_f1": macro_f1_on(part(work, "test"), chosen.predict)}


def speed(work: Path, posts: Path, _: None) -> dict[str, Any]:
    from model2vec.inference import StaticModelPipeline

    model = StaticModelPipeline.from_pretrained(str(work / "model2vec"))
    texts = texts_of(posts)
    rate = posts_per_second(lambda: model.predict(texts), len(texts))
    return {"posts": len(texts), "posts_per_second": rate}
