"""The weights that the guess starts from, which sets the order of reading."""

import random
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.inference.guess import GUESS_FILE, bags_of
from fac_bert.model.blocks import BlockEncoder
from fac_bert.training.builtin.composing import composed_posts
from fac_bert.training.builtin.mixture import Mixture
from modeling_fac_bert import FacBertModel

ASKING = {CLASSES["requests"], CLASSES["missing"]}  # A post that can be neither is no call.


def write_guess(model: FacBertModel, posts: Mixture, composed: int, seed: int, pack: Path) -> None:
    """It is linear in the embeddings, so a token that no post had gets a weight too."""
    lessons = [
        *(post for post in posts.train if post.findings.asks is not None),
        *posts.names,
        *composed_posts(composed, random.Random(f"guess {seed}")),
        *(p for own in posts.unlabelled.values() for p in own if _is_no_call(p)),
    ]
    embeddings = model.encoder.get_input_embeddings().weight.detach().float().cpu().numpy()
    bags = bags_of([post.text for post in lessons], BlockEncoder(model.tokenizer, model.config))
    features = [
        embeddings[tokens].sum(0) / max(len(tokens), 1) ** 0.5
        for tokens in np.split(bags.tokens, np.cumsum(bags.counts)[:-1])
    ]
    fitted = LogisticRegression(max_iter=1000).fit(features, [post.is_call for post in lessons])
    table = np.append(embeddings @ fitted.coef_[0].astype(np.float32), fitted.intercept_)
    np.save(pack / GUESS_FILE, table.astype(np.float16))


def _is_no_call(post: Post) -> bool:
    return ASKING.isdisjoint(post.possible_labels)
