"""`fac-bert publish`: a model's folder, and a Space for it, to the Hub."""

import logging
import os

from huggingface_hub import constants, get_token
from huggingface_hub.errors import HFValidationError
from huggingface_hub.utils import validate_repo_id

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.scratch import scratch_folder
from fac_bert.hub.check import check_in_clean_process
from fac_bert.hub.contents import model_files
from fac_bert.hub.repository import Repository
from fac_bert.hub.space import space_files
from fac_bert.model.folder import CODE_FILES, PUBLISHED_FILES, Files, named_for
from fac_bert.store.loading import load_classifier
from fac_bert.store.locating import is_builtin, is_export

logger = logging.getLogger(__name__)


def publish(
    *,
    model: str | os.PathLike[str],
    repo: str,
    space: str | None = None,
    public: bool = False,
    dry_run: bool = False,
) -> None:
    for flag, name in (("--repo", repo), ("--space", space)):
        if name is not None:
            _check_name(flag, name)
    if not (is_builtin(model) or os.path.isdir(model)):
        raise FacBertError(
            f"{model} is not a folder. Give the one that `fac-bert train` wrote, or builtin."
        )
    if not dry_run:
        _check_access()
    # A Space needs a model, and loading an export as one says so.
    loaded = load_classifier(model) if space or not is_export(model) else None
    with scratch_folder() as work:
        files = named_for(repo, model_files(model, loaded, work / "saved"))
        check_in_clean_process(files, loaded, work)
        logger.info("The model loads and predicts in a clean process.")
        uploads = {Repository(repo, "model", PUBLISHED_FILES): files}
        if space:
            uploads[Repository(space, "space", ("fac_bert/*", CODE_FILES))] = space_files(repo)
        for repository, files in uploads.items():
            if dry_run:
                _show(repository, files, public=public)
            else:
                print(repository.publish(files, public=public))
    if space and not public and not dry_run:
        logger.info(
            "The model is private, so in the Space's settings add the secret HF_TOKEN: a token "
            "that may read %s.",
            repo,
        )


def _check_name(flag: str, name: str) -> None:
    try:
        validate_repo_id(name)
        if "/" not in name:
            raise HFValidationError
    except HFValidationError:
        raise FacBertError(
            f"{flag} is {name!r}. Give OWNER/NAME, of letters, digits, '-', '_' and '.'."
        ) from None


def _check_access() -> None:
    if constants.HF_HUB_OFFLINE:
        raise FacBertError("HF_HUB_OFFLINE is set. Unset it to publish, or pass --dry-run.")
    if not get_token():
        raise FacBertError(
            "there is no Hugging Face token. Run `hf auth login`, or set HF_TOKEN, with a token "
            "that may write."
        )


def _show(repository: Repository, files: Files, *, public: bool) -> None:
    print(f"Would upload to the {'public' if public else 'private'} {repository}:")
    for name, content in sorted(files.items()):
        size = len(content) if isinstance(content, bytes) else content.stat().st_size
        print(f"{size:>14,}  {name}")
