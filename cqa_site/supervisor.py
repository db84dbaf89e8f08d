"""Keeps a few named processes running until it is told to stop."""

import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

GRACE_SECONDS = 4  # then a busy worker is killed; its work is picked up at the next start
RESTART_SECONDS = 2


@dataclass
class Service:
    name: str
    arguments: list[str]
    environment: Mapping[str, str] = field(default_factory=dict)
    niceness: int = 0
    process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        command = [sys.executable, "-m", *self.arguments]
        self.process = subprocess.Popen(command, env={**self.environment, **os.environ}, stdin=subprocess.DEVNULL)
        if self.niceness:
            os.setpriority(os.PRIO_PROCESS, self.process.pid, min(19, os.nice(0) + self.niceness))

    @property
    def has_ended(self) -> bool:
        return self.process is not None and self.process.poll() is not None


class Supervisor:
    def __init__(self) -> None:
        self.services: list[Service] = []
        self.stopping = threading.Event()

    def __enter__(self) -> Self:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: self.stopping.set())
        return self

    def start(self, service: Service) -> None:
        self.services.append(service)
        service.start()

    def watch(self) -> None:
        while not self.stopping.wait(RESTART_SECONDS):
            for service in self.services:
                if service.has_ended:
                    if service.process and service.process.returncode:
                        print(f"The {service.name} stopped. Starting it again.", file=sys.stderr, flush=True)
                    service.start()

    def __exit__(self, *_: object) -> None:
        processes = [service.process for service in self.services if service.process]
        for process in processes:
            process.terminate()
        deadline = time.monotonic() + GRACE_SECONDS
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(0, deadline - time.monotonic()))
            process.kill()
            process.wait()
