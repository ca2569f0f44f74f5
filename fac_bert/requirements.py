"""What the installed package asks of pip."""

from importlib.metadata import requires


def requirements(*extras: str) -> list[str]:
    """Those of the plain package and of `extras`. None is fac-bert itself, which no index has."""
    wanted = {"", *(f'extra == "{extra}"' for extra in extras)}
    lines = (line.partition(";") for line in requires("fac-bert") or ())
    return list(dict.fromkeys(name.strip() for name, _, when in lines if when.strip() in wanted))
