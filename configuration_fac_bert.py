"""Everything that changes a FAC-BERT prediction. This file is copied into every saved model."""

from typing import TYPE_CHECKING, Any, ClassVar

from transformers import AutoConfig, PretrainedConfig

FORMAT_VERSION = 5

CHOICES: dict[str, tuple[Any, ...]] = {
    "encoder_kind": ("pretrained", "convolutional"),
    "phase": (1, 2),
    "vote_source": ("token", "context"),
    "highlight_rule": ("expected_f1", "top_attention", "above_mean_attention"),
}


class FacBertConfig(PretrainedConfig):
    """The settings of a `FacBertModel`. A field added later defaults to the earlier behaviour.

    Args:
        encoder_kind: "pretrained", or "convolutional" for the small encoder of a student.
        encoder_config: A pretrained encoder, whole, so that loading needs no other repository.
        convolution_vocabulary: The convolutional encoder's number of tokens.
        convolution_size: Its width.
        convolution_dilations: How far each of its layers looks to either side, in tokens.
        phase: 1 while only the tagger has been trained, 2 once the classifier has.
        tagger_size: Of the tagger's GRU. With 0 it has none, and reads the encoder's states.
        vote_size: Of the hidden layer between a token's embedding and its vote. 0 is none.
        tagger_by_class: Whether the tagger marks a rationale for each class. Their mean, weighted
            by the contextual classifier's probabilities, then chooses the highlight.
        support_weight: Outside training, the tagger's logit for a token gains this times its
            support: the chance that its vote is for the contextual classifier's class.
        support_threshold: Is first taken from the support, so a token with less is held back.
        gate_attention: Whether a token's attention is multiplied by the tagger's probability, so
            that a word on the edge of the highlight has little weight.
        vote_source: A token votes from its own embedding ("token") or from its contextual state
            ("context", as published).
        highlight_rule: "expected_f1" takes the tagger's most probable words, as many as maximise
            the expected Token-F1. "top_attention" takes the most attended words, as many as the
            tagger puts above 0.5 (as published). "above_mean_attention" needs no tagger.
        attention_floor: Outside training, "above_mean_attention" also takes the words above this
            share of the mean, while the highlight is under half of the post.
        cut_attention: Whether words outside the highlight lose their vote.
        finders: What the model finds beside the label: names of finders, such as "needs".
        finder_size: Of each one's hidden layer.
        places_by_form: Whether the head for places has logits for each way of writing a word, such
            as with a capital or as a hashtag. The encoder itself reads only lower case.
        place_lean: It is added to each word's logit of being in a place's name, since half a
            street's name finds no street.
        place_split_logit: Above it, a word begins another place than the one right before it.
        urgency_lean: Outside training, it is added to every vote on whether help is asked for,
            since to miss a call is worse than to read a post that is none.
        danger_lean: Likewise for the votes on whether a life is in danger. Below 0, it keeps a
            faint hint of danger from lifting a doubtful call above a sure one.
        urgency_floor: Outside training, a word is in the urgency's highlight if its probability is
            above this share of the most probable word's.
        number_words: The value of each word in which a count of people or an age may be written.
        normalize_text: Whether to apply NFKC, name emoji and split CamelCase hashtags.
        fold_text: Whether emoji and phone numbers are left out, decorated letters read as plain
            ones, and every number but 0 read as the same word.
        hashtag_pile: A post that ends in this many hashtags is also read without them. 0 turns
            that off. It needs `fold_text`.
        courtesies: Lowercase phrases such as "thank you". A post that ends in them, and in other
            words of theirs, is also read without them.
        skip_repetition: Whether a phrase that is said three times or more in a row is read once.
        negations: Lowercase words and phrases that the pipeline adds to a highlight in their
            sentence, so that "not flooded" is never shown as "flooded".
        refutations: Likewise, but also from a sentence nearby: "hoax", "not true".
        silent_token_ids: Special tokens and the unknown token, which get no attention.
        irrelevant_label: In a long post, the window least likely to have this label decides.
            With None, the most confident window does.
        minor_labels: Labels that count as irrelevant in that choice, if the model has them.
        window_tokens: The most tokens that the encoder sees at once, special tokens included.
        run_on_words: A post with more words than this in a row, and no punctuation among them, is
            read in parts too, like a long post. 0 turns that off.
        max_characters: A longer post gets the status `too_long`.
        temperature: Divides the logits before the pipeline's softmax. It changes no label.
        full_confidence_words: With fewer distinct words than this, the pipeline's probabilities
            are drawn towards chance. 0 turns that off.
        languages: Those of the training posts, as ISO 639 codes. They change no prediction.
        corpora: The named corpora that it learned from, whose terms go wherever its weights go.
    """

    model_type: ClassVar[str] = "fac-bert"

    format_version: int = FORMAT_VERSION
    encoder_kind: str = "pretrained"
    encoder_config: Any = None
    convolution_vocabulary: int | None = None
    convolution_size: int | None = None
    convolution_dilations: list[int] | None = None
    phase: int = 2
    tagger_size: int = 128
    tagger_bidirectional: bool = True
    tagger_by_class: bool = False
    support_weight: float = 0.0
    support_threshold: float = 0.0
    gate_attention: bool = False
    vote_source: str = "token"
    vote_size: int = 256
    head_dropout: float = 0.1
    highlight_rule: str = "expected_f1"
    attention_floor: float = 1.0
    cut_attention: bool = True
    finders: list[str] | None = None
    finder_size: int = 128
    places_by_form: bool = False
    place_lean: float = 0.0
    place_split_logit: float = 0.0
    urgency_lean: float = 0.0
    danger_lean: float = 0.0
    urgency_floor: float = 0.35
    number_words: dict[str, int] | None = None
    normalize_text: bool = True
    fold_text: bool = False
    hashtag_pile: int = 0
    courtesies: list[str] | None = None
    skip_repetition: bool = False
    negations: list[str] | None = None
    refutations: list[str] | None = None
    silent_token_ids: list[int] | None = None
    irrelevant_label: str | None = None
    minor_labels: list[str] | None = None
    window_tokens: int = 64
    run_on_words: int = 0
    max_characters: int = 20_000
    temperature: float = 1.0
    full_confidence_words: int = 3
    languages: list[str] | None = None
    corpora: list[str] | None = None

    if TYPE_CHECKING:  # The inherited ones may be None, and these never are.
        num_labels: int
        label2id: dict[str, int]

    def __init__(self, **kwargs: Any) -> None:
        # Only recent releases of `transformers` make a dataclass of a config.
        for name in FacBertConfig.__annotations__.keys() - {"model_type"}:
            setattr(self, name, kwargs.pop(name, getattr(self, name)))
        if self.format_version > FORMAT_VERSION:
            raise ValueError(
                f"the model has format version {self.format_version}, and this release reads up "
                f"to {FORMAT_VERSION}. Upgrade fac-bert."
            )
        for name, choices in CHOICES.items():
            if getattr(self, name) not in choices:
                raise ValueError(f"{name} is {getattr(self, name)!r}. Use one of {choices}.")
        if not self.temperature > 0:
            raise ValueError(f"temperature is {self.temperature}. Use a number above 0.")
        if self.encoder_kind == "pretrained" and self.encoder_config is None:
            self.encoder_config = {}
        if isinstance(self.encoder_config, dict):
            self.encoder_config = AutoConfig.for_model(
                **{"model_type": "bert"} | self.encoder_config
            )
        # Set here, not by the pipeline, so that every way of saving the model keeps them.
        kwargs["custom_pipelines"] = {
            "text-classification": {
                "impl": "pipeline_fac_bert.FacBertPipeline",
                "pt": ["AutoModel"],
                "type": "text",
            }
        }
        kwargs["auto_map"] = {
            "AutoConfig": "configuration_fac_bert.FacBertConfig",
            "AutoModel": "modeling_fac_bert.FacBertModel",
            "AutoModelForSequenceClassification": "modeling_fac_bert.FacBertModel",
        }
        temperature = self.temperature
        super().__init__(**kwargs)
        self.temperature = temperature  # `transformers` 4 resets it, as a setting for generation.
        self.label2id = {label: index for index, label in enumerate(self.labels)}

    @property
    def sub_configs(self) -> dict[str, Any]:
        return {} if self.encoder_config is None else {"encoder_config": AutoConfig}

    @property
    def state_size(self) -> int:
        """The width of the encoder's output."""
        return self.convolution_size or self.encoder_config.hidden_size

    @property
    def labels(self) -> list[str]:
        """The label names, in the order of the logits."""
        return [label for _, label in sorted((self.id2label or {}).items())]


FacBertConfig.register_for_auto_class()
