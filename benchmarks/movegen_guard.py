"""Another name for `gamechest bench`, which takes the same arguments."""

import sys

from gamechest.cli import main

if __name__ == "__main__":
    sys.exit(main(["bench", *sys.argv[1:]]))
