"""How the trainers push to the Hub: a whole model with its card, and nothing else."""

from pathlib import Path
from typing import Any

from transformers import Trainer
from transformers.trainer import TRAINING_ARGS_NAME
from transformers.trainer_utils import HubStrategy

from fac_bert.errors import FacBertError
from fac_bert.model.folder import (
    AlreadyPublicError,
    open_repository,
    published_files,
    upload,
    write_companions,
)
from fac_bert.store.companions import carry_companions


class CardWritingTrainer(Trainer):
    """The stock trainer would push its whole folder, with a pickle that holds local paths."""

    model: Any

    def train(self, *args: Any, **kwargs: Any) -> Any:
        output = super().train(*args, **kwargs)
        if self.args.should_save and all(each.isfinite().all() for each in self.model.parameters()):
            carry_companions(self.model)
        return output

    def save_model(self, output_dir: Any = None, *args: Any, **kwargs: Any) -> None:
        super().save_model(output_dir, *args, **kwargs)
        if self.args.should_save:
            # Nothing reads this pickle back, and it would publish local paths and any Hub token.
            folder = Path(output_dir or self.args.output_dir or ".")
            (folder / TRAINING_ARGS_NAME).unlink(missing_ok=True)

    def create_model_card(self, *_: Any, **__: Any) -> None:
        if self.args.should_save:
            if not (self.model.companions and self.model.companions.describing(self.model)):
                carry_companions(self.model)
            folder = Path(self.args.output_dir or ".")
            folder.mkdir(parents=True, exist_ok=True)
            write_companions(self.model.companions.read(), folder)

    def init_hf_repo(self, token: str | None = None, private: bool | None = None) -> None:
        if not self.is_world_process_zero():
            return
        name = self.args.hub_model_id or Path(self.args.output_dir or ".").absolute().name
        private = self.args.hub_private_repo if private is None else private
        try:
            self.hub_model_id = open_repository(name, private, token or self.args.hub_token).repo_id
        except AlreadyPublicError:
            raise FacBertError(
                f"{name} is already there, and is public. Set hub_private_repo to False to upload "
                "to it, or choose another hub_model_id."
            ) from None
        self.push_in_progress = None

    def push_to_hub(
        self,
        commit_message: str | None = "End of training",
        blocking: bool = True,
        token: str | None = None,
        revision: str | None = None,
        private: bool | None = None,
        **kwargs: Any,
    ) -> Any:
        self.callback_handler.on_push_begin(self.args, self.state, self.control)
        if self.hub_model_id is None:
            self.init_hf_repo(token=token, private=private)
        self.save_model(_internal_call=True)
        if not self.is_world_process_zero():
            return None
        self.create_model_card()
        if checkpoints := getattr(self, "push_in_progress", None):
            checkpoints.wait_until_done()
        options = {"token": token, "revision": revision, "run_as_future": not blocking}
        return self._upload(Path(self.args.output_dir or "."), commit_message, options)

    def _push_from_checkpoint(self, checkpoint_folder: str) -> None:
        if self.args.hub_strategy != HubStrategy.EVERY_SAVE:
            super()._push_from_checkpoint(checkpoint_folder)  # Nothing, or checkpoints as asked.
        elif self.is_world_process_zero():
            message = f"Training in progress, step {self.state.global_step}"
            self._upload(Path(checkpoint_folder), message, {})

    def _upload(self, folder: Path, message: str | None, options: dict[str, Any]) -> Any:
        usual: dict[str, Any] = {"token": self.args.hub_token, "revision": self.args.hub_revision}
        given = usual | {name: value for name, value in options.items() if value is not None}
        files = published_files(folder)
        return upload(str(self.hub_model_id), files, commit_message=message, **given)
