"""Phase 2, the classifier: `accelerate launch train_phase2.py [--phase1_dir DIR] [...]`."""

import sys

from fac_bert.cli.scripts import main

if __name__ == "__main__":
    sys.exit(main(phase=2))
