"""Generates a large site: 10,000 real posts are imported, given made-up labels and activity, and then copied."""

import random
from collections.abc import Iterator
from datetime import timedelta
from io import StringIO
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import BigIntegerField, Case, CharField, DateTimeField, F, Field, Model, Value, When
from django.db.models.functions import Cast, Concat
from django.db.models.lookups import LessThanOrEqual
from django.utils import timezone

from cqa_plugin.bulk import upsert
from cqa_plugin.history import set_labels
from cqa_plugin.models import Answer, KnownThread, Mark, TrainingRun
from cqa_site.accounts.models import User
from cqa_site.community.models import AuditEntry, Deed
from cqa_site.exchange.models import Origin
from cqa_site.forum.models import Post, Question, Tag, Vote
from cqa_site.moderation.models import Flag
from cqa_site.notifications.models import Notification, Verb
from experts.models import Invitation
from ml.formats import read_threads
from ml.formats import threads as threads_format
from ml.records import LABELS, Thread
from ranking.models import Decision, ReplyLabel

POSTS, MEMBERS = 10_000, 1000  # in each copy, whose ids are those of the first plus a multiple of these
QUESTIONS = 2500
REGULARS = 20  # members who are in every copy, so that their histories grow with the site
DAYS = 30  # that each copy spans
TAGS = 300
Tagging = Question.tags.through
COPIED: list[type[Model]] = [
    *(User, Question, Tagging, Post, Origin, Vote, Flag, Notification, AuditEntry),
    *(KnownThread, Answer, Decision, ReplyLabel, Invitation),
]
STEPS: dict[type[Model], int] = {User: MEMBERS, Question: QUESTIONS, KnownThread: QUESTIONS}
IDS_AS_TEXT = {"author": User, "asker": User, "member": User, "reply_id": Post}


def seed(forum: Path, folder: Path) -> None:
    threads_format.write(_threads(forum), folder / "seed.jsonl")
    call_command("migrate", verbosity=0)
    admin, chance = User.objects.create_superuser("root"), random.Random(0)
    call_command("import_forum", folder / "seed.jsonl", stdout=StringIO())
    User.objects.update(is_imported=False)
    for unwanted in (Mark, TrainingRun):
        unwanted.objects.all().delete()
    rows = list(ReplyLabel.objects.select_related("decision"))
    for row in rows:
        row.is_scored, row.urgency, row.suggested = True, chance.random(), chance.choice(LABELS)
        row.good = row.potential = row.bad = 1 / 3
    upsert(ReplyLabel, rows, ["is_scored", "urgency", "suggested", "good", "potential", "bad"])
    set_labels({row.pk: row.label for row in rows}, [])
    posts, questions = list(Post.objects.all()), list(Question.objects.all())
    Vote.objects.bulk_create(Vote(post=post, user=admin, value=1) for post in posts[::20])
    Flag.objects.bulk_create(Flag(post=post, user=admin, is_open=False) for post in posts[::100])
    told = {"user": admin, "verb": Verb.REPLIED, "read_at": timezone.now()}
    Notification.objects.bulk_create(Notification(post=post, **told) for post in posts[::100])
    AuditEntry.objects.bulk_create(AuditEntry(actor=admin, deed=Deed.EDIT) for _ in range(100))
    admin.cqa_bookmarks.set(questions[::20])
    Invitation.objects.bulk_create(
        Invitation(thread_id=str(each.pk), member=str(each.author_id), created_at=each.created_at, outcome="answered")
        for each in questions[::10]
    )


def grow(copies: int) -> None:
    for copy in range(Post.objects.count() // POSTS, copies):
        with transaction.atomic(), connection.cursor() as cursor:
            for model in COPIED:
                cursor.execute(*_copying(model, copy))
            columns = "terms" if connection.vendor == "postgresql" else "title, body, context"
            cursor.execute(
                f"INSERT INTO cqa_search_document (rowid, {columns}) "
                f"SELECT rowid + {copy * POSTS}, {columns} FROM cqa_search_document WHERE rowid <= {POSTS}"
            )
    for tag in Tag.objects.all():
        Tag.objects.filter(pk=tag.pk).update(uses=tag.questions.count())
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), COPIED):
            cursor.execute(statement)
        cursor.execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "ANALYZE")


def _threads(forum: Path) -> Iterator[Thread]:
    chance, left = random.Random(0), POSTS
    at = timezone.now() - timedelta(days=DAYS)
    newcomers = iter(range(MEMBERS - 1))  # the admin makes up the number
    for number, thread in enumerate(read_threads(forum)):
        del thread.replies[left - 1 :]
        thread.tags = [f"tag-{int(TAGS ** chance.random())}" for _ in range(3)]
        for post in thread.commentable:
            at += timedelta(days=DAYS / POSTS)
            member = next(newcomers, int((MEMBERS - 1) ** chance.random()) - 1)
            post.author, post.author_name, post.created_at = f"member{member}", None, at
            post.score = int(chance.expovariate(0.5))
        for reply in thread.replies if number % 10 else ():
            reply.label = None
        yield thread
        if not (left := left - len(thread.commentable)):
            return
    raise ValueError(f"{forum} has fewer than {POSTS} posts.")


def _copying(model: type[Model], copy: int) -> tuple[str, Any]:
    fields = [field for field in model._meta.fields if field.concrete]
    last = STEPS.get(model, POSTS)
    first_copy = (
        {"pk__in": [*map(str, range(last + 1))]} if model in (KnownThread, Answer, ReplyLabel) else {"pk__lte": last}
    )
    values = {f"new_{field.name}": _in_copy(model, field, copy) for field in fields}
    select, params = model._default_manager.filter(**first_copy).order_by().values(**values).query.sql_with_params()
    columns = ", ".join(f'"{field.column}"' for field in fields)
    return f"INSERT INTO {model._meta.db_table} ({columns}) {select}", params


def _in_copy(model: type[Model], field: Field, copy: int) -> Any:
    column = F(field.name)
    counted = field.related_model or (model if field.primary_key else IDS_AS_TEXT.get(field.name))
    if isinstance(field, DateTimeField):
        return column - timedelta(days=DAYS * copy)
    if (model, field.name) in ((User, "username"), (Origin, "thread")):
        return Concat(column, Value(f"-{copy}"), output_field=CharField())
    if counted not in COPIED:
        return column
    moved: Any = Cast(column, BigIntegerField()) + copy * STEPS.get(counted, POSTS)
    if counted is User and not field.primary_key:
        moved = Case(
            When(LessThanOrEqual(Cast(column, BigIntegerField()), REGULARS), Cast(column, BigIntegerField())),
            default=moved,
        )
    return Cast(moved, CharField()) if "char" in str(field.db_type(connection)) else moved
