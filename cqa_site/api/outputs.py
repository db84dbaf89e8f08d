"""What the API gives."""

from typing import Any

from django.conf import settings
from rest_framework import serializers as fields

from cqa_plugin import models as plugin
from cqa_site.accounts.models import Role
from cqa_site.api.inputs import Shape
from cqa_site.forum import models as forum

LABEL_SOURCES = ("model", "moderator", "pending", "abstained")


class Address(fields.URLField):
    def __init__(self, source: str = "get_absolute_url") -> None:
        super().__init__(source=source)

    def to_representation(self, value: str) -> str:
        return str(settings.CQA_ORIGIN + value)


def name_of(source: str) -> fields.CharField:
    return fields.CharField(source=f"{source}.username", allow_null=True)


class Question(Shape):
    id = fields.IntegerField()
    title = fields.CharField()
    url = Address()
    tags = fields.ListField(child=fields.CharField(), source="tags.all")
    author = name_of("author")
    score = fields.IntegerField()
    reply_count = fields.IntegerField()
    accepted_reply = fields.IntegerField(source="accepted_id", allow_null=True)
    state = fields.ChoiceField(forum.State.choices)
    is_pinned = fields.BooleanField()
    is_closed = fields.BooleanField()
    is_locked = fields.BooleanField()
    is_discussion = fields.BooleanField()
    created_at = fields.DateTimeField()
    active_at = fields.DateTimeField()


class WholeQuestion(Question):
    body = fields.CharField(source="opening.body")
    post = fields.IntegerField(source="opening.pk", help_text="Its opening post, to edit, vote on or comment on")


class Post(Shape):
    id = fields.IntegerField()
    question = fields.IntegerField(source="question_id")
    kind = fields.ChoiceField(forum.Kind.choices)
    url = Address()
    author = name_of("author")
    body = fields.CharField()
    format = fields.CharField()
    html = fields.CharField()
    score = fields.IntegerField()
    reply_to = fields.IntegerField(source="reply_to_id", allow_null=True)
    state = fields.ChoiceField(forum.State.choices)
    version = fields.IntegerField()
    created_at = fields.DateTimeField()


class Probabilities(Shape):
    good = fields.FloatField()
    potential = fields.FloatField()
    bad = fields.FloatField()


class Reply(Post):
    """Made from a thread's entry."""

    accepted = fields.BooleanField(default=False)
    label = fields.ChoiceField(plugin.Label.choices, allow_null=True)  # type: ignore[assignment]
    label_source = fields.ChoiceField(LABEL_SOURCES, default="pending")
    probabilities = Probabilities(allow_null=True, help_text="For moderators")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        described, shown = super().to_representation(instance.post), instance.label
        if shown:
            described |= {"accepted": shown.row.answer.accepted, "label": shown.label, "label_source": shown.source}
            if shown.for_moderator and shown.row.suggested:
                described["probabilities"] = Probabilities(shown.row).data
        return described


class Replies(Shape):
    results = Reply(many=True)


class Revision(Shape):
    version = fields.IntegerField()
    editor = name_of("editor")
    title = fields.CharField()
    body = fields.CharField()
    created_at = fields.DateTimeField()


class Suggestion(Shape):
    username = fields.CharField(source="member.name")
    reason = fields.CharField()
    can_invite = fields.BooleanField(source="member.reachable")


class Suggestions(Shape):
    results = Suggestion(many=True)
    pending = fields.BooleanField(help_text="A worker is ranking members now; ask again for a fresher list")


class Fit(Shape):
    question = fields.IntegerField()
    title = fields.CharField()
    reason = fields.CharField()


class ReviewItem(Shape):
    reply = fields.IntegerField(source="row.pk")
    question = fields.IntegerField(source="thread.id")
    title = fields.CharField(source="thread.title")
    excerpt = fields.CharField(source="row.answer.excerpt")
    suggested = fields.CharField(source="row.suggested", allow_blank=True)
    confirmed = fields.CharField(source="row.confirmed", allow_blank=True)


class Flagged(Post):
    reasons = fields.ListField(child=fields.CharField(), source="flags.all")


class Tag(Shape):
    id = fields.IntegerField()
    name = fields.CharField()
    url = Address()
    questions = fields.IntegerField(source="uses")
    is_discussion = fields.BooleanField()


class Member(Shape):
    id = fields.IntegerField()
    username = fields.CharField()
    url = Address()
    about = fields.CharField()
    role = fields.ChoiceField(Role.choices)
    reputation = fields.IntegerField()


class Notification(Shape):
    id = fields.IntegerField()
    verb = fields.CharField()
    text = fields.CharField(source="__str__")
    title = fields.CharField(source="post.question.title")
    url = Address("post.thread_url")
    created_at = fields.DateTimeField()
    read_at = fields.DateTimeField(allow_null=True)


class AuditEntry(Shape):
    actor = name_of("actor")
    deed = fields.CharField()
    url = fields.CharField()
    detail = fields.CharField()
    created_at = fields.DateTimeField()


class Upload(Shape):
    url = Address()
    markdown = fields.CharField()


class TrainingRun(Shape):
    id = fields.IntegerField()
    kind = fields.CharField()
    status = fields.ChoiceField(plugin.RunStatus.choices)
    progress = fields.FloatField()
    seconds_left = fields.FloatField(allow_null=True)
    device = fields.CharField()
    error = fields.CharField()
    version = fields.IntegerField(source="version.number", allow_null=True)
    verdict = fields.CharField(source="comparison.verdict", allow_null=True, help_text="`better` means it was promoted")
    created_at = fields.DateTimeField()
    finished_at = fields.DateTimeField(allow_null=True)
