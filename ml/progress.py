"""How a training run tells its caller where it stands. A listener stops the run by raising."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Progress:
    done: float | None = None  # from 0 to 1
    loss: float | None = None
    message: str = ""


Listener = Callable[[Progress], None]


def ignore(_progress: Progress) -> None:
    pass
