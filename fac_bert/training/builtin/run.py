"""Both phases on open and invented posts, through an adapter that is small enough to ship."""

import logging
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from datasets import Dataset
from transformers import set_seed

from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.corpora.corpus import corpus_of
from fac_bert.inference.hardware import mixed_precision
from fac_bert.inference.predict import predict_texts
from fac_bert.model.folder import PACK_FOLDER, PHASE1_FOLDER
from fac_bert.store.builtin.encoder import ENCODER, encoder_folder
from fac_bert.store.builtin.packing import write_pack
from fac_bert.store.locating import public_name
from fac_bert.training.builtin.mixture import mixture, with_defaults
from fac_bert.training.builtin.variation import MESSAGE_LANGUAGES, Variation
from fac_bert.training.job import Job
from fac_bert.training.phases import announce, run_phase
from fac_bert.training.plans import SUPPORT
from fac_bert.training.preparing import Prepared
from fac_bert.training.recipes import RECIPES
from fac_bert.training.starting import new_model
from fac_bert.training.steps.examples import readable_only
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)

ADAPTER_RANK = 16  # Of each round.
PACKED_RANK = 48  # What is kept of all the rounds' change, which takes 8 MB in 16 bits.
WINDOW_TOKENS = 96
SELF_LABELLED_CAP = 500  # Of a class.
CORPORA = ["idrisi", "crisislex", "messages", "geonames", "model-labelled"]
LANGUAGES = [
    "en",
    "es",
    "ht",
    "tl",
    "ar",
    "pt",
    "fr",
    "it",
    "tr",
    "id",
    "hi",
]  # With 150 posts or more.
SHARED = {
    "num_train_epochs": 1,
    "per_device_train_batch_size": 32,
    "layer_rate_decay": 1.0,
    "class_balance": 0.35,
    "token_dropout": 0.08,
    "learning_rate": 1e-3,
    "head_learning_rate": 2e-3,
}


class Round(NamedTuple):
    phase: int
    copies: int  # Of each labelled post, each varied in its own way.
    arguments: dict[str, Any]
    message_copies: int = 0  # More, of the real SMS. They are under a tenth of the posts.


ROUNDS = (
    Round(1, 2, {"class_weight": 0.6}),
    Round(2, 1, {"head_learning_rate": 3e-3}),
    Round(2, 1, {"learning_rate": 7e-4}),
    Round(2, 1, {"learning_rate": 5e-4, "head_learning_rate": 1e-3}, message_copies=2),
)


def train_builtin(job: Job, folder: Path, given: dict[str, Any]) -> dict[str, Any]:
    """Save the model in `folder`, and beside it what the package ships. Returns its record."""
    posts = mixture(job.seed)
    set_seed(job.seed)
    settings = RECIPES["default"].config | SUPPORT | {"languages": LANGUAGES, "corpora": CORPORA}
    encoder = str(encoder_folder(ENCODER))
    model = new_model(
        encoder,
        labels=sorted(CLASSES.values()),
        irrelevant_label=CLASSES["unrelated"],
        window_tokens=WINDOW_TOKENS,
        **settings,
    )
    prepared = Prepared(
        replace(job, encoder=public_name(ENCODER.name)),
        model,
        _corpus(posts.train, model),
        _corpus(posts.validation, model),
        adapter_rank=ADAPTER_RANK,
    )
    prepared = replace(prepared, tagged=prepared.rationales)
    announce(prepared)
    vary = Variation(posts.train, job.seed)
    messages = [post for post in posts.train if post.group in MESSAGE_LANGUAGES]
    for number, (phase, copies, arguments, message_copies) in enumerate(ROUNDS, 1):
        lessons = posts.train * copies + messages * message_copies
        if phase == 2:
            more = self_labelled(model, posts.unlabelled)
            logger.info("The model labelled %d more posts itself.", len(more))
            lessons += more
        out = {"output_dir": str(folder / PHASE1_FOLDER if phase == 1 else folder)}
        record = run_phase(
            replace(prepared, lessons=_corpus(list(map(vary, lessons)), model)),
            phase,
            SHARED | arguments | given | out,
            is_last=number == len(ROUNDS),
        )
    write_pack(folder, ENCODER, PACKED_RANK, folder / PACK_FOLDER)
    return record


def self_labelled(model: FacBertModel, posts: list[Post]) -> list[Post]:
    """The posts to which the contextual classifier gives a label that their own class allows.

    Most are not in English, and this is how the votes come to know those languages' words.
    """
    kept, taken = [], Counter[str]()
    with mixed_precision(model.device.type):
        for post, each in zip(posts, predict_texts(model, [p.text for p in posts]), strict=True):
            label = each.label and model.config.labels[each.output["context_logits"].argmax()]
            if label and label in post.possible_labels:
                taken[label] += 1
                if taken[label] <= SELF_LABELLED_CAP or post.findings.places is not None:
                    kept.append(with_defaults(replace(post, label=label)))
    return kept


def _corpus(posts: list[Post], model: FacBertModel) -> Dataset:
    return readable_only(corpus_of([post.row() for post in posts]), model)[0]
