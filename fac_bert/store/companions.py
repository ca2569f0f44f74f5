"""Making the files that go with a model's weights."""

import json
from pathlib import Path
from typing import Any

from companions_fac_bert import CARD_FILE, MARK, Companions, state_of, write_companions
from fac_bert.corpora.examples import INVENTED_POSTS
from fac_bert.inference.backends import open_backend
from fac_bert.inference.labelling import Labeller
from fac_bert.inference.predict import predict_texts
from fac_bert.inference.results import Result
from fac_bert.store.card.render import Facts, render_card
from fac_bert.store.folders import DISTILLATION_FILE, RECORD_FILE, distillation_of, record_of
from fac_bert.store.loading import load_model
from fac_bert.store.locating import ModelSource, read_config
from modeling_fac_bert import FacBertModel

HANDLER = Path(__file__).with_name("handler.py")
# An endpoint's own image has an older transformers.
REQUIREMENTS = f"# For Inference Endpoints. {MARK}.\ntorch>=2.13\ntransformers>=5.27.1,<6\n"


def companions_of(
    model: FacBertModel,
    training: dict[str, Any] | None = None,
    distillation: dict[str, Any] | None = None,
) -> dict[str, bytes]:
    facts = Facts(
        config=model.config,
        languages=model.config.languages,
        known_corpora=model.config.corpora,
        examples=_examples(model),
        training=training or {},
        distillation=distillation or {},
    )
    files = {CARD_FILE: render_card(facts)}
    for name, record in ((RECORD_FILE, training), (DISTILLATION_FILE, distillation)):
        if record:
            files[name] = json.dumps(record, indent=2) + "\n"
    if model.config.phase == 2:
        files |= {
            "handler.py": HANDLER.read_text(encoding="utf-8"),
            "requirements.txt": REQUIREMENTS,
        }
    return {name: text.encode(errors="replace") for name, text in files.items()}


def carry_companions(model: FacBertModel, training: dict[str, Any] | None = None) -> None:
    """From now until its weights change, the model is saved and pushed with them."""
    model.companions = Companions(companions_of(model, training).copy, state_of(model))


def saved_companions(folder: Path) -> dict[str, bytes]:
    """For a saved model, by its own records."""
    return companions_of(load_model(folder), record_of(folder), distillation_of(folder))


def write_export_card(folder: Path, source: ModelSource) -> None:
    backend, saved = open_backend(folder), read_config(folder)
    results = Labeller(backend, probabilities=True).label(INVENTED_POSTS)
    facts = Facts(
        config=backend.config,
        languages=saved.get("languages"),
        known_corpora=saved.get("corpora"),
        examples=[pair for pair in zip(INVENTED_POSTS, results, strict=True) if pair[1].label],
        training=record_of(source),
        distillation=distillation_of(source),
        precision=saved["precision"],
    )
    write_companions({CARD_FILE: render_card(facts).encode(errors="replace")}, folder)


def _examples(model: FacBertModel) -> list[tuple[str, Result]]:
    if model.config.phase == 1:
        return []
    was_training, labels = model.training, model.config.labels
    predictions = [each for each in predict_texts(model, INVENTED_POSTS) if each.label]
    model.train(was_training)
    return [
        (
            p.post.text,
            Result(p.label, p.confidence, p.spans, "ok", [p.probabilities[x] for x in labels]),
        )
        for p in predictions
    ]
