"""Saves a batch of thread records as questions and posts, leaving alone those that are here already."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from cqa_plugin.bulk import add, insert, upsert
from cqa_plugin.changes import threads_changed
from cqa_plugin.models import Priority
from cqa_site.accounts.models import User
from cqa_site.exchange.authors import Authors
from cqa_site.exchange.models import Origin, Source
from cqa_site.exchange.spool import fingerprint
from cqa_site.forum import tags, voting
from cqa_site.forum.announcing import announce
from cqa_site.forum.models import TAG_LENGTH, Kind, Post, Question, Tag
from cqa_site.search import index
from ml import records
from ml.markup import stored_html
from ranking.reviews import adopt_labels

Place = tuple[str, str]  # a thread's id, and a post's key in it


@dataclass
class Entry:
    thread: records.Thread
    record: records.Post
    kind: Kind
    key: str
    parent_key: str = ""

    @property
    def place(self) -> Place:
        return self.thread.id, self.key


def entries(thread: records.Thread) -> Iterator[Entry]:
    for record in thread.commentable:
        key = "" if record is thread else record.id
        yield Entry(thread, record, Kind.REPLY if key else Kind.OPENING, key)
        comments = {f"{key}/{comment.id}": comment for comment in record.comments}
        yield from (Entry(thread, comment, Kind.COMMENT, own_key, key) for own_key, comment in comments.items())


def known_posts(source: Source, threads: list[records.Thread]) -> dict[Place, int]:
    origins = Origin.objects.filter(source=source.pk or 0, thread__in=[thread.id for thread in threads])
    return {(thread, key): post_id for thread, key, post_id in origins.values_list("thread", "key", "post")}


class Batch:
    def __init__(self, source: Source, authors: Authors, threads: list[records.Thread]) -> None:
        self.source, self.authors, self.threads = source, authors, threads
        self.now = timezone.now()
        self.fingerprints = {thread.id: fingerprint(thread) for thread in threads}  # before any is given a date

    @transaction.atomic
    def save(self) -> list[Entry]:
        """Returns what was new."""
        Source.objects.select_for_update().get(pk=self.source.pk)  # two imports of one forum take turns
        self.post_ids = known_posts(self.source, self.threads)
        new = [entry for thread in self.threads for entry in entries(thread) if entry.place not in self.post_ids]
        self.authors.add(entry.record for entry in new)
        grown = self._known_questions({entry.thread.id for entry in new})
        fresh = self._create_questions([entry.thread for entry in new if entry.kind == Kind.OPENING])
        self.questions = grown | fresh
        self._create_posts([entry for entry in new if entry.kind != Kind.COMMENT])
        self._create_posts([entry for entry in new if entry.kind == Kind.COMMENT])
        self._link_replies([entry for entry in new if entry.kind == Kind.REPLY])
        self._reward(new)
        index.refresh([self.post_ids[entry.place] for entry in new])
        threads_changed([str(question.pk) for question in fresh.values()], Priority.BULK)
        for question in grown.values():
            announce(question, priority=Priority.BULK)
        self._adopt_labels(new)
        return new

    def _known_questions(self, thread_ids: set[str]) -> dict[str, Question]:
        openings = {self.post_ids[key, ""]: key for key in thread_ids if (key, "") in self.post_ids}
        ids = dict(Post.objects.filter(pk__in=openings).values_list("question", "pk"))
        locked = Question.objects.filter(pk__in=ids).select_for_update(no_key=True).order_by("pk")
        return {openings[ids[question.pk]]: question for question in locked}

    def _create_questions(self, threads: list[records.Thread]) -> dict[str, Question]:
        questions = {
            thread.id: Question(
                title=" ".join(thread.title.split()) or "…",
                author_id=self.authors.ids.get(thread.author or ""),
                score=thread.score,
                reply_count=len(thread.replies),
                created_at=self._date(thread, thread),
                active_at=max(self._date(post, thread) for post in thread.commentable),
                is_closed=thread.closed,
                is_discussion=thread.discussion,
            )
            for thread in threads
        }
        insert(Question, list(questions.values()))
        wanted = {thread.id: {tags.normal(name)[:TAG_LENGTH] for name in thread.tags} - {""} for thread in threads}
        known, tagging = tags.named(sorted(set().union(*wanted.values()))), Question.tags.through
        tagging.objects.bulk_create(
            tagging(question_id=questions[key].pk, tag_id=known[name].pk) for key in wanted for name in wanted[key]
        )
        add(Tag, "uses", Counter(known[name].pk for names in wanted.values() for name in names))
        return questions

    def _create_posts(self, new: list[Entry]) -> None:
        posts = insert(Post, [self._post(entry) for entry in new])
        self.post_ids |= {entry.place: post.pk for entry, post in zip(new, posts, strict=True)}
        origins = [
            Origin(
                post_id=post.pk,
                source_id=self.source.pk,
                thread=entry.thread.id,
                key=entry.key,
                fingerprint="" if entry.key else self.fingerprints[entry.thread.id],
                url=entry.record.url or "",
                licence=entry.record.licence or "",
                duplicate_of="" if entry.key else entry.thread.duplicate_of or "",
                has_old_links="href=" in post.html or "src=" in post.html,
            )
            for entry, post in zip(new, posts, strict=True)
        ]
        insert(Origin, origins)

    def _post(self, entry: Entry) -> Post:
        record = entry.record
        return Post(
            question_id=self.questions[entry.thread.id].pk,
            kind=entry.kind,
            parent_id=self.post_ids[entry.thread.id, entry.parent_key] if entry.kind == Kind.COMMENT else None,
            author_id=self.authors.ids.get(record.author or ""),
            guest_name="" if record.author else record.author_name or "",
            body=record.body,
            format=record.format,
            html=stored_html(record.body, record.format),
            score=record.score,
            created_at=self._date(record, entry.thread),
        )

    def _link_replies(self, new: list[Entry]) -> None:
        answering, accepting = [], []
        for entry in new:
            reply, question = entry.record, self.questions[entry.thread.id]
            assert isinstance(reply, records.Reply)
            if reply.reply_to and (entry.thread.id, reply.reply_to) in self.post_ids:
                answering.append(
                    Post(pk=self.post_ids[entry.place], reply_to_id=self.post_ids[entry.thread.id, reply.reply_to])
                )
            if reply.accepted and not question.accepted_id:
                question.accepted_id = self.post_ids[entry.place]
                accepting.append(question)
        Post.objects.bulk_update(answering, ["reply_to"], batch_size=200)
        upsert(Question, accepting, ["accepted"])

    def _reward(self, new: list[Entry]) -> None:
        points: Counter[int] = Counter()
        for entry in new:
            is_accepted = self.questions[entry.thread.id].accepted_id == self.post_ids[entry.place]
            bonus = voting.ACCEPTANCE_WORTH if is_accepted and not entry.thread.is_by_asker(entry.record) else 0
            points[self.authors.ids.get(entry.record.author or "") or 0] += (
                voting.worth(entry.kind, entry.record.score) + bonus
            )
        add(User, "reputation", points)

    def _adopt_labels(self, new: list[Entry]) -> None:
        labelled: dict[str, records.Thread] = {}
        for entry in new:
            if isinstance(entry.record, records.Reply) and entry.record.label:
                question_id = str(self.questions[entry.thread.id].pk)
                thread = labelled.setdefault(question_id, records.Thread(id=question_id, title=""))
                thread.replies.append(replace(entry.record, id=str(self.post_ids[entry.place])))
        adopt_labels(list(labelled.values()))

    def _date(self, record: records.Post, thread: records.Thread) -> datetime:
        """An undated post takes the date of the one before it, and so keeps its place."""
        if not record.created_at:
            latest = thread.created_at = thread.created_at or self.now
            for reply in thread.replies:
                latest = reply.created_at = reply.created_at or latest
        return record.created_at or thread.created_at or self.now
