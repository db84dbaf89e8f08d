"""Times every kind of page on a generated site, and again once the site is ten times the size.

It uses the database of DATABASE_URL, or SQLite in CQA_DATA_DIR, which must be empty.
"""

import argparse
import os
import random
import re
import time
from pathlib import Path
from statistics import median
from urllib.parse import quote

import django
from django.conf import settings
from django.core.cache import caches
from django.db import connection
from django.test import Client

from benchmarks.reporting import report

ROUNDS = 9
FIXED = """
/ /?tab=active /?tab=votes /?tab=unanswered /tags/ /tags/complete/?tag_names=tag-1 /bookmarks/ /inbox/ /for-you/
/u/member0/ /u/member0/?tab=questions /feed/ /sitemap.xml /sitemap-questions.xml /ask/
/review/ /review/bulk/ /review/?label=bad&confidence=unsure /review/?tag=tag-1 /review/?disputed=on
/api/v1/questions/ /api/v1/questions/?tab=unanswered /api/v1/tags/ /api/v1/me/inbox/ /api/v1/me/bookmarks/
/api/v1/me/for-you/ /api/v1/review/ /api/v1/flags/ /api/v1/audit-log/ /api/v1/training-runs/ /metrics
/search?q=[tag-1] /search?q=user:member0 /search?q=is:unanswered /search?q=qatar+[tag-2] /search?q=visa+is:answered
"""
NAMED = """
cqa_plugin:models cqa_ranking:policy cqa_experts:overview accounts:members community:settings exchange:imports
moderation:queue moderation:log
"""


def addresses(client: Client) -> dict[str, list[str]]:
    from django.urls import reverse

    from benchmarks.large_site import QUESTIONS
    from cqa_site.forum.models import Question, Tag

    chance = random.Random(0)
    questions = chance.sample(list(Question.objects.filter(pk__lte=QUESTIONS).order_by("pk")), 4 * ROUNDS)
    words = [re.findall("[a-z]{4,}", each.title.lower()) or ["visa"] for each in questions]
    tags = list(Tag.objects.order_by("-uses", "name")[:20])  # those that fill a page on the smallest site too
    last_page = Question.objects.count() // 25 - 1

    def deep(address: str) -> list[str]:
        """The last page, by the link that leads to it."""
        link = re.search(r'\?page=\d+&(amp;)?from=[^"]+(?=">Next|"})', client.get(address, {"page": last_page}).text)
        assert link
        return [address + link[0].replace("&amp;", "&")]

    return {each: [each] for each in [*FIXED.split(), *map(reverse, NAMED.split())]} | {
        "thread": [each.get_absolute_url() for each in questions],
        "replies in the API": [f"/api/v1/questions/{each.pk}/replies/" for each in questions],
        "last page": deep("/"),
        "last page in the API": deep("/api/v1/questions/"),
        "commonest tag": [tags[0].get_absolute_url()],
        "other tags": [tag.get_absolute_url() for tag in tags[1:]],
        "feed of a tag": [reverse("forum:tag-feed", args=[tag.pk]) for tag in tags],
        "search for a word": [f"/search?q={chance.choice(each)}" for each in words],
        "search for a title": [f"/search?q={quote(' '.join(each))}" for each in words],
        "search in the API": [f"/api/v1/questions/?search={chance.choice(each)}" for each in words],
    }


def milliseconds() -> dict[str, float]:
    """The median for each kind, as an admin and with nothing cached."""
    from cqa_site.accounts.models import User
    from cqa_site.forum import fragments

    client, times = Client(SERVER_NAME="127.0.0.1"), {}
    client.force_login(User.objects.get(username="root"))
    for name, choices in addresses(client).items():
        taken = []
        for address in choices if len(choices) > 1 else choices * ROUNDS:
            caches["local"].clear()
            fragments._kept.clear()
            started = time.perf_counter()
            if (status := client.get(address).status_code) != 200:
                raise RuntimeError(f"{address} gave {status}.")
            taken.append(time.perf_counter() - started)
        times[name] = 1000 * median(taken)
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("forum", type=Path, help="A labelled forum of 10,000 posts or more.")
    parser.add_argument("--posts", type=int, choices=(100_000, 1_000_000), required=True)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "cqa_site.settings"
    django.setup()
    from benchmarks import large_site

    if connection.introspection.table_names():
        parser.error("The database is not empty.")
    large_site.seed(options.forum, settings.DATA_DIR)
    large_site.grow(options.posts // large_site.POSTS // 10)
    small = milliseconds()
    large_site.grow(options.posts // large_site.POSTS)
    for name, large in milliseconds().items():
        report(name, tenth_ms=small[name], whole_ms=large, ratio=large / small[name])


if __name__ == "__main__":
    main()
