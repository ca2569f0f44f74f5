"""Phase 1, the rationale tagger: `accelerate launch train_phase1.py [--data DATA] [...]`."""

import sys

from fac_bert.cli.scripts import main

if __name__ == "__main__":
    sys.exit(main(phase=1))
