"""`python -m gamechest`."""

import sys

from gamechest.cli import main

if __name__ == "__main__":
    sys.exit(main())
