"""Models whose faithfulness is known, because their weights are set by hand."""

from dataclasses import dataclass

import torch
from torch import nn

from configuration_fac_bert import FacBertConfig
from fac_bert.audit.cases import Subject
from fac_bert.experiments.baselines.attention_classifier import word_tokenizer
from fac_bert.inference.predict import predict_texts
from fac_bert.model.layers import masked_softmax
from modeling_fac_bert import FacBertOutput

LABELS = ["chat", "rescue", "roads"]
KEYWORDS = {"trapped": 1, "stranded": 1, "collapsed": 2, "blocked": 2}
FILLERS = ["the", "market", "today", "school", "river", "near", "we", "hear"]


@dataclass
class Keywords:
    """A keyword votes for its class, and every other word for "chat"."""

    attended: dict[str, float]  # Attention scores. The words above 0 are the highlight.
    votes_see_the_post: bool = False
    cut: bool = False

    def __call__(self, **config):
        return _Model(self, FacBertConfig(id2label=dict(enumerate(LABELS)), **config))


class _Model(nn.Module):
    device = torch.device("cpu")

    def __init__(self, design, config):
        super().__init__()
        self.design, self.config = design, config
        self.config.irrelevant_label = "chat"
        self.tokenizer = word_tokenizer([*KEYWORDS, *FILLERS])
        words = self.tokenizer.convert_ids_to_tokens(range(len(self.tokenizer)))
        votes = torch.eye(3)[[KEYWORDS.get(word, 0) for word in words]] * torch.tensor([2, 6, 6])
        self.embeddings = nn.Embedding.from_pretrained(votes)
        self.scores = torch.tensor([design.attended.get(word, -1.0) for word in words])

    def get_input_embeddings(self):
        return self.embeddings

    def forward(self, input_ids, attention_mask, word_ids):
        real, votes, scores = word_ids >= 0, self.embeddings(input_ids), self.scores[input_ids]
        if self.design.votes_see_the_post:
            votes = (votes * real[..., None]).amax(1, keepdim=True).expand_as(votes)
        before_cut = masked_softmax(scores, real)
        highlight = real & ((scores > 0) | (before_cut == before_cut.amax(-1, keepdim=True)))
        attention = masked_softmax(scores, highlight) if self.design.cut else before_cut
        return FacBertOutput(
            logits=(attention[..., None] * votes).sum(1),
            attention=attention,
            votes=votes,
            highlight=highlight,
            attention_before_cut=before_cut,
        )


_GRADED = {word: -0.3 * place for place, word in enumerate(FILLERS)}
FAITHFUL = Keywords(_GRADED | dict.fromkeys(KEYWORDS, 4.0))
# Every state carries the class, and attention rests on a word that has nothing to do with it.
UNFAITHFUL = Keywords(
    _GRADED | {"the": 4.0} | dict.fromkeys(KEYWORDS, -4.0), votes_see_the_post=True
)
# Its highlights are right, but its attention decides nothing.
PLAUSIBLE = Keywords(FAITHFUL.attended, votes_see_the_post=True)


def audited(model, texts):
    subject = Subject(model)
    return subject, subject.cases(dict(enumerate(predict_texts(model, texts))))
