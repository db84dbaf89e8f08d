"""A whole site in processes of its own, on loopback."""

import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import Request, urlopen

from tests.support import PASSWORD, TITLE

ROOT = Path(__file__).parent.parent.parent
OURS = ("CQA_", "CELERY_", "EMAIL_", "CACHE_", "DATABASE_", "DJANGO_")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(check, seconds=120):
    """The time is a bound on waiting, and no measure of speed."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(OSError):
            if result := check():
                return result
        time.sleep(0.1)
    raise AssertionError(f"It did not happen within {seconds} s.")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Site:
    def __init__(self, folder, starter):
        self.folder, self.port, self.processes, self.token = folder, free_port(), [], ""
        self.url, self.log = f"http://127.0.0.1:{self.port}", folder / "log"
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(OURS)}
        self.environment |= {"CQA_DATA_DIR": str(folder / "data"), "CQA_STARTER": str(starter), "CQA_DEVICE": "cpu"}

    def start(self, *command, **environment):
        with self.log.open("a") as log:
            options = {"env": self.environment | environment, "cwd": ROOT, "stdout": log, "stderr": log}
            self.processes.append(subprocess.Popen(list(map(str, command)), start_new_session=True, **options))
        return self.processes[-1]

    def python(self, module, *arguments, **environment):
        return self.start(sys.executable, "-m", module, *arguments, **environment)

    def manage(self, *arguments, **environment):
        command = [sys.executable, "manage.py", *map(str, arguments)]
        done = subprocess.run(command, env=self.environment | environment, cwd=ROOT, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def serve(self, *options):
        process = self.python("cqa_site", "serve", "--port", self.port, *options)
        eventually(lambda: "Serving at" in self.log.read_text() and is_listening(self.port))
        return process

    def printed_link(self, words):
        return re.search(rf"{words}: (\S+)", self.log.read_text())[1]

    def create_admin(self):
        self.manage("migrate")
        self.manage(
            "createsuperuser",
            "--noinput",
            "--username=root",
            "--email=root@example.org",
            DJANGO_SUPERUSER_PASSWORD=PASSWORD,
        )
        self.token = self.manage("create_token", "root").strip()

    def api(self, address, method=None, **values):
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"}
        request = Request(
            f"{self.url}/api/v1/{address}/", json.dumps(values).encode() if values else None, headers, method=method
        )
        with urlopen(request, timeout=60) as response:
            return json.loads(response.read() or "null")

    def label_of(self, body):
        question = self.api("questions", title=TITLE, body=f"my printer stop working {time.time_ns()}")
        replies = f"questions/{question['id']}/replies"
        self.api(replies, body=body)
        return eventually(lambda: self.api(replies)["results"][0]["label"])

    def start_redis(self):
        url = self.environment.setdefault("CELERY_BROKER_URL", f"redis://127.0.0.1:{free_port()}/0")
        port = int(re.search(r":(\d+)/", url)[1])
        process = self.start(
            shutil.which("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", self.folder
        )
        eventually(lambda: is_listening(port))
        return process

    def kill(self, process):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
