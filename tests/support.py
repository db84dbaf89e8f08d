"""People who use the site over HTTP, and workers that run when a test says so."""

import threading
from datetime import timedelta
from io import StringIO

from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.utils import timezone
from selectolax.lexbor import LexborHTMLParser

from ml import toy
from ml.formats import threads as threads_format

PASSWORD = "correct-horse-9"
TITLE = toy.ENGLISH.question.format("printer")
GOOD, POTENTIAL, BAD = (texts[0].format("printer") for texts in toy.ENGLISH.replies.values())
CHINESE = toy.Language(
    ("打印机", "路由器", "相机", "键盘", "电脑", "音箱"),
    "为什么我的{}在更新之后不能用了？",
    {
        "good": ("请安装新的驱动，然后重新启动{}。", "先把{}恢复出厂设置，再安装固件。"),
        "potential": ("也许{}的说明书里有相关内容。", "可能商店的人更了解这个{}。"),
        "bad": ("哈哈，我也一样，这个{}真好看！", "欢迎来到论坛，祝你和你的{}好运！"),
    },
)


class Person(Client):
    def __init__(self, name, **fields):
        from allauth.account.models import EmailAddress

        from cqa_site.accounts.models import User

        super().__init__()
        if name:
            fields = {"date_joined": timezone.now() - timedelta(days=30)} | fields
            self.user = User.objects.create_user(name, f"{name}@example.org", PASSWORD, **fields)
            EmailAddress.objects.create(user=self.user, email=self.user.email, primary=True, verified=True)
            self.force_login(self.user)

    def api(self, method, address, expect=(200, 201, 204), **values):
        options = {} if method == "get" else {"content_type": "application/json"}
        response = getattr(self, method)(f"/api/v1/{address}/", values, **options)
        assert response.status_code in (expect if isinstance(expect, tuple) else (expect,)), response.content
        return response.json() if response.content else None

    def ask(self, title=TITLE, body="It worked yesterday.", tags=()):
        return self.api("post", "questions", title=title, body=body, tags=list(tags))

    def reply(self, question, body=GOOD, **values):
        return self.api("post", f"questions/{question['id']}/replies", body=body, **values)

    def replies(self, question):
        return self.api("get", f"questions/{question['id']}/replies")["results"]

    def label(self, reply, label, **values):
        return self.api("put", f"replies/{reply['id']}/label", label=label, **values)

    def edit(self, post_id, body, **values):
        values.setdefault("version", self.api("get", f"posts/{post_id}")["version"])
        return self.api("patch", f"posts/{post_id}", body=body, **values)

    def invitees(self, question):
        self.api("get", f"questions/{question['id']}/suggested-invitees")
        work()
        return self.api("get", f"questions/{question['id']}/suggested-invitees")["results"]

    def invite(self, question, name, **values):
        return self.api("post", f"questions/{question['id']}/invitations", username=name, **values)

    def inbox(self):
        return [each["text"] for each in self.api("get", "me/inbox")["results"]]

    def search(self, query):
        return [each["title"] for each in self.api("get", "questions", search=query)["results"]]

    def page(self, address, **query):
        response = self.get(address, query or None, follow=True)
        assert response.status_code == 200
        return LexborHTMLParser(response.text)

    def reads(self, address, **query):
        return " ".join(self.page(address, **query).css_first("main").text(separator=" ").split())

    def submit(self, address, **values):
        """The text of the page that the form leads to."""
        response = self.post(address, values, follow=True)
        return " ".join(LexborHTMLParser(response.text).css_first("main").text(separator=" ").split())


def work():
    """Do what the workers would, until nothing is left."""
    from cqa_plugin import tasks
    from cqa_plugin.abilities import ABILITIES
    from cqa_plugin.models import Priority, TrainingRun

    for run in TrainingRun.objects.filter(status="queued"):
        tasks.train(run.pk)
    for kind in ABILITIES:
        for priority in Priority:
            tasks.score(kind, priority)


def command(*arguments):
    out = StringIO()
    call_command(*map(str, arguments), stdout=out)
    return out.getvalue()


def import_threads(threads, folder, *options, name="forum.jsonl"):
    threads_format.write(threads, folder / name)
    return command("import_forum", folder / name, *options)


def train_toy(kind, backbone, threads, **changes):
    from ml.labels.config import LabelConfig
    from ml.labels.labeller import Machine
    from ml.labels.lessons import to_lessons
    from ml.labels.training import train

    config = LabelConfig.of(kind, **toy.SMALL | {"backbone": backbone} | changes)
    lessons = to_lessons(threads, config.history_replies)
    return train(config, lessons[:-10], lessons[-10:], Machine())


def at_once(*calls):
    """Run them in threads that start together, and return their results."""
    barrier, results = threading.Barrier(len(calls)), [None] * len(calls)

    def run(place):
        barrier.wait()
        try:
            results[place] = calls[place]()
        except Exception as error:
            results[place] = error
        connection.close()

    running = [threading.Thread(target=run, args=[place]) for place in range(len(calls))]
    for thread in running:
        thread.start()
    for thread in running:
        thread.join()
    for result in results:
        if isinstance(result, Exception):
            raise result
    return results
