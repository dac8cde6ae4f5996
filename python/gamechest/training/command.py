"""How a training command ends."""

from __future__ import annotations

import signal
import sys
from argparse import Namespace
from collections.abc import Callable


def run_command(train: Callable[[Namespace], None], args: Namespace) -> None:
    """Train, and turn what stops it into a message and an exit status."""
    try:
        train(args)
    except (ValueError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        print("interrupted; the same command goes on from here", file=sys.stderr, flush=True)
        sys.exit(128 + signal.SIGINT)
