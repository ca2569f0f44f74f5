"""One commit to a repository on the Hub, with a plain message for each way that it fails."""

from dataclasses import dataclass
from fnmatch import fnmatch
from typing import Any

from huggingface_hub import HfApi
from huggingface_hub.errors import HfHubHTTPError

from fac_bert.errors import FacBertError, cause
from fac_bert.model.folder import Files, upload

AGAIN = "It is safe to run this again."


@dataclass(frozen=True)
class Repository:
    name: str
    kind: str  # "model" or "space".
    replaced: tuple[str, ...]  # Patterns of an earlier upload's files, which must not linger.

    def __str__(self) -> str:
        return f"{'Space' if self.kind == 'space' else 'model'} {self.name}"

    def publish(self, files: Files, *, public: bool) -> str:
        """Create the repository if need be, and make it hold the files. Returns its address."""
        try:
            return self._publish(HfApi(), files, public=public)
        except FacBertError:
            raise
        except Exception as error:  # Each transport has errors of its own.
            raise FacBertError(self._explained(error)) from error

    def _publish(self, api: HfApi, files: Files, *, public: bool) -> str:
        where: dict[str, Any] = {"repo_id": self.name, "repo_type": self.kind}
        sdk = "gradio" if self.kind == "space" else None
        url = api.create_repo(**where, private=not public, space_sdk=sdk, exist_ok=True)
        is_private, present = self._state(api)
        if is_private is False and not public:
            raise FacBertError(
                f"the {self} is already there, and is public. Pass --public to upload to it, or "
                "choose another name."
            )
        stale = [
            name
            for name in present
            if name not in files and any(fnmatch(name, each) for each in self.replaced)
        ]
        upload(self.name, files, stale, repo_type=self.kind, commit_message="Publish with fac-bert")
        if is_private and public:
            api.update_repo_settings(**where, private=False)
        return str(url)

    def _state(self, api: HfApi) -> tuple[bool | None, list[str]]:
        try:
            info: Any = api.repo_info(self.name, repo_type=self.kind)
        except HfHubHTTPError as error:
            if error.response.status_code == 404:  # Just made, and not listed yet.
                return None, []
            raise
        return info.private, [file.rfilename for file in info.siblings or ()]

    def _explained(self, error: Exception) -> str:
        causes = (error, error.__cause__)  # An upload's error wraps the response's.
        refusal = next((each for each in causes if isinstance(each, HfHubHTTPError)), None)
        if refusal is None:
            return f"the {self} was not uploaded ({cause(error)}). Check the connection. {AGAIN}"
        status = refusal.response.status_code
        said = cause(Exception(refusal.server_message or f"status {status}"))
        if status == 401:
            return f"the Hub doesn't accept the token ({said}). Run `hf auth login` with a new one."
        if self.kind == "space" and (status == 402 or (status == 403 and _is_about_plans(said))):
            return (
                f"the model is published, but the account's plan doesn't allow the {self} "
                f"({said}). A Gradio Space may need a paid plan: upgrade, or leave out --space."
            )
        if status == 403:
            return (
                f"the Hub refused to write to the {self} ({said}). Check the owner's name, and "
                "that the token may write there."
            )
        return f"the Hub didn't take the {self} ({said}). {AGAIN}"


def _is_about_plans(message: str) -> bool:
    words = set(message.lower().replace(".", " ").replace(",", " ").split())
    return not words.isdisjoint({"plan", "pro", "subscription", "upgrade", "paid", "billing"})
