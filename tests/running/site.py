"""A whole site in processes of its own, on loopback."""

import time

from benchmarks import processes
from benchmarks.processes import eventually
from tests.support import PASSWORD, TITLE


class Site(processes.Site):
    def __init__(self, folder, starter):
        super().__init__(folder, CQA_STARTER=str(starter), CQA_DEVICE="cpu")

    def create_admin(self):
        super().create_admin(PASSWORD)

    def label_of(self, body):
        question = self.api("questions", title=TITLE, body=f"my printer stop working {time.time_ns()}")
        replies = f"questions/{question['id']}/replies"
        self.api(replies, body=body)
        return eventually(lambda: self.api(replies)["results"][0]["label"])
