"""Celery's filesystem transport, made safe for a reader that polls quickly."""

import time
from pathlib import Path
from typing import Any
from uuid import uuid4

from kombu.transport import filesystem
from kombu.utils.json import dumps


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **_: Any) -> None:  # type: ignore[override]
        """Kombu creates the file under its final name, and a worker that reads it still empty dies."""
        path = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid4()}.{queue}.msg"
        draft = path.with_suffix(".draft")
        draft.write_text(dumps(payload), encoding="utf-8")
        draft.rename(path)


class Transport(filesystem.Transport):
    Channel = Channel
