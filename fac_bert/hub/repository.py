"""One commit to a repository on the Hub, with a plain message for each way that it fails."""

from dataclasses import dataclass

from huggingface_hub import HfApi
from huggingface_hub.errors import HfHubHTTPError

from fac_bert.errors import FacBertError, cause
from fac_bert.model.folder import (
    AlreadyPublicError,
    Files,
    open_repository,
    repository_info,
    upload,
)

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
        except AlreadyPublicError:
            raise FacBertError(
                f"the {self} is already there, and is public. Pass --public to upload to it, or "
                "choose another name."
            ) from None
        except Exception as error:  # Each transport has errors of its own.
            raise FacBertError(self._explained(error)) from error

    def _publish(self, api: HfApi, files: Files, *, public: bool) -> str:
        name, kind = self.name, self.kind
        sdk = "gradio" if kind == "space" else None
        url = open_repository(name, private=not public, repo_type=kind, space_sdk=sdk)
        upload(name, files, self.replaced, repo_type=kind, commit_message="Publish with fac-bert")
        if public and (info := repository_info(api, name, repo_type=kind)) and info.private:
            api.update_repo_settings(name, repo_type=kind, private=False)
        return str(url)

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
