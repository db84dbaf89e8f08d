"""A thread's part is fixed by its id, so that no version ever trains on what another was judged on."""

import hashlib
from typing import Literal

Part = Literal["training", "development", "held_out"]


def part_of(thread_id: str) -> Part:
    """A fifth is held out, and a tenth stops and tunes the training."""
    tenth = int.from_bytes(hashlib.sha256(thread_id.encode()).digest()[:8]) % 10
    return "held_out" if tenth < 2 else "development" if tenth == 2 else "training"
