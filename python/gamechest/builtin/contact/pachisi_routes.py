"""Who stands in whose way in Pachisi, for arrays with a row for each man."""

from __future__ import annotations

from typing import Any

import numpy as np

from gamechest.builtin.contact.pachisi_board import ELSEWHERE, WAITING, Cross
from gamechest.core.array_rules import States


def seen_from(cross: Cross, men: States, lead: Any) -> States:
    """Where men are on a route that starts `lead` spaces before their own, or `ELSEWHERE`."""
    places = men + lead
    places -= (places >= cross.ring) * men.dtype.type(cross.ring)
    is_shared = (men > WAITING) & (np.maximum(men, places) <= cross.last_on_ring)
    return np.asarray((places - ELSEWHERE) * is_shared + ELSEWHERE)


def blockades_among(occupied: States) -> States:
    """A row for each man but the first: his place if an earlier man shares it, else negative."""
    shares = np.array(
        [(occupied[:at] == occupied[at]).any(axis=0) for at in range(1, len(occupied))]
    )
    return np.asarray((occupied[1:] - ELSEWHERE) * shares + ELSEWHERE)


def room_ahead(cross: Cross, men: States, blockades: States) -> States:
    """How far each man can go before he reaches a blockade or passes HOME."""
    # Read as unsigned, the gap to a blockade behind him is larger than any gap ahead.
    unsigned = f"u{men.itemsize}"
    gaps = (blockades[:, None] - (men + 1)).view(unsigned).min(axis=0)
    return np.asarray(np.minimum(gaps, (cross.home - men).view(unsigned)).view(men.dtype))
