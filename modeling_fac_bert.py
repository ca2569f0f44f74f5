"""FAC-BERT: a shared encoder, a rationale tagger and an attention classifier.

Nguyen & Rudra, "Learning Faithful Attention for Interpretable Classification of Crisis-Related
Microblogs under Constrained Human Budget", WWW 2023. This file is copied into every saved model.
"""

import copy
import inspect
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer, PreTrainedModel
from transformers.models.auto.tokenization_auto import get_tokenizer_config
from transformers.utils import ModelOutput

from configuration_fac_bert import FacBertConfig
from fac_bert.model.companions import Companions, companions_at
from fac_bert.model.copies import write_code
from fac_bert.model.finders.finder import with_fields
from fac_bert.model.finders.heads import Reading
from fac_bert.model.finders.known import FINDERS, finders_named
from fac_bert.model.folder import PushesWholeFolder, push, write_companions
from fac_bert.model.highlighting import highlight_outputs
from fac_bert.model.layers import RationaleTagger, masked_softmax, new_encoder, weighted_sum
from fac_bert.model.processing import NO_WORD, prepare_tokenizer
from fac_bert.model.voting import VOTE_SOURCES

HUB_OPTIONS = ("cache_dir", "force_download", "local_files_only", "revision", "subfolder", "token")
RESERVED_POSITIONS = 2  # RoBERTa and its kin keep two rows of their position table for padding.


@dataclass
@with_fields(name for finder in FINDERS for name in finder.outputs)
class FacBertOutput(ModelOutput):
    """What `FacBertModel` returns. Always `logits == (attention[..., None] * votes).sum(1)`.

    After these fields come the finders' logits, such as `urgency_logits`. Each is described in its
    finder's file, and is None unless `config.finders` names that finder.

    Args:
        loss: Plain cross-entropy, when `labels` are given.
        logits: (batch, labels).
        attention: (batch, tokens), after any cut. Zero on padding, special and unknown tokens.
        votes: (batch, tokens, labels), bias included.
        rationale_logits: (batch, tokens), from the tagger, with what `support_weight` adds.
        highlight: (batch, tokens), true on the tokens of the highlighted words.
        attention_before_cut: (batch, tokens).
        context_logits: (batch, labels), from the published classifier on the contextual states.
        context_attention: (batch, tokens), before a gate too, as that classifier and the alignment
            loss see it. None if there is no gate.
        class_rationale_logits: (batch, tokens, labels), if the tagger has a set for each class.
    """

    loss: Tensor | None = None
    logits: Tensor | None = None
    attention: Tensor | None = None
    votes: Tensor | None = None
    rationale_logits: Tensor | None = None
    highlight: Tensor | None = None
    attention_before_cut: Tensor | None = None
    context_logits: Tensor | None = None
    context_attention: Tensor | None = None
    class_rationale_logits: Tensor | None = None


class FacBertModel(PushesWholeFolder, PreTrainedModel):
    """Classifies a post by an attention-weighted sum of its tokens' votes.

    The model carries its `tokenizer` and its card, so that whatever saves it writes a whole folder.
    """

    config_class = FacBertConfig
    config: FacBertConfig
    companions: Companions | None = None
    base_model_prefix = "encoder"
    supports_gradient_checkpointing = True
    _supports_sdpa = True

    def __init__(self, config: FacBertConfig) -> None:
        super().__init__(config)
        self.tokenizer: Any = None
        self.encoder = new_encoder(config)
        hidden_size = config.state_size
        self.tagger = RationaleTagger(config)
        self.attention_scorer = nn.Sequential(
            nn.Linear(hidden_size, hidden_size, bias=False),
            nn.Tanh(),
            nn.Linear(hidden_size, 1, bias=False),
        )
        self.dropout = nn.Dropout(config.head_dropout)
        self.context_voter = nn.Linear(hidden_size, config.num_labels)
        embedding_size = self.encoder.get_input_embeddings().embedding_dim
        self.token_voter = VOTE_SOURCES[config.vote_source].new_voter(config, embedding_size)
        self.finders = nn.ModuleDict(
            {finder.name: finder.head(config) for finder in finders_named(config.finders)}
        )
        self.post_init()

    def _init_weights(self, module: nn.Module) -> None:
        # The inherited method skips a GRU, which would leave it as uninitialised memory.
        if isinstance(module, nn.GRU):
            module.reset_parameters()
        else:
            super()._init_weights(module)

    @classmethod
    def from_encoder(
        cls, encoder: str | os.PathLike[str], *, labels: Sequence[str], **settings: Any
    ) -> Self:
        """A pretrained encoder under new heads. `settings` are fields of `FacBertConfig`."""
        pretrained = AutoModel.from_pretrained(
            encoder, dtype=torch.float32, trust_remote_code=False
        )
        tokenizer = prepare_tokenizer(
            AutoTokenizer.from_pretrained(encoder, trust_remote_code=False)
        )
        encoder_config = copy.deepcopy(pretrained.config)
        encoder_config.name_or_path = ""  # It may be a local path, and configs get published.
        config = FacBertConfig(
            encoder_config=encoder_config,
            id2label=dict(enumerate(labels)),
            silent_token_ids=sorted(tokenizer.all_special_ids),
            **settings,
        )
        positions = getattr(encoder_config, "max_position_embeddings", 512) - RESERVED_POSITIONS
        config.window_tokens = min(config.window_tokens, positions)
        tokenizer.model_max_length = min(tokenizer.model_max_length, positions)
        model = cls(config)
        weights = pretrained.state_dict()
        model.encoder.load_state_dict({name: weights[name] for name in model.encoder.state_dict()})
        model.tokenizer = tokenizer
        return model

    @classmethod
    def from_pretrained(cls, pretrained_model_name_or_path: Any, *args: Any, **kwargs: Any) -> Any:
        source = pretrained_model_name_or_path
        options = {name: kwargs[name] for name in HUB_OPTIONS if name in kwargs}
        loaded: Any = super().from_pretrained(source, *args, **kwargs)
        model = loaded[0] if isinstance(loaded, tuple) else loaded  # output_loading_info
        if source is not None and get_tokenizer_config(source, **options):
            tokenizer = AutoTokenizer.from_pretrained(
                source, config=model.config, trust_remote_code=False, **options
            )
            model.tokenizer = prepare_tokenizer(tokenizer)
        if source is not None:
            model.companions = companions_at(source, options, model)
        return loaded

    def save_pretrained(
        self,
        save_directory: Any,
        is_main_process: bool = True,
        state_dict: Any = None,
        push_to_hub: bool = False,
        *args: Any,
        **kwargs: Any,
    ) -> None:
        saving = inspect.signature(super().save_pretrained).parameters.keys() - {"token"}
        pushing = {name: kwargs.pop(name) for name in kwargs.keys() - saving}

        def save(folder: Any) -> None:
            weights = copy.copy(state_dict)  # Saving empties it.
            PreTrainedModel.save_pretrained(
                self, folder, is_main_process, weights, False, *args, **kwargs
            )
            if is_main_process:
                write_code(Path(folder))
            if is_main_process and self.tokenizer is not None:
                self.tokenizer.save_pretrained(folder)
            if is_main_process and self.companions:
                write_companions(self.companions.describing(self), Path(folder))

        save(save_directory)
        if push_to_hub and is_main_process:
            push(
                save, pushing.pop("repo_id", Path(save_directory).name), self.model_tags, **pushing
            )

    def forward(
        self,
        input_ids: Tensor,
        attention_mask: Tensor | None = None,
        token_type_ids: Tensor | None = None,
        word_ids: Tensor | None = None,
        labels: Tensor | None = None,
        return_dict: bool = True,
    ) -> Any:
        """Classify a right-padded batch, and return a `FacBertOutput`.

        `word_ids` (batch, tokens) number the words from 0, with -1 on special tokens and padding;
        without them each token is a word. `token_type_ids` are ignored: a post is one segment.
        """
        if attention_mask is None:
            attention_mask = torch.ones_like(input_ids)
        if word_ids is None:
            word_ids = torch.arange(input_ids.shape[1], device=input_ids.device).expand_as(
                input_ids
            )
        readable = attention_mask.bool() & (word_ids != NO_WORD)
        for token in self.config.silent_token_ids or []:  # ONNX has no `isin`.
            readable = readable & (input_ids != token)

        # (batch, tokens, hidden)
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask)[0]
        # From here on float32, so that the sum of votes is exact under mixed precision too.
        tagged = self.tagger(states, attention_mask).float()
        scores = self._attention_scores(states)
        context_attention = masked_softmax(scores, readable)  # Eq. 2
        context_votes = self.context_voter(self._with_dropout(states)).float()
        context_logits = weighted_sum(context_attention, context_votes)  # Eq. 3

        votes = VOTE_SOURCES[self.config.vote_source].votes(self, input_ids, context_votes)
        highlighted = highlight_outputs(
            self.config,
            training=self.training,
            scores=scores,
            context_attention=context_attention,
            context_logits=context_logits,
            tagged=tagged,
            votes=votes,
            word_ids=word_ids,
            readable=readable,
        )
        logits = weighted_sum(highlighted["attention"], votes)

        output = FacBertOutput(
            loss=None if labels is None else nn.functional.cross_entropy(logits, labels),
            logits=logits,
            votes=votes,
            context_logits=context_logits,
            **highlighted,
            **self._find(input_ids, word_ids, states, readable),
        )
        return output if return_dict else output.to_tuple()

    def _find(
        self, input_ids: Tensor, word_ids: Tensor, states: Tensor, readable: Tensor
    ) -> dict[str, Any]:
        found: dict[str, Any] = {}
        if finders := finders_named(self.config.finders):
            embeddings = self.encoder.get_input_embeddings()(input_ids)
            reading = Reading(states, embeddings, word_ids, readable, self.config)
            for finder in finders:
                found |= zip(finder.outputs, self.finders[finder.name](reading), strict=True)
        return found

    def _attention_scores(self, states: Tensor) -> Tensor:
        """The last product is never autocast: in 16 bits, the most attended words would tie."""
        project, squash, score = self.attention_scorer
        hidden = squash(project(states).to(score.weight.dtype))
        with torch.autocast(states.device.type, enabled=False):
            return score(hidden)[..., 0].float()

    def _with_dropout(self, states: Tensor) -> Tensor:
        """One mask for a whole post, which equals the published dropout on the pooled vector."""
        if not self.dropout.training:
            return states
        return states * self.dropout(torch.ones_like(states[:, :1]))


FacBertModel.register_for_auto_class("AutoModel")
