"""Rounds of training on open and invented posts, through an adapter small enough to ship."""

import logging
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from transformers import set_seed

from fac_bert.corpora.builtin.patterns import courtesies, number_words
from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.denials import OTHER_LANGUAGES_NEGATIONS
from fac_bert.evaluation.run import score_saved_model
from fac_bert.formats.disk.partial import remove
from fac_bert.inference.export.run import write_empty_graph
from fac_bert.inference.hardware import fastest_matrix_library, to_best_device
from fac_bert.model.finders.known import FINDERS
from fac_bert.model.folder import PACK_FOLDER
from fac_bert.store.builtin.encoder import ENCODER, encoder_folder
from fac_bert.store.builtin.packing import write_pack
from fac_bert.store.card.terms import OPEN_CORPORA
from fac_bert.store.companions import carry_companions
from fac_bert.store.locating import public_name
from fac_bert.training.builtin import rounds
from fac_bert.training.builtin.composing import composed_posts, plea_of
from fac_bert.training.builtin.guessing import write_guess
from fac_bert.training.builtin.mixture import Mixture, mixture
from fac_bert.training.builtin.teaching import self_labelled, with_whole_pleas
from fac_bert.training.builtin.variation import MESSAGE_LANGUAGES, TWEETS, Variation
from fac_bert.training.calibration import fit_temperature
from fac_bert.training.job import Job
from fac_bert.training.phases import RECORDED_ARGUMENTS, announce, phase_arguments
from fac_bert.training.plans import SUPPORT
from fac_bert.training.preparing import Prepared
from fac_bert.training.recipes import RECIPES
from fac_bert.training.starting import new_model
from fac_bert.training.steps.finding import add_finders
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)

COMPOSED_POSTS = 4200
CLAIMED_POSTS = 150  # A language with fewer invented posts is not among the model's.
DESIGN = {"window_tokens": 128, "fold_text": True, "run_on_words": 0}
# How the finished model reads a post. None of it changes what the rounds learn.
READING = {
    "run_on_words": RECIPES["default"].config["run_on_words"],
    "hashtag_pile": 3,
    "urgency_floor": 0.45,
    "urgency_lean": 0.6,
    "danger_lean": -2.0,
    "place_lean": 0.5,
    "place_split_logit": 2.0,
    "negations": RECIPES["default"].config["negations"] + OTHER_LANGUAGES_NEGATIONS,
}
SHARED = {
    "num_train_epochs": 1,
    "per_device_train_batch_size": 32,
    "logging_steps": 0.125,
    "warmup_steps": 0.06,
    "layer_rate_decay": 1.0,
    "class_balance": 0.35,
    "token_dropout": 0.06,
}


class Round(NamedTuple):
    arguments: dict[str, Any]
    composed: int = 1  # Times `COMPOSED_POSTS`.
    tweet_copies: int = 0  # More, of the real tweets, each varied in its own way.
    message_copies: int = 0  # Likewise, of the real SMS. They are a fifteenth of the posts.
    labels_more: bool = False  # Whether the model first labels more posts itself.


ROUNDS = (
    Round({"learning_rate": 1.2e-3, "head_learning_rate": 3e-3, "teaching_weight": 0.5}),
    Round({"learning_rate": 1e-3, "head_learning_rate": 3e-3}, message_copies=2),
    Round(
        {"learning_rate": 8e-4, "head_learning_rate": 2e-3},
        composed=2,
        tweet_copies=1,
        message_copies=3,
        labels_more=True,
    ),
)


def train_builtin(job: Job, folder: Path, work: Path, given: dict[str, Any]) -> dict[str, Any]:
    """Save the model in `folder`, and beside it what the package ships. Returns its record.

    Each finished round is kept in `work`, from where the same command goes on if it was stopped.
    """
    posts = mixture(job.seed)
    model = _new_model(job.seed)
    train, validation = (rounds.corpus_for(each, model) for each in (posts.train, posts.validation))
    prepared = Prepared(replace(job, encoder=public_name(ENCODER.name)), model, train, validation)
    prepared = replace(prepared, tagged=prepared.rationales)
    announce(prepared)
    record = prepared.record()
    finished = rounds.FinishedRounds(work, {"record": record, "flags": given})
    if finished.logs:
        logger.info("Going on from round %d, which is in %s.", len(finished.logs), work)
        model = finished.model()
    model = to_best_device(model)
    for number, plan in enumerate(ROUNDS, 1):
        flags = SHARED | plan.arguments | given | {"output_dir": str(work)}
        arguments = phase_arguments(replace(job, seed=(job.seed + number) % 2**32), 2, flags)
        if number > len(finished.logs):
            lessons = _lessons(model, posts, number, job.seed)
            title = f"Round {number} of {len(ROUNDS)}"
            finished.add(model, rounds.train_round(model, lessons, arguments, title))
    record["arguments"] = {name: getattr(arguments, name) for name in RECORDED_ARGUMENTS}
    record["log_history"] = finished.logs[-1]

    words = {"number_words": number_words(), "courtesies": courtesies()}
    model.config.update(READING | words | {"languages": _languages(posts)})
    with fastest_matrix_library(model):
        model.config.temperature = fit_temperature(model.eval(), validation)
    model.companions = None  # Until its scores are known.
    model.save_pretrained(folder)
    record["validation"] = score_saved_model(folder, validation)
    carry_companions(model, record)
    model.save_pretrained(folder)
    write_pack(folder, ENCODER, rounds.ADAPTER_RANK * len(ROUNDS), folder / PACK_FOLDER)
    write_empty_graph(folder, folder / PACK_FOLDER)
    write_guess(model, posts, len(ROUNDS) * COMPOSED_POSTS, job.seed, folder / PACK_FOLDER)
    remove(work)
    return record


def _new_model(seed: int) -> FacBertModel:
    set_seed(seed)
    model = new_model(
        str(encoder_folder(ENCODER)),
        labels=sorted(CLASSES.values()),
        irrelevant_label=CLASSES["unrelated"],
        corpora=list(OPEN_CORPORA),
        **RECIPES["default"].config | SUPPORT | DESIGN,
    )
    add_finders(model, [finder.name for finder in FINDERS])
    return model


def _lessons(model: FacBertModel, posts: Mixture, number: int, seed: int) -> list[Post]:
    """They depend on nothing but the arguments, so a run that was stopped learns the same."""
    generator, plan = random.Random(f"round {number} of run {seed}"), ROUNDS[number - 1]
    lessons = [post.with_findings(plea=plea_of(post)) for post in posts.labelled_sample(generator)]
    for _ in range(plan.tweet_copies):
        tweets = (post for post in posts.labelled_sample(generator) if post.source in TWEETS)
        lessons += [post.with_findings(plea=plea_of(post)) for post in tweets]
    if number > 1:
        lessons = with_whole_pleas(model, lessons)
    lessons += [post for post in lessons if post.group in MESSAGE_LANGUAGES] * plan.message_copies
    if plan.labels_more:
        more = list(self_labelled(model, posts.unlabelled_sample(generator)))
        logger.info("The model labelled %d more posts itself.", len(more))
        lessons += more
    lessons += composed_posts(plan.composed * COMPOSED_POSTS, generator)
    vary = Variation(posts.train, generator, trusts_pleas=number > 1)
    return [each for post in lessons for each in vary(post)]


def _languages(posts: Mixture) -> list[str]:
    counts = Counter(post.group for post in posts.train if post.source == "invented")
    return [language for language, count in counts.most_common() if count >= CLAIMED_POSTS]
