"""Runs in Askbot's own environment: posts the threads on standard input, and prints their addresses and a cookie."""

import json
import sys

import django

django.setup()

from askbot import models  # noqa: E402
from askbot.conf import settings as options  # noqa: E402
from django.test import Client  # noqa: E402

options.update("ENABLE_EMAIL_ALERTS", False)
options.update("LIMIT_ONE_ANSWER_PER_USER", False)


def member(name: str) -> models.User:
    user = models.User.objects.filter(username=name).first()
    return user or models.User.objects.create_user(name, f"{name}@example.org")


member("root")  # the first account becomes the admin
addresses = []
for line in sys.stdin:
    thread = json.loads(line)
    asker, now = member(thread["author"]), django.utils.timezone.now()
    posted = models.Thread.objects.create_new(
        thread["title"], asker, now, False, thread["body"], " ".join(thread["tags"]), language="en"
    )
    for reply in thread["replies"]:
        models.Post.objects.create_new_answer(posted, member(reply["author"]), now, reply["body"])
    addresses.append(posted.get_absolute_url())
client = Client()
client.force_login(member("reader"), "django.contrib.auth.backends.ModelBackend")
print(json.dumps({"threads": addresses, "session": client.cookies["sessionid"].value}))
