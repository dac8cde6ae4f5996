"""How a training command ends."""

from __future__ import annotations

import os
import signal
import sys
from argparse import Namespace
from collections.abc import Callable


def run_command(train: Callable[[Namespace], None], args: Namespace) -> None:
    """Train, and turn what stops it into a message and an exit status."""
    try:
        train(args)
    except ImportError as error:
        sys.exit(f'{error}: training needs the extra, pip install ".[train]"')
    except (ValueError, OSError) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        print("interrupted; the same command goes on from here", file=sys.stderr, flush=True)
        # Ctrl-C ends the wait for JAX's compiler, but not its threads. An orderly exit would
        # destroy what they are using, and crash. Every file is already whole.
        os._exit(128 + signal.SIGINT)
