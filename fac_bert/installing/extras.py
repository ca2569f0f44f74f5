"""Installing extras into the environment that fac-bert runs in, whichever tool made that."""

import logging
import subprocess
import sys
from collections.abc import Sequence

from fac_bert.errors import FacBertError
from fac_bert.requirements import requirements

logger = logging.getLogger(__name__)


def install(extras: Sequence[str]) -> None:
    pip("install", *requirements(*extras))
    logger.info("Installed %s.", " and ".join(extras))


def pip(*arguments: object) -> None:
    """It is a dependency, since an environment of `uv` has none of its own."""
    command = [sys.executable, "-P", "-m", "pip", "--disable-pip-version-check"]
    if subprocess.run([*command, *map(str, arguments)], check=False).returncode:
        raise FacBertError("pip failed, and says why above. It needs a network.")
