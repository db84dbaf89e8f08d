"""The site's public threads as records for another site, and its labels as a spreadsheet."""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from django.conf import settings

from cqa_plugin.host import get_host
from cqa_site.exchange.models import Origin
from cqa_site.forum.models import Kind
from ml.records import Thread
from ranking.models import ReplyLabel
from ranking.reviews import with_confirmed_labels

LABEL_COLUMNS = ("thread", "reply", "url", "title", "text", "confirmed", "suggested", "good", "potential", "bad")
STARTS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")


def threads() -> Iterator[Thread]:
    ids = iter(list(get_host().thread_ids()))
    while batch := list(islice(ids, 200)):
        origins = Origin.objects.filter(post__question__in=map(int, batch)).select_related("source")
        of_posts = origins.in_bulk()
        of_questions = dict(origins.filter(post__kind=Kind.OPENING).values_list("post__question", "pk"))
        for thread in with_confirmed_labels(get_host().load_threads(batch)):
            comments = [comment for post in thread.commentable for comment in post.comments]
            for post in (*thread.commentable, *comments):
                post.author = post.author and post.author_name  # a name means something elsewhere, and an id does not
                if origin := of_posts.get(of_questions.get(int(post.id)) if post is thread else int(post.id)):
                    post.url, post.licence = origin.link or None, origin.licence or None
            yield thread


def write_labels(file: TextIO) -> int:
    rows = ReplyLabel.objects.filter(answer__thread__is_gone=False).select_related("answer__thread", "decision")
    writer, count = csv.writer(file), 0
    writer.writerow(LABEL_COLUMNS)
    for row in rows.order_by("answer__created_at").iterator():
        answer = row.answer
        place = answer.thread_id, answer.id, settings.CQA_ORIGIN + answer.get_absolute_url()
        texts = _inert(answer.thread.title), _inert(answer.excerpt)
        writer.writerow([*place, *texts, row.confirmed, row.suggested, row.good, row.potential, row.bad])
        count += 1
    return count


def _inert(text: str) -> str:
    return f"'{text}" if text.lstrip().startswith(STARTS_A_FORMULA) else text
