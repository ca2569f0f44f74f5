"""What a saved model's folder holds, and the one way in which files get to the Hub.

It needs no torch.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi
from huggingface_hub.errors import HfHubHTTPError

CONFIG_FILE, CARD_FILE = "config.json", "README.md"
GRAPH_FILE, TOKENIZER_FILE = "model.onnx", "tokenizer.json"  # An export has these two.
RECORD_FILE, DISTILLATION_FILE = "training.json", "distillation.json"
HANDLER_FILE, REQUIREMENTS_FILE = "handler.py", "requirements.txt"
PHASE1_FOLDER = "phase1"
PACK_FOLDER = "pack"  # Of `train builtin`: the model as the package ships it.
PACKED_ENCODER_FILE, EMPTY_GRAPH_FILE = "encoder.json", "empty_graph.onnx"
FAST_FOLDER = "fast-export"  # Of a model that went on from the built-in one, to be run as that is.
CODE_FILES = "*_fac_bert.py"
# What those files run on. An Inference Endpoint has these, and breaks if they are upgraded.
OLDEST_RELEASES = {"torch": "2.5", "transformers": "4.51.3"}

# Users have files with the companions' names too. Ours hold this mark, or a record's key.
MARK = "Written by fac-bert"
MARKED_FILES = (CARD_FILE, HANDLER_FILE, REQUIREMENTS_FILE)
RECORD_KEYS = {RECORD_FILE: "training_sha256", DISTILLATION_FILE: "agreement"}
COMPANION_FILES = (*MARKED_FILES, *RECORD_KEYS)

# Whatever can change a prediction: settings, weights and the tokenizer.
DECIDING_FILES = (
    *(CONFIG_FILE, "*.safetensors", "pytorch_model*.bin", GRAPH_FILE),
    *("tokenizer*.json", "added_tokens.json", "vocab.*", "merges.txt", "bpe.codes"),
)
# What fac-bert itself writes, by exact names, since a folder may also hold posts and logs.
PUBLISHED_FILES = (
    *(CONFIG_FILE, "model.safetensors", GRAPH_FILE, CODE_FILES, *COMPANION_FILES),
    *(TOKENIZER_FILE, "tokenizer_config.json", "special_tokens_map.json", "added_tokens.json"),
    *("vocab.txt", "vocab.json", "merges.txt", "bpe.codes"),
    *("model-*-of-*.safetensors", "model.safetensors.index.json"),
    *("sentencepiece.bpe.model", "spiece.model", "spm.model"),
)
MODEL_FILES = (*PUBLISHED_FILES, PHASE1_FOLDER, FAST_FOLDER, "checkpoint-[0-9]*")

NAME_IN_CARD = '"FOLDER_OR_REPO_ID"'
COMMIT_OPTIONS = ("commit_message", "commit_description", "create_pr", "revision")

Files = dict[str, Path | bytes]  # By their path in a repository.


def matching(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(folder.glob(pattern))]


def is_users_own(path: Path) -> bool:
    if path.name not in COMPANION_FILES or not path.is_file():
        return False
    sign = f'"{RECORD_KEYS[path.name]}":' if path.name in RECORD_KEYS else MARK
    return sign.encode() not in path.read_bytes()


def write_companions(files: Mapping[str, bytes], folder: Path) -> None:
    """Those of the model that was there before go, and a user's own file stays."""
    for path in (folder / name for name in COMPANION_FILES):
        if is_users_own(path):
            continue
        if path.name in files:
            path.write_bytes(files[path.name])
        else:
            path.unlink(missing_ok=True)


def published_files(folder: Path) -> Files:
    """Of a user's own files only a README goes, as the card."""
    paths = matching(folder, PUBLISHED_FILES)
    return {path.name: path for path in paths if path.name == CARD_FILE or not is_users_own(path)}


def named_for(repo_id: str, files: Files) -> Files:
    """With the repository's name in the card's examples."""
    if (card := files.get(CARD_FILE)) is None:
        return files
    text = card if isinstance(card, bytes) else card.read_bytes()
    return files | {CARD_FILE: text.replace(NAME_IN_CARD.encode(), f'"{repo_id}"'.encode())}


class AlreadyPublicError(ValueError):
    """Nobody asked for the upload to be public, and its repository is."""


def open_repository(repo_id: str, private: bool | None, token: Any = None, **options: Any) -> Any:
    """Create it if need be, and return its address. `options` are those of `HfApi.create_repo`.

    A model may have learned private posts, so it goes to a public one only with `private=False`.
    """
    api, visibility = HfApi(token=token), options.pop("visibility", None)
    private = private is not False if visibility is None else visibility != "public"
    url = api.create_repo(repo_id, private=private, exist_ok=True, **options)
    info = repository_info(api, url.repo_id, repo_type=options.get("repo_type"))
    if private and info and info.private is False:
        raise AlreadyPublicError(
            f"{url.repo_id} is already there, and is public. Pass private=False to upload to it, "
            "or choose another name."
        )
    return url


def repository_info(api: HfApi, repo_id: str, **where: Any) -> Any:
    try:
        return api.repo_info(repo_id, **where)
    except HfHubHTTPError as error:
        if error.response.status_code == 404:  # Just made, and not listed yet.
            return None
        raise


def upload(
    repo_id: str, files: Files, replaced: Iterable[str] = (CODE_FILES,), **options: Any
) -> Any:
    """One commit to a repository that exists. `options` are those of `HfApi.create_commit`.

    `replaced` has the patterns of an earlier upload's files, which must not linger.
    """
    api, branch = HfApi(token=options.pop("token", None)), options.get("revision")
    if branch and not branch.startswith("refs/pr"):
        with suppress(HfHubHTTPError):  # Someone who may only open a pull request can't make one.
            api.create_branch(repo_id, branch=branch, exist_ok=True)
    info = repository_info(api, repo_id, repo_type=options.get("repo_type"), revision=branch)
    others = [f.rfilename for f in (info and info.siblings) or () if f.rfilename not in files]
    stale = [name for name in others if any(_is_like(name, pattern) for pattern in replaced)]
    operations: list[Any] = [
        *(CommitOperationAdd(*file) for file in named_for(repo_id, files).items()),
        *map(CommitOperationDelete, stale),
    ]
    options["commit_message"] = options.get("commit_message") or "Upload model"
    return api.create_commit(repo_id, operations, **options)


def _is_like(name: str, pattern: str) -> bool:
    """A pattern with no folder in it is about the top of a repository."""
    return fnmatch(name, pattern) and ("/" in pattern or "/" not in name)


def push(
    save: Callable[[str], Any], repo_id: str, tags: Any = None, token: Any = None, **options: Any
) -> Any:
    """Upload all that `save` writes. `options` are for the commit, or for a new repository."""
    from transformers.utils.hub import create_and_tag_model_card

    commit = {name: options.pop(name) for name in COMMIT_OPTIONS if name in options}
    repo_id = open_repository(repo_id, options.pop("private", None), token, **options).repo_id
    with TemporaryDirectory() as folder:
        save(folder)
        if not (card := Path(folder, CARD_FILE)).exists():  # The repository's own, or a blank one.
            create_and_tag_model_card(repo_id, tags or None, token=token).save(card)
        files: Files = {path.name: path for path in Path(folder).iterdir()}
        return upload(repo_id, files, token=token, **commit)


class PushesWholeFolder:
    """For the model and the pipeline, whose inherited method would replace their card."""

    def push_to_hub(
        self: Any, repo_id: str, *, max_shard_size: Any = "50GB", tags: Any = None, **options: Any
    ) -> Any:
        """Save to a repository on the Hub, which is private unless `private=False` is given.

        The options are those that `transformers` has.
        """
        given = [tags] if isinstance(tags, str) else tags or []
        tags = [*dict.fromkeys([*(getattr(self, "model_tags", None) or ()), *given])]
        save = partial(self.save_pretrained, max_shard_size=max_shard_size)
        return push(save, repo_id, tags, **options)
