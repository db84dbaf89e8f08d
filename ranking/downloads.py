"""Fetches a missing backbone in the background, so that the worker's other jobs go on."""

import threading
import time

from cqa_plugin import nudges
from cqa_plugin.models import Priority
from ml.errors import BackboneMissing, BadModel
from ml.labels import backbone
from ranking.models import KIND

RETRY_SECONDS = 120


class Download:
    def __init__(self) -> None:
        self.thread: threading.Thread | None = None
        self.failure = ""
        self.next_try = 0.0

    def explain(self, missing: BackboneMissing) -> str:
        """Start it unless it is under way or has just failed, and say how it stands."""
        if not (self.thread and self.thread.is_alive()) and time.monotonic() >= self.next_try:
            self.thread = threading.Thread(target=self._fetch, args=[missing], daemon=True)
            self.thread.start()
        if self.failure:
            return (
                f"Replies stay in posted order. {self.failure} It is tried again every two minutes. "
                "On a machine without access to huggingface.co, set CQA_BACKBONE_DIR to a copy of it."
            )
        return f"Replies stay in posted order while the backbone {missing.name} is downloading."

    def _fetch(self, missing: BackboneMissing) -> None:
        try:
            backbone.download(missing.name, missing.revision)
            self.failure = ""
        except BadModel as error:
            self.failure = str(error)
        self.next_try = time.monotonic() + RETRY_SECONDS
        for priority in Priority:
            nudges.to_score(KIND, priority)
