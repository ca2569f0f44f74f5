"""Writing the model's code into a saved folder, where it runs without fac-bert.

`transformers` loads such code only from files that lie side by side, and import each other
relatively. So `fac_bert/model/words.py` is saved as `words_fac_bert.py`.
"""

import re
from pathlib import Path

from transformers.dynamic_module_utils import get_relative_imports

from fac_bert.model.folder import CODE_FILES, MARK

SUFFIX = "_fac_bert"
CONFIGURATION, MODELING, PIPELINE = (n + SUFFIX for n in ("configuration", "modeling", "pipeline"))
OWN_IMPORT = re.compile(rf"^( *from )(fac_bert\.model\.[\w.]+|{CONFIGURATION}) ", re.MULTILINE)
# A copy has the mark. Those of the first release have these words instead.
SIGNS = (MARK, "copied into every saved model")

AS_PACKAGE = """
if not __package__:  # Python was started in this folder, so there is nothing to be relative to.
    __package__ = __name__
    __path__ = __spec__.submodule_search_locations = [__import__("os").path.dirname(__file__)]
"""
FETCHED = "\n\nif False:  # An older `transformers` fetches only the files that this one names.\n"


def write_code(folder: Path) -> None:
    """The copies of an earlier save go, and a user's file with such a name stays."""
    code = _own_copies() if Path(__file__).stem.endswith(SUFFIX) else new_copies()
    for path in folder.glob(CODE_FILES):
        if path.stem not in code and any(sign.encode() in path.read_bytes() for sign in SIGNS):
            path.unlink()
    for name, text in code.items():
        (folder / f"{name}.py").write_bytes(text.encode())


def _own_copies() -> dict[str, str]:
    """This file is a copy already. The cache that holds it may hold other models' files too."""
    here = Path(__file__).parent
    names = [MODELING, *get_relative_imports(here / f"{MODELING}.py")]
    return {name: (here / f"{name}.py").read_text("utf-8") for name in names}


def new_copies() -> dict[str, str]:
    """The text of each file, by its name as a module."""
    needed = _needed_by("fac_bert.model.pipeline")
    # The model brings the pipeline along, so that a model which is loaded can be saved again.
    everything = needed | _needed_by(MODELING)
    code = {name: _copy(module) for name, module in everything.items()}
    for entry, named in ((MODELING, everything), (PIPELINE, needed)):
        # An older `transformers` never returns from files that name each other in a circle.
        lines = [f"    from .{name} import __doc__\n" for name in sorted(named) if name != entry]
        source = code[entry].replace("\nfrom .", f"{AS_PACKAGE}\nfrom .", 1)
        code[entry] = source + FETCHED + "".join(lines)
    return code


def _needed_by(module: str) -> dict[str, str]:
    """The module and all of the model's that it imports, by the names of their copies."""
    needed, waiting = {}, {module}
    while waiting:
        module = waiting.pop()
        needed[_copy_name(module)] = module
        waiting |= {name for _, name in OWN_IMPORT.findall(_source(module))} - {*needed.values()}
    return needed


def _copy(module: str) -> str:
    relative = OWN_IMPORT.sub(lambda found: f"{found[1]}.{_copy_name(found[2])} ", _source(module))
    return f"# {MARK}, as a copy of {module}.\n{relative}"


def _copy_name(module: str) -> str:
    return module.removeprefix("fac_bert.model.").replace(".", "_").removesuffix(SUFFIX) + SUFFIX


def _source(module: str) -> str:
    return (Path(__file__).parents[2] / f"{module.replace('.', '/')}.py").read_text("utf-8")
