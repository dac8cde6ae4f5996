"""Keeps a fork from happening in the middle of another thread's import.

The child would wait for ever for the module that was half imported. So a late import that the
solver may make goes inside `with no_fork:`.
"""

import os
from _thread import RLock  # What threading.RLock makes, without the time that importing it takes.

no_fork = RLock()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=no_fork.acquire, after_in_parent=no_fork.release, after_in_child=no_fork.release
    )
