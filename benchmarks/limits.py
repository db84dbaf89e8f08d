"""Goes past each limit under a cap on memory and processor time, and compares usual inputs with ten times them."""

import gzip
import os
import resource
import tempfile
import time
import zipfile
from collections.abc import Callable
from functools import partial
from io import BytesIO, StringIO
from itertools import count
from pathlib import Path
from typing import Any

import django
from django.core.files.base import ContentFile
from django.core.management import CommandError, call_command
from django.test import Client
from PIL import Image

from benchmarks.intricate import INTRICATE
from benchmarks.reporting import report
from cqa_site.cli import REAL_SERVICES
from ml import toy
from ml.formats import threads as threads_format

MOST_BYTES, MOST_SECONDS = 1 << 30, 120
PARAGRAPH = "Try **this**, as [the manual](/q/1/) says:\n\n```python\nprint('again')\n```\n\n"
Work = Callable[[], Any]


def milliseconds(work: Work) -> float:
    started = time.process_time()
    work()
    return 1000 * (time.process_time() - started)


class Trial:
    def __init__(self, folder: Path) -> None:
        from cqa_site.accounts.models import User

        self.folder, self.numbers, self.client = folder, count(), Client(SERVER_NAME="127.0.0.1")
        self.client.force_login(User.objects.create_superuser("root"))

    def ask(self, **values: object) -> Any:
        values = {"title": f"Question {next(self.numbers)}"} | values
        return self.client.post("/api/v1/questions/", values, "application/json")

    def upload(self, name: str, content: bytes) -> Any:
        return self.client.post("/api/v1/uploads/", {"file": ContentFile(content, name)})

    def imported(self, name: str) -> str:
        try:
            call_command("import_forum", self.folder / name, source=name, stdout=StringIO())
        except CommandError as refusal:
            return str(refusal)
        return ""

    def past_the_limits(self) -> dict[str, Work]:
        picture, client, deep = BytesIO(), self.client, "[" * 100_000
        Image.new("1", (9000, 9000)).save(picture, "PNG")
        with zipfile.ZipFile(self.folder / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("Posts.xml", b" " * 60_000_000)
        (self.folder / "a.jsonl.gz").write_bytes(gzip.compress(b"x" * 10_000_000) * 300)
        (self.folder / "a.jsonl").write_text(deep)
        (self.folder / "a.csv").write_text("thread,body\n1," + "x" * 11_000_000)
        (self.folder / "a.xml").write_text('<!DOCTYPE r [<!ENTITY a "b">]><r>&a;</r>')
        files = ("a.zip", "a.jsonl.gz", "a.jsonl", "a.csv", "a.xml")
        works: dict[str, Work] = {
            "title": lambda: self.ask(title="a " * 1_000_000),
            "post": lambda: self.ask(body="a" * 2_000_000),
            "request": lambda: self.ask(body="a" * 50_000_000),
            "tags": lambda: self.ask(tags=[*map(str, range(200_000))]),
            "JSON nesting": lambda: client.post("/api/v1/questions/", deep, "application/json"),
            "search": lambda: client.get("/search", {"q": "a " * 2000}),
            "file": lambda: self.upload("a.txt", b"a" * 11_000_000),
            "image": lambda: self.upload("a.png", picture.getvalue()),
        }
        works |= {name: partial(self.ask, body=body) for name, body in INTRICATE.items()}
        return works | {name: partial(self.imported, name) for name in files}

    def post_of(self, times: int) -> Work:
        return lambda: self.ask(body=PARAGRAPH * 50 * times)

    def history_of(self, times: int) -> Work:
        post = self.ask(body=PARAGRAPH * 50 * times).json()["post"]
        edit = {"version": 1, "body": PARAGRAPH.replace("this", "that") * 50 * times}
        self.client.patch(f"/api/v1/posts/{post}/", edit, "application/json")
        return lambda: self.client.get(f"/p/{post}/history/")

    def search_of(self, times: int) -> Work:
        return lambda: self.client.get("/search", {"q": " ".join(f"word{number}" for number in range(5 * times))})

    def import_of(self, times: int) -> Work:
        threads_format.write(toy.forum(200 * times), self.folder / f"forum{times}.jsonl")
        return lambda: self.imported(f"forum{times}.jsonl")

    def thread_of(self, times: int) -> Work:
        from cqa_site.forum.models import Question

        thread, *others = toy.forum(1 + 100 * times)
        thread.replies = [reply for each in others for reply in each.replies][: 200 * times]
        threads_format.write([thread], self.folder / f"thread{times}.jsonl")
        self.imported(f"thread{times}.jsonl")
        address = Question.objects.latest("pk").get_absolute_url()
        return lambda: self.client.get(address)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name in [name for name in os.environ if name.startswith(REAL_SERVICES)]:
            del os.environ[name]
        os.environ.update(CQA_DATA_DIR=folder, DJANGO_SETTINGS_MODULE="cqa_site.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES, MOST_BYTES))
        resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
        trial = Trial(Path(folder))
        trial.client.get(trial.ask(body=PARAGRAPH).json()["url"])
        for name, work in trial.past_the_limits().items():
            report(f"refusing: {name}", ms=milliseconds(partial(_expect_refusal, name, work)))
        for sized in (trial.post_of, trial.history_of, trial.search_of, trial.import_of, trial.thread_of):
            usual, tenfold = (milliseconds(sized(times)) for times in (1, 10))
            report(sized.__name__.removesuffix("_of"), usual_ms=usual, tenfold_ms=tenfold, ratio=tenfold / usual)


def _expect_refusal(name: str, work: Work) -> None:
    result = work()
    if not (result if isinstance(result, str) else result.status_code in (400, 413)):
        raise RuntimeError(f"{name} was not refused.")


if __name__ == "__main__":
    main()
