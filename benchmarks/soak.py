"""Clients post, vote and review while the site's processes are killed. Then everything acknowledged must be there."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http.client import HTTPException
from itertools import cycle
from pathlib import Path
from typing import Any
from urllib.error import HTTPError

import django
import psutil

from benchmarks.processes import Site, eventually, new_database
from benchmarks.reporting import report
from ml import toy
from ml.records import LABELS

PATIENCE_SECONDS = 300


@dataclass
class Ledger:
    """What the site has acknowledged."""

    replies: dict[str, int] = field(default_factory=dict)  # by body
    votes: dict[tuple[str, int], int] = field(default_factory=dict)
    labels: dict[int, str] = field(default_factory=dict)
    writes: list[str] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def has(self, writes: int) -> bool:
        return len(self.writes) >= writes


@dataclass
class Client:
    site: Site
    ledger: Ledger
    name: str
    token: str

    def send(self, address: str, method: str, **values: object) -> Any:
        """Again and again until it is answered, as a person would."""

        def attempt() -> Any:
            try:
                return self.site.api(address, method, self.token, **values)
            except HTTPError as error:
                if error.code != 429:
                    self.ledger.failures.append(f"{method} {address}: {error.code}")
            except HTTPException:  # the server died in mid-answer
                pass

        return eventually(attempt, PATIENCE_SECONDS, 0.3)

    def run(self, writes: int, questions: list[int], place: int, clients: int) -> None:
        """Each reply has one reviewer, so that its last label is known."""
        chance, ledger, own = random.Random(self.name), self.ledger, set()
        for number in range(writes):
            replies = list(ledger.replies.values())
            others = [reply for reply in replies[-40:] if reply not in own]
            reviewable = [reply for reply in replies[-200:] if reply % clients == place]
            kind = chance.choice(["reply", "reply", "vote" if others else "reply", "review" if reviewable else "reply"])
            if kind == "reply":
                text = chance.choice(toy.ENGLISH.replies[chance.choice(LABELS)]).format("printer")
                body = f"{text} ({self.name}, {number})"
                ledger.replies[body] = self.send(f"questions/{chance.choice(questions)}/replies", "POST", body=body)[
                    "id"
                ]
                own.add(ledger.replies[body])
            elif kind == "vote":
                reply, value = chance.choice(others), chance.choice((-1, 0, 1, 1))
                self.send(f"posts/{reply}/vote", "PUT", value=value)
                ledger.votes[self.name, reply] = value
            else:
                reply, label = chance.choice(reviewable), chance.choice(LABELS)
                self.send(f"replies/{reply}/label", "PUT", label=label)
                ledger.labels[reply] = label
            ledger.writes.append(kind)


def embedded(site: Site) -> list[Callable[[], object]]:
    """Starts it, and returns the ways to break it. `serve` has to restart its own processes."""
    running = [site.serve()]

    def kill_child(word: str) -> None:
        def found() -> list[psutil.Process]:
            children = psutil.Process(running[0].pid).children(recursive=True)
            return [each for each in children if word in " ".join(each.as_dict(["cmdline"])["cmdline"] or ())]

        for child in eventually(found):
            with suppress(psutil.NoSuchProcess):
                child.kill()

    def lose_messages() -> None:
        for message in (site.folder / "data/queue").glob("*.msg"):
            message.unlink(missing_ok=True)

    def kill_everything() -> None:
        site.kill(running.pop())
        time.sleep(1)  # for the port
        running.append(site.python("cqa_site", "serve", "--port", site.port))

    children = [partial(kill_child, word) for word in ("gunicorn", "score@", "default@", "beat")]
    return [*children[:2], lose_messages, kill_everything, *children[2:]]


def production(site: Site) -> list[Callable[[], object]]:
    def restarting(start: Callable[[], subprocess.Popen[bytes]]) -> Callable[[], None]:
        running = [start()]

        def restart() -> None:
            site.kill(running.pop())
            time.sleep(1)
            running.append(start())

        return restart

    workers = [lambda: site.worker("score"), lambda: site.worker("default,train")]
    starts = [site.start_redis, site.web, *workers, lambda: site.python("celery", "--app", "cqa_site", "beat")]
    return [*map(restarting, starts)]


def soak(site: Site, options: argparse.Namespace) -> list[str]:
    os.environ.clear()
    os.environ.update(site.environment, DJANGO_SETTINGS_MODULE="cqa_site.settings")
    django.setup()
    from benchmarks import soak_audit

    tokens, questions = soak_audit.set_up(options.clients, 2 + options.writes // 50)
    ledger, faults = Ledger(), cycle(production(site) if options.postgres else embedded(site))
    each, started = -(-options.writes // options.clients), time.monotonic()
    with ThreadPoolExecutor(options.clients) as threads:
        members = [Client(site, ledger, name, token) for name, token in tokens.items()]
        clients = [threads.submit(member.run, each, questions, at, len(members)) for at, member in enumerate(members)]
        for kill in range(1, options.kills + 1):
            eventually(partial(ledger.has, options.writes * kill // (options.kills + 1)), 2 * PATIENCE_SECONDS)
            next(faults)()
        for client in clients:
            client.result()
    eventually(soak_audit.is_idle, 4 * PATIENCE_SECONDS, 1)
    report("soak", **Counter(ledger.writes), kills=options.kills, seconds=time.monotonic() - started)
    return ledger.failures + soak_audit.problems(ledger.replies, ledger.votes, ledger.labels)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--postgres", help="A server on which bench_soak may be made. Without it: the embedded default."
    )
    parser.add_argument("--starter", default="", help="A model's folder, in place of the shipped one.")
    for name, default in {"clients": 20, "writes": 5000, "kills": 20}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), CQA_STARTER=options.starter) as site:
        if options.postgres:
            site.environment["DATABASE_URL"] = new_database(options.postgres, "bench_soak")
        problems = ["It did not come to an end."]
        try:
            problems = soak(site, options)
        finally:
            print(site.log.read_text()[-20_000:] if problems else "", file=sys.stderr)
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
