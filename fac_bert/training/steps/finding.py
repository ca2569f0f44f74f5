"""Teaching the finders: adding their heads, and gathering their targets and losses."""

from collections.abc import Iterable
from typing import Any

from configuration_fac_bert import FORMAT_VERSION
from fac_bert.corpora.findings import Findings
from fac_bert.model.finders.finder import Arrays, Tokens
from fac_bert.model.finders.known import finders_named
from fac_bert.model.processing import NO_WORD
from fac_bert.training.steps.objective import Terms
from modeling_fac_bert import FacBertModel, FacBertOutput

TARGET_PREFIX = "targets."  # An example's key goes on with the finder's name and the target's.


def add_finders(model: FacBertModel, names: Iterable[str]) -> None:
    """Give the model those of these heads whose output it lacks."""
    had = {finder.output for finder in finders_named(list(model.finders))}
    new = (f.name for f in finders_named(list(names)) if not (f.is_retired or f.output in had))
    wanted = finders_named({*new, *model.finders})
    for finder in wanted:
        if finder.name not in model.finders:
            model.config.update({**finder.settings, "format_version": FORMAT_VERSION})
            model.finders[finder.name] = head = finder.head(model.config).to(model.device)
            head.start()
    model.config.finders = [finder.name for finder in wanted] or None


def finder_targets(findings: Findings, tokens: Tokens, config: Any) -> Arrays:
    return {
        f"{TARGET_PREFIX}{finder.name}.{name}": targets
        for finder in finders_named(config.finders)
        for name, targets in finder.targets(findings, tokens, config).items()
    }


def finder_terms(output: FacBertOutput, inputs: dict[str, Any], config: Any) -> Terms:
    terms: Terms = {}
    for finder in finders_named(config.finders):
        prefix = f"{TARGET_PREFIX}{finder.name}."
        if own := {k.removeprefix(prefix): v for k, v in inputs.items() if k.startswith(prefix)}:
            outputs = (output[name] for name in finder.outputs)
            losses = finder.loss(*outputs, is_word=inputs["word_ids"] != NO_WORD, **own)
            terms[f"{finder.name}_loss"] = finder.loss_weight, losses
    return terms
