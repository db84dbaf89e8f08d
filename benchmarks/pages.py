"""Pages per second beside Askbot, with the same threads, the same Postgres and two web workers each."""

import argparse
import json
import random
import re
import time
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import chain, islice
from pathlib import Path
from urllib.parse import quote

from benchmarks.askbot import Askbot
from benchmarks.processes import Processes, Site, eventually, is_listening, new_database
from benchmarks.reporting import report
from ml.formats import read_threads
from ml.formats import threads as threads_format

CLIENTS = 4
SECONDS = 6
THREADS = 200
LIST_PAGES = 6
OUR_FINDINGS = """
import json
from django.test import Client
from cqa_site.accounts.models import User
from cqa_site.forum.models import Question
client = Client()
client.force_login(User.objects.create_user("reader"))
threads = [question.get_absolute_url() for question in Question.objects.all()]
print(json.dumps({"threads": threads, "session": client.cookies["sessionid"].value}))
"""


def write_threads(forum: Path, out: Path) -> list[str]:
    """Writes threads of ten replies that both sites take, and returns search queries made of their words."""
    threads = list(islice((each for each in read_threads(forum) if len(each.replies) == 10), THREADS))
    for thread in threads:
        thread.tags = [re.sub(r"\W+", "-", tag.lower())[:20].strip("-") for tag in thread.tags] or ["general"]
        for post in thread.commentable:
            post.author, post.author_name, post.body = post.author or "guest", None, post.body or "…"
    threads_format.write(threads, out)
    chance = random.Random(0)
    texts = [re.findall("[a-z]{4,}", f"{each.title} {each.body}".lower()) for each in threads]
    queries = {" ".join(chance.sample(words, chance.choice((1, 2)))) for words in texts * 20 if len(words) > 1}
    return chance.sample(sorted(queries), len(queries))


def at_random(addresses: list[str]) -> Iterator[str]:
    return iter(random.Random(0).choices(addresses, k=100_000))


def per_second(server: Processes, addresses: Iterable[str], cookie: str, seconds: float) -> tuple[float, float]:
    """Requests a second, and the share of them that says it came from a cache."""
    waiting, started = iter(addresses), time.perf_counter()

    def client(_: int) -> list[bool]:
        connection, hits = HTTPConnection("127.0.0.1", server.port, timeout=60), []
        while time.perf_counter() - started < seconds and (address := next(waiting, None)):
            connection.request("GET", address, headers={"Cookie": cookie})
            response = connection.getresponse()
            page = response.read()
            if response.status != 200 or (cookie and b"reader" not in page):
                raise RuntimeError(f"{address} gave {response.status}, or did not know the member.")
            hits.append("hit" in response.getheader("Cache-Status", ""))
        return hits

    with ThreadPoolExecutor(CLIENTS) as clients:
        hits = list(chain(*clients.map(client, range(CLIENTS))))
    return len(hits) / (time.perf_counter() - started), sum(hits) / len(hits)


def measure(server: Processes, pages: dict[str, list[str]], session: str) -> dict[str, tuple[float, float]]:
    eventually(lambda: is_listening(server.port))
    rates = {}
    for who, cookie in (("logged out", ""), ("signed in", f"sessionid={session}")):
        threads, searches = pages["thread"], pages["search"][bool(cookie) :: 2]
        per_second(server, [*threads[:2] * 6, *pages["list"][:1] * 6, *searches[:6]], cookie, 120)  # loads the code
        rates[f"thread, first view, {who}"] = per_second(server, threads[2:], cookie, 120)
        per_second(server, threads * 3, cookie, 120)  # each worker has a cache of its own to fill
        rates[f"thread, {who}"] = per_second(server, at_random(threads), cookie, SECONDS)
        rates[f"list, {who}"] = per_second(server, at_random(pages["list"]), cookie, SECONDS)
        rates[f"search, {who}"] = per_second(server, searches[6:], cookie, SECONDS)  # no query comes twice
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forum", type=Path, help="A forum with threads of ten replies.")
    parser.add_argument("--postgres", required=True, help="A server on which databases bench_* may be made.")
    parser.add_argument("--work", type=Path, required=True, help="A folder to keep Askbot in.")
    options = parser.parse_args()
    threads, numbers = options.work / "threads.jsonl", range(1, LIST_PAGES + 1)
    with Site(options.work / "site", DATABASE_URL=new_database(options.postgres, "bench_pages")) as site:
        queries = [quote(query) for query in write_threads(options.forum, threads)]
        site.manage("import_forum", threads)
        worker = site.worker("train")
        eventually(lambda: not site.sql("SELECT count(*) FROM cqa_plugin_mark"), 600, 1)
        site.kill(worker)
        site.sql("ANALYZE")
        found = json.loads(site.manage("shell", "--no-imports", "-c", OUR_FINDINGS))
        site.web()
        pages = {
            "thread": found["threads"],
            "list": [f"/?page={number}" for number in numbers],
            "search": [f"/search?q={query}" for query in queries],
        }
        ours = measure(site, pages, found["session"])
    with Askbot(options.work / "askbot") as askbot:
        found = askbot.set_up(options.postgres, threads)
        askbot.web()
        pages = {
            "thread": found["threads"],
            "list": [f"/questions/scope:all/sort:age-desc/page:{number}/" for number in numbers],
            "search": [f"/questions/scope:all/sort:relevance-desc/page:1/query:{query}/" for query in queries],
        }
        theirs = measure(askbot, pages, found["session"])
    for name, (rate, hits) in ours.items():
        report(name, ours=rate, askbot=theirs[name][0], ratio=rate / theirs[name][0], hit_rate=hits)


if __name__ == "__main__":
    main()
