"""Making the files that go with a model's weights."""

import json
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from fac_bert.corpora.examples import INVENTED_POSTS
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.companions import Companions, state_of
from fac_bert.model.folder import (
    CARD_FILE,
    DISTILLATION_FILE,
    HANDLER_FILE,
    MARK,
    OLDEST_RELEASES,
    RECORD_FILE,
    REQUIREMENTS_FILE,
    write_companions,
)
from fac_bert.model.pipeline import predict
from fac_bert.model.results import Result
from fac_bert.store.card.render import Facts, render_card
from fac_bert.store.folders import distillation_of, record_of
from fac_bert.store.locating import ModelSource, read_config
from modeling_fac_bert import FacBertModel

HANDLER = Path(__file__).with_name(HANDLER_FILE)
REQUIREMENTS = f"# What the model's own code needs. {MARK}.\n" + "".join(
    f"{name}>={release}\n" for name, release in OLDEST_RELEASES.items()
)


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
        files |= {HANDLER_FILE: HANDLER.read_text("utf-8"), REQUIREMENTS_FILE: REQUIREMENTS}
    return {name: text.encode(errors="replace") for name, text in files.items()}


def carry_companions(
    model: FacBertModel,
    training: dict[str, Any] | None = None,
    distillation: dict[str, Any] | None = None,
) -> None:
    """From now until its weights change, the model is saved and pushed with them."""
    files = companions_of(model, training, distillation)
    model.companions = Companions(files.copy, state_of(model))


def write_export_card(folder: Path, source: ModelSource, results: Sequence[Result]) -> None:
    """`results` are the export's, of `INVENTED_POSTS`."""
    saved = read_config(folder)
    facts = Facts(
        config=SimpleNamespace(**saved["settings"]),
        languages=saved.get("languages"),
        known_corpora=saved.get("corpora"),
        examples=_labelled(results),
        training=record_of(source),
        distillation=distillation_of(source),
        precision=saved["precision"],
    )
    write_companions({CARD_FILE: render_card(facts).encode(errors="replace")}, folder)


def _examples(model: FacBertModel) -> list[tuple[str, Result]]:
    if model.config.phase == 1:
        return []
    was_training, encode = model.training, BlockEncoder(model.tokenizer, model.config)
    predictions = predict(model.eval(), encode(INVENTED_POSTS))
    model.train(was_training)
    return _labelled(predictions)


def _labelled(results: Sequence[Result]) -> list[tuple[str, Result]]:
    return [pair for pair in zip(INVENTED_POSTS, results, strict=True) if pair[1].label]
