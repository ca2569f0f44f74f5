"""What the model adds to its own lessons between two rounds."""

from collections.abc import Iterator
from dataclasses import replace

from fac_bert.corpora.builtin.post import Post
from fac_bert.inference.hardware import fastest_matrix_library, mixed_precision
from fac_bert.inference.predict import predict_texts
from fac_bert.model.results import Prediction
from fac_bert.training.builtin.mixture import with_defaults
from fac_bert.training.builtin.variation import without_plea
from modeling_fac_bert import FacBertModel

PLAIN_CALL_LOGIT = 2.5  # Of what is left of a call. Below it, that is only background.


def self_labelled(model: FacBertModel, posts: list[Post]) -> Iterator[Post]:
    """The posts to which the contextual classifier gives a label that their own class allows.

    Most are not in English, and this is how the votes come to know those languages' words.
    """
    for post, each in zip(posts, _predictions(model, posts), strict=True):
        label = each.label and model.config.labels[each.output["context_logits"].argmax()]
        if label and label in post.possible_labels:
            yield with_defaults(replace(post, label=label))


def with_whole_pleas(model: FacBertModel, posts: list[Post]) -> list[Post]:
    """A plea takes in the words that would still make its post a call after it was erased.

    Rationales were marked for the class, and often leave out a second plea or a "please help".
    """
    calls = [
        at for at, post in enumerate(posts) if post.findings.plea and post.source != "composed"
    ]
    rests, whole = [without_plea(posts[at]) for at in calls], posts.copy()
    for at, rest in zip(calls, _predictions(model, rests), strict=True):
        if rest.output and rest.output["urgency_logits"][0] > PLAIN_CALL_LOGIT:
            whole[at] = posts[at].with_findings(
                plea=[*posts[at].findings.plea, *rest.urgency_spans]
            )
    return whole


def _predictions(model: FacBertModel, posts: list[Post]) -> list[Prediction]:
    with fastest_matrix_library(model), mixed_precision(model.device.type):
        return list(predict_texts(model, [post.text for post in posts]))
