"""What the API takes. What a text may be is for the writes to say."""

from typing import Any

from rest_framework import serializers as fields

from cqa_plugin.models import Label
from cqa_site.forum import listing
from cqa_site.moderation.members import LONGEST_SUSPENSION


class Shape(fields.Serializer[Any]):
    pass


class Body(Shape):
    body = fields.CharField(allow_blank=True, trim_whitespace=False, help_text="Markdown")


class NewQuestion(Shape):
    title = fields.CharField()
    body = fields.CharField(allow_blank=True, trim_whitespace=False, default="", help_text="Markdown")
    tags = fields.ListField(child=fields.CharField(), default=list, source="tag_names")


class NewReply(Body):
    reply_to = fields.IntegerField(required=False, allow_null=True)


class Edit(Body):
    version = fields.IntegerField(help_text="The version that you read. If it has changed since, the answer is 409.")
    title = fields.CharField(required=False)
    tags = fields.ListField(child=fields.CharField(), required=False, source="tag_names")


class QuestionFilter(Shape):
    search = fields.CharField(default="", allow_blank=True, help_text="Words, [tag], user:NAME and is:answered")
    tab = fields.ChoiceField(list(listing.TABS), default="newest", help_text="The order, when not searching")


class Vote(Shape):
    value = fields.IntegerField(min_value=-1, max_value=1)


class Decision(Shape):
    label = fields.ChoiceField(Label.choices)  # type: ignore[assignment]
    replaces = fields.ChoiceField(Label.choices, required=False, help_text="Another moderator's label, to overrule it")


class Invitee(Shape):
    username = fields.CharField(source="name")


class Reason(Shape):
    reason = fields.CharField(max_length=300)


class Switches(Shape):
    is_pinned = fields.BooleanField(required=False)
    is_closed = fields.BooleanField(required=False)
    is_locked = fields.BooleanField(required=False)
    is_discussion = fields.BooleanField(required=False)


class Original(Shape):
    original = fields.IntegerField()


class Title(Shape):
    title = fields.CharField()


class Suspension(Shape):
    days = fields.IntegerField(min_value=0, max_value=LONGEST_SUSPENSION)
    reason = fields.CharField(max_length=300, default="", allow_blank=True)


class Merge(Shape):
    into = fields.CharField()


class NewUpload(Shape):
    file = fields.FileField()


class NewRun(Shape):
    kind = fields.ChoiceField(["ranking", "experts"])
    backbone = fields.CharField(default="", allow_blank=True, help_text="Start from this, not from the active model")


class InvitationSettings(Shape):
    per_week = fields.IntegerField(min_value=1, max_value=100, required=False)
    muted_tags = fields.ListField(child=fields.CharField(max_length=50), max_length=200, required=False)
    paused_until = fields.DateField(allow_null=True, required=False)
    opted_out = fields.BooleanField(required=False)

    def validate_muted_tags(self, tags: list[str]) -> list[str]:
        return sorted({tag.casefold() for tag in tags})
