"""The two phases, as `Trainer` subclasses that take posts with their labels and rationales."""

from collections import defaultdict
from contextlib import nullcontext
from typing import Any

import torch
from datasets import Dataset
from torch import Tensor
from torch.utils.data import DataLoader
from transformers import TrainingArguments

from fac_bert.corpora.corpus import (
    FEATURES,
    findings_of,
    labelled_only,
    load_corpus,
    respell_labels,
)
from fac_bert.corpora.findings import finders_taught_by
from fac_bert.errors import FacBertError
from fac_bert.evaluation.run import score_results
from fac_bert.inference.hardware import mixed_precision
from fac_bert.inference.predict import predict_texts
from fac_bert.model.processing import NO_TARGET, NO_WORD
from fac_bert.training.arguments import FacBertTrainingArguments, own_arguments
from fac_bert.training.pushing import CardWritingTrainer
from fac_bert.training.steps.batches import Collator, SeededLengthSampler
from fac_bert.training.steps.examples import (
    Example,
    class_examples,
    is_annotated,
    tagging_examples,
)
from fac_bert.training.steps.finding import add_finders, finder_terms
from fac_bert.training.steps.losses import inverse_frequency_weights, tagging_loss
from fac_bert.training.steps.objective import Terms, class_terms, tagger_logits
from fac_bert.training.steps.rates import set_dropout, set_rates
from modeling_fac_bert import FacBertModel, FacBertOutput

LOGGED_SCORES = ("macro_f1", "token_f1", "token_f1_informative")
NO_RATIONALES = (
    "no training post has a rationale, which phase 1 learns from. "
    "Add some, raise the budget, or train phase 2 alone."
)


class _PhaseTrainer(CardWritingTrainer):
    """What the phases share: encoding, learning rates, and the logs of each part of the loss."""

    loss_is_scaled_for_ga = False  # compute_loss returns a mean, for Trainer to divide.
    model: FacBertModel
    args: FacBertTrainingArguments
    train_dataset: Any
    _target_name: str  # What `compute_metrics` gets as labels. Every batch has it.

    def __init__(
        self,
        model: FacBertModel,
        args: TrainingArguments | None = None,
        *,
        train_dataset: Dataset | None = None,
        eval_dataset: Dataset | None = None,
        processing_class: Any = None,
        **kwargs: Any,
    ) -> None:
        if processing_class is not None:
            model.tokenizer = processing_class
        if model.tokenizer is None:
            raise FacBertError("the model has no tokenizer. Pass one as processing_class.")
        args = own_arguments(args)
        args.remove_unused_columns = False
        args.label_names = [self._target_name]
        if args.tagging_weight is None:
            args.tagging_weight = float(model.config.highlight_rule == "expected_f1")
        if kwargs.get("compute_loss_func"):
            raise FacBertError("compute_loss_func is not used. Override compute_loss instead.")
        kwargs.setdefault("data_collator", Collator(model.tokenizer.pad_token_id))
        self.model = model
        corpus = None if train_dataset is None else self._corpus(train_dataset)
        taught = set() if corpus is None else finders_taught_by(findings_of(corpus))
        self._trained_finders = list(model.finders)
        add_finders(model, taught)
        super().__init__(
            model, args, eval_dataset=eval_dataset, processing_class=model.tokenizer, **kwargs
        )
        # Accelerate won't prepare a model twice, which would leave a second phase with neither
        # mixed precision nor shared gradients.
        self.accelerator.unwrap_model(model, keep_fp32_wrapper=False)
        if "_is_accelerate_prepared" in vars(model):
            del model._is_accelerate_prepared
        self._loss_parts: defaultdict[str, list[Tensor]] = defaultdict(list)
        self._evaluation: tuple[Any, Dataset, list[Example]] | None = None
        self._scored: Dataset | None = None
        with mixed_precision(model.device.type) if args.bf16 else nullcontext():
            self._begin_phase(corpus)  # Phase 2 begins by tagging every post.
        for name, finder in model.finders.items():
            finder.requires_grad_(name in taught)
        labels = [each["labels"] for each in self.train_dataset or () if "labels" in each]
        self._class_weights = inverse_frequency_weights(
            labels, model.config.num_labels, args.class_balance
        )
        if args.freeze_word_embeddings:
            model.get_input_embeddings().requires_grad_(False)
        if args.freeze_encoder:
            model.encoder.requires_grad_(False)
        if args.encoder_dropout is not None:
            set_dropout(model.encoder, args.encoder_dropout)
        if eval_dataset is not None and not isinstance(eval_dataset, dict):
            self._evaluation = (eval_dataset, *self._encoded(eval_dataset))

    def _begin_phase(self, corpus: Dataset | None) -> None:
        """Mark the model's phase, choose what learns, and set `train_dataset`."""
        raise NotImplementedError

    def _examples(self, corpus: Dataset) -> list[Example]:
        raise NotImplementedError

    def _corpus(self, dataset: Dataset) -> Dataset:
        is_corpus = isinstance(dataset, Dataset) and FEATURES.items() <= dataset.features.items()
        corpus = labelled_only(dataset if is_corpus else load_corpus(dataset))
        return respell_labels(corpus, self.model.config.labels)

    def _encoded(self, dataset: Dataset) -> tuple[Dataset, list[Example]]:
        if self._evaluation and self._evaluation[0] is dataset:
            return self._evaluation[1:]
        corpus = self._corpus(dataset)
        return corpus, self._examples(corpus)

    def _run(self, model: Any, inputs: dict[str, Any]) -> FacBertOutput:
        input_ids, word_ids = inputs["input_ids"], inputs["word_ids"]
        if self.model.training and self.args.token_dropout:
            tokenizer = self.model.tokenizer
            blanks = (tokenizer.mask_token_id, tokenizer.unk_token_id, tokenizer.pad_token_id)
            dropped = torch.rand(input_ids.shape, device=input_ids.device) < self.args.token_dropout
            blank = next(token for token in blanks if token is not None)
            input_ids = input_ids.masked_fill(dropped & (word_ids != NO_WORD), blank)
        return model(
            input_ids=input_ids, attention_mask=inputs["attention_mask"], word_ids=word_ids
        )

    def _class_terms(
        self, output: FacBertOutput, inputs: dict[str, Any], rationale: Tensor | None
    ) -> Terms:
        labels, config = inputs["labels"], self.model.config
        return class_terms(output, labels, rationale, self._class_weights, self.args, config)

    def _train_classifier(self, is_trained: bool) -> None:
        model = self.model
        model.requires_grad_(is_trained)
        model.encoder.requires_grad_(True)
        uses_context = model.token_voter is None or self.args.context_weight > 0
        model.context_voter.requires_grad_(is_trained and uses_context)

    def _total(self, terms: Terms, posts: Tensor | int) -> Tensor:
        parts = {name: losses.sum() / posts for name, (_, losses) in terms.items()}
        if self.model.training:
            for name, value in parts.items():
                self._loss_parts[name].append(value.detach())
        return torch.stack([terms[name][0] * value for name, value in parts.items()]).sum()

    def log(self, logs: dict[str, float], start_time: float | None = None) -> None:
        if "loss" in logs:
            for name, values in self._loss_parts.items():
                logs[name] = self.accelerator.reduce(torch.stack(values).mean(), "mean").item()
            self._loss_parts.clear()
        super().log(logs, start_time)

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        is_new = self.optimizer is None
        optimizer = super().create_optimizer(model)
        if is_new:
            set_rates(optimizer, self.model, self.args, self._trained_finders)
        return optimizer

    def get_eval_dataloader(self, eval_dataset: Any = None) -> Any:
        dataset: Any = self.eval_dataset if eval_dataset is None else eval_dataset
        if isinstance(dataset, str):
            dataset = self.eval_dataset[dataset]  # type: ignore[index]
        if dataset is None:
            raise FacBertError("there is nothing to evaluate on. Pass an eval_dataset.")
        self._scored, examples = self._encoded(dataset)
        # In their own order, where the stock loader would shuffle them into groups by length.
        loader: Any = DataLoader(examples, self.args.eval_batch_size, collate_fn=self.data_collator)  # type: ignore[arg-type]
        return self.accelerator.prepare(loader)

    def get_test_dataloader(self, test_dataset: Any) -> Any:
        raise FacBertError("a trainer doesn't predict. Use FacBertPipeline(trainer.model).")

    def _get_train_sampler(self, train_dataset: Any = None) -> Any:
        if self.args.train_sampling_strategy != "group_by_length":
            return super()._get_train_sampler(train_dataset)
        args = self.args
        return SeededLengthSampler(
            [len(example["input_ids"]) for example in train_dataset or self.train_dataset],
            batch_size=args.train_batch_size * args.gradient_accumulation_steps,
            seed=args.seed if args.data_seed is None else args.data_seed,
        )

    def evaluation_loop(self, *args: Any, **kwargs: Any) -> Any:
        """Add the scores that `fac-bert evaluate` gives: of whole posts, and in words."""
        output: Any = super().evaluation_loop(*args, **kwargs)
        assert self._scored is not None
        predictions = list(predict_texts(self.model, self._scored["text"][:]))
        scores = score_results(self._scored, predictions, self.model.config)
        for name in LOGGED_SCORES:
            if scores[name] is not None:
                output.metrics[f"{kwargs.get('metric_key_prefix', 'eval')}_{name}"] = scores[name]
        return output


class FacBertPhase1Trainer(_PhaseTrainer):
    """Trains the encoder and the tagger on the posts that have rationales (Eq. 1).

    The datasets have a text, a label and a rationale column, in any form that `train` reads.
    """

    _target_name = "rationale_targets"

    def _begin_phase(self, corpus: Dataset | None) -> None:
        self.model.config.phase = 1
        self._train_classifier(self.args.class_weight > 0)
        self.model.tagger.requires_grad_(True)
        if corpus is not None:
            examples = self._examples(corpus)
            if not (annotated := list(filter(is_annotated, examples))):
                raise FacBertError(NO_RATIONALES)
            self.train_dataset = examples if self.args.keep_unannotated else annotated

    def _examples(self, corpus: Dataset) -> list[Example]:
        labelled = self.model.config.tagger_by_class or self.args.class_weight > 0
        return tagging_examples(corpus, self.model, labelled=labelled)

    def compute_loss(
        self,
        model: Any,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Any = None,
    ) -> Any:
        if self.args.keep_unannotated and self.model.training:
            inputs = _annotated_rows(inputs)
        output, targets = self._run(model, inputs), inputs["rationale_targets"]
        terms = {"tagging_loss": (1.0, tagging_loss(tagger_logits(output, inputs), targets))}
        if self.args.class_weight:
            # A long post's label is not about its windows that hold no rationale.
            counts = (targets > 0).any(-1)
            for name, (weight, losses) in self._class_terms(output, inputs, targets).items():
                terms[name] = self.args.class_weight * weight, losses * counts
        terms |= finder_terms(output, inputs, self.model.config)
        loss = self._total(terms, (targets != NO_TARGET).any(-1).sum().clamp(min=1))
        return (loss, output) if return_outputs else loss


def _annotated_rows(inputs: dict[str, Tensor]) -> dict[str, Tensor]:
    """The others would cost time and add no loss. A batch with none keeps one, to make its step."""
    kept = (inputs["rationale_targets"] != NO_TARGET).any(-1)
    kept[0] |= ~kept.any()
    return {name: column[kept] for name, column in inputs.items()}


class FacBertPhase2Trainer(_PhaseTrainer):
    """Trains the classifier, with its attention aligned to the phase-1 tagger (Eq. 4 and 5).

    Give it the model that phase 1 trained. One whose `highlight_rule` is "above_mean_attention"
    needs no phase 1, and learns from the labels alone.
    """

    _target_name = "labels"

    def _begin_phase(self, corpus: Dataset | None) -> None:
        model = self.model
        if corpus is not None:
            self.train_dataset = self._examples(corpus)
        model.config.phase = 2
        self._train_classifier(True)
        model.tagger.requires_grad_(self._uses_tagger and bool(self.args.tagging_weight))

    @property
    def _uses_tagger(self) -> bool:
        return self.model.config.highlight_rule != "above_mean_attention"

    def _examples(self, corpus: Dataset) -> list[Example]:
        return class_examples(
            corpus, self.model, use_tagger=self._uses_tagger, sharpness=self.args.target_sharpness
        )

    def compute_loss(
        self,
        model: Any,
        inputs: dict[str, Any],
        return_outputs: bool = False,
        num_items_in_batch: Any = None,
    ) -> Any:
        output, args = self._run(model, inputs), self.args
        rationale = inputs["rationale_probability"] if self._uses_tagger else None
        terms = self._class_terms(output, inputs, rationale)
        if self._uses_tagger and args.tagging_weight:
            losses = tagging_loss(tagger_logits(output, inputs), inputs["rationale_targets"])
            terms["tagging_loss"] = args.tagging_weight, losses
        terms |= finder_terms(output, inputs, self.model.config)
        loss = self._total(terms, len(inputs["labels"]))
        return (loss, output) if return_outputs else loss
