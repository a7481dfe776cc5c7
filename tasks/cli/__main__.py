"""`python -m tasks.cli`, which is how `entitydb.run` starts the command."""

import sys

from tasks.cli import main

if __name__ == "__main__":
    sys.exit(main())
