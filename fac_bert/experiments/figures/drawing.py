"""Writing an experiment's table, differences and plot beside its records."""

from pathlib import Path

from fac_bert.audit.plots import as_svg
from fac_bert.experiments.figures.differences import COMPARISONS, differences
from fac_bert.experiments.figures.plots import PLOTS
from fac_bert.experiments.figures.runs import Runs
from fac_bert.experiments.figures.tables import Table, table
from fac_bert.formats.disk.replacing import replacing


def draw(experiment: str, folder: Path) -> Table:
    """From every run in `folder`, whichever command made it."""
    runs = Runs.in_folder(folder)
    drawn = table(experiment, runs)
    files = {f"{experiment}.md": drawn.markdown().encode()}
    if experiment in COMPARISONS:
        files[f"{experiment}-differences.md"] = differences(experiment, runs).markdown().encode()
    if experiment in PLOTS:
        files[f"{experiment}.svg"] = as_svg(PLOTS[experiment](runs))
    for name, content in files.items():
        with replacing(folder / name) as temporary:
            temporary.write_bytes(content)
    return drawn
