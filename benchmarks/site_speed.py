"""Importing, batch scoring, time to a label, starting, and memory, each through the processes that users run."""

import argparse
import signal
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from urllib.request import urlopen

import psutil

from benchmarks.processes import ROOT, Site, eventually, new_database
from benchmarks.reporting import report
from ml import toy
from ml.formats import read_threads
from ml.formats import threads as threads_format

LIVE_REPLIES = 60
SETTLING_SECONDS = 30
MEGABYTE = 1e6
COUNT_LEASES = """
CREATE SEQUENCE leases;
CREATE FUNCTION count_lease() RETURNS trigger
AS $$ BEGIN PERFORM nextval('leases'); RETURN NEW; END $$ LANGUAGE plpgsql;
CREATE TRIGGER leased AFTER UPDATE OF lease ON cqa_plugin_mark FOR EACH ROW
WHEN (NEW.lease IS NOT NULL AND NEW.kind = 'ranking') EXECUTE FUNCTION count_lease();
"""


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def importing(folder: Path, postgres: str, forum: Path) -> None:
    with Site(folder, DATABASE_URL=new_database(postgres, "bench_import")) as site:
        site.manage("migrate")
        taken = seconds(lambda: site.manage("import_forum", forum))
        report(f"importing {forum.name}", posts_per_second=site.sql("SELECT count(*) FROM cqa_forum_post") / taken)


def batch_scoring(folder: Path, postgres: str, forum: Path) -> None:
    """Everything has one thread, and has labelled a small forum first."""
    threads, small, large = list(read_threads(forum)), folder / "small.jsonl", folder / "large.jsonl"
    replies = sum(len(thread.replies) for thread in threads)
    threads_format.write(toy.forum(200), small)
    threads_format.write(threads, large)
    with Site(folder, OMP_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false") as site:
        from_file = replies / float(site.run(sys.executable, "-m", "benchmarks.warm", large))
    one, two = (_scoring_seconds(folder, postgres, small, large, workers) for workers in (1, 2))
    report("batch scoring", ours=replies / one, label_file=replies / from_file, ratio=from_file / one)
    report("batch scoring by two workers", two=replies / two, one=replies / one, ratio=one / two)


def _scoring_seconds(folder: Path, postgres: str, small: Path, large: Path, count: int) -> float:
    with Site(folder, DATABASE_URL=new_database(postgres, "bench_scoring"), TOKENIZERS_PARALLELISM="false") as site:

        def bring(forum: Path) -> None:
            site.manage("import_forum", forum)
            site.sql("DELETE FROM cqa_plugin_trainingrun; DELETE FROM cqa_plugin_mark WHERE kind = 'experts'; ANALYZE")

        def finish() -> None:
            eventually(lambda: not site.sql("SELECT count(*) FROM cqa_plugin_mark"), 3600, 0.5)

        site.start_redis()
        bring(small)
        site.sql(COUNT_LEASES)
        workers = [site.worker("train") for _ in range(count)]
        finish()
        for worker in workers:
            worker.send_signal(signal.SIGSTOP)
        bring(large)
        for worker in workers:
            worker.send_signal(signal.SIGCONT)
        taken = seconds(finish)
        threads = site.sql("SELECT count(DISTINCT thread_id) FROM cqa_plugin_answer")
        if (leases := site.sql("SELECT last_value FROM leases")) != threads:
            raise RuntimeError(f"{threads} threads were taken up {leases} times.")
        return taken


def embedded_default(folder: Path, forum: Path) -> None:
    with Site(folder) as site:

        def start() -> None:
            site.start(ROOT / "scripts/run", "--port", site.port)
            eventually(lambda: urlopen(site.url).read(), every=0.05)

        first = seconds(start)
        site.kill(site.processes[0])
        site.create_admin()
        report("scripts/run to the first page", first_start_seconds=first, seconds=seconds(start))
        waits = _waits_for_labels(site, forum)
        report("reply to label", median_seconds=median(waits), p95_seconds=quantiles(waits, n=20)[-1])
        threads_format.write(toy.forum(80), folder / "old.jsonl")  # so that the train worker has had work too
        site.manage("import_forum", folder / "old.jsonl")
        for question in site.api("questions")["results"] * 10:
            urlopen(question["url"]).read()
        eventually(lambda: site.api("training-runs")["results"][0]["finished_at"], 600, 1)
        time.sleep(SETTLING_SECONDS)
        serve = psutil.Process(site.processes[-1].pid)
        sizes = {each: each.memory_info().rss / MEGABYTE for each in [serve, *serve.children(recursive=True)]}
        web = max(size for process, size in sizes.items() if "gunicorn" in " ".join(process.cmdline()))
        report("resident memory", web_process_mb=web, all_mb=sum(sizes.values()))
        commands = [("create_token", "root"), ("export_forum", folder / "out.jsonl")]
        report("commands", **{each[0]: seconds(partial(site.manage, *each)) for each in commands})


def _waits_for_labels(site: Site, forum: Path) -> list[float]:
    """From sending a reply until its label is in the database. The first, which meets a cold worker, is left out."""
    waits: list[float] = []
    with closing(sqlite3.connect(site.folder / "data/site.sqlite3")) as database:

        def settle() -> None:
            eventually(lambda: not database.execute("SELECT 1 FROM cqa_plugin_mark").fetchall(), every=0.005)

        for thread in read_threads(forum):
            question = site.api("questions", title=thread.title, body=thread.body)["id"]
            for reply in islice((each for each in thread.replies if each.body.strip()), 10):
                settle()
                time.sleep(0.2)
                started = time.perf_counter()
                site.api(f"questions/{question}/replies", body=reply.body)
                settle()
                waits.append(time.perf_counter() - started)
            if len(waits) > LIVE_REPLIES:
                break
    return waits[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forum", type=Path, help="A dated forum to score and to post from.")
    parser.add_argument("--imports", type=Path, nargs="*", default=[], help="Forums to import.")
    parser.add_argument("--postgres", required=True, help="A server on which databases bench_* may be made.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for forum in options.imports:
            importing(folder / "import", options.postgres, forum)
        embedded_default(folder / "embedded", options.forum)
        batch_scoring(folder, options.postgres, options.forum)


if __name__ == "__main__":
    main()
