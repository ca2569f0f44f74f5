import sys

from fac_bert.cli.main import main

sys.exit(main())
