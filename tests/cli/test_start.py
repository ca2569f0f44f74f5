import subprocess
import sys

import pytest

from fac_bert.cli.main import COMMANDS

PROGRAM = """
import sys
from fac_bert.cli.main import main
try:
    main(sys.argv[1:])
except SystemExit:
    print("heavy:", *sorted({"numpy", "pyarrow", "torch", "transformers"} & {*sys.modules}))
"""


@pytest.mark.parametrize("flag", ["--help", "--mdoel"])
@pytest.mark.parametrize("name", [[], *([name] for name in COMMANDS)], ids=str)
def test_help_and_a_mistyped_flag_import_nothing_heavy(name, flag):
    arguments = [sys.executable, "-c", PROGRAM, *name, flag]
    output = subprocess.run(arguments, capture_output=True, text=True, check=True).stdout
    assert output.splitlines()[-1] == "heavy:"
