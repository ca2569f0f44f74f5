"""Which files a model's repository gets."""

import logging
from pathlib import Path

from fac_bert.model.copies import new_copies
from fac_bert.model.folder import (
    CARD_FILE,
    MARKED_FILES,
    REQUIREMENTS_FILE,
    Files,
    is_users_own,
    published_files,
)
from fac_bert.store.card.audit_section import add_builtin_verdicts
from fac_bert.store.companions import REQUIREMENTS, carry_companions
from fac_bert.store.folders import distillation_of, record_of
from fac_bert.store.locating import ModelSource, is_builtin
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)


def model_files(source: ModelSource, model: FacBertModel | None, spare_folder: Path) -> Files:
    """`model` is what `source` holds, or None for an export. Its folder is never changed."""
    folder = Path(source)
    if is_users_own(card := folder / CARD_FILE):
        logger.warning("%s is your own, and becomes the model's card.", card)
    # The built-in model's folder in the cache may be an earlier release's, so it is never sent.
    if model is None or (not is_builtin(source) and _is_current(folder)):
        return published_files(folder)
    carry_companions(model, record_of(source), distillation_of(source))
    model.save_pretrained(spare_folder)
    if is_builtin(source):
        add_builtin_verdicts(spare_folder)
    return published_files(spare_folder) | ({CARD_FILE: card} if card.is_file() else {})


def _is_current(folder: Path) -> bool:
    """A checkpoint has no card, and an earlier release's code may not run on an endpoint."""
    code = {folder / f"{name}.py": text.encode() for name, text in new_copies().items()}
    return (
        published_files(folder).keys() >= set(MARKED_FILES)
        and (folder / REQUIREMENTS_FILE).read_bytes() == REQUIREMENTS.encode()
        and all(path.read_bytes() == text for path, text in code.items() if path.exists())
    )
