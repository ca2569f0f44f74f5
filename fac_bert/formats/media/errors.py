"""Why a picture or a recording gives no words. Neither stops a run: its row says why."""

from fac_bert.errors import FacBertError


class UnreadableError(FacBertError):
    """The file is damaged, of another kind, or past a limit. A second try would do no better."""


class NotInstalledError(FacBertError):
    """This computer lacks what reads it. The message has the command that installs that."""
