"""Tag names, and what moderators do with tags."""

import re
import unicodedata
from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from cqa_plugin import bulk, nudges
from cqa_site.accounts.access import require_moderator
from cqa_site.accounts.models import User
from cqa_site.community import audit
from cqa_site.community.limits import refuse_blocked
from cqa_site.community.models import Deed
from cqa_site.forum import fragments
from cqa_site.forum.models import TAG_LENGTH, Question, State, Tag

MOST_TAGS = 8
SEPARATORS = re.compile(r"[\s,，、]+")


def normal(name: str) -> str:
    return SEPARATORS.sub("-", unicodedata.normalize("NFKC", name).strip().casefold())


def split(text: str) -> list[str]:
    return [name for name in SEPARATORS.split(text) if name]


def checked(names: Iterable[str]) -> list[Tag]:
    wanted = sorted({normal(name) for name in names} - {""})
    if len(wanted) > MOST_TAGS or any(len(name) > TAG_LENGTH for name in wanted):
        message = _("A question can have %(most)d tags, of at most %(longest)d characters each.")
        raise ValidationError(message % {"most": MOST_TAGS, "longest": TAG_LENGTH})
    refuse_blocked(" ".join(wanted))
    return list(named(wanted).values())


def named(names: list[str]) -> dict[str, Tag]:
    Tag.objects.bulk_create([Tag(name=name) for name in names], ignore_conflicts=True)
    return Tag.objects.in_bulk(names, field_name="name")


def put_on(question: Question, wanted: Iterable[Tag]) -> None:
    """The question must be locked."""
    before, after = set(question.tags.values_list("pk", flat=True)), {tag.pk for tag in wanted}
    if question.state == State.PUBLIC:
        bulk.add(Tag, "uses", dict.fromkeys(before - after, -1) | dict.fromkeys(after - before, 1))
    question.tags.set(after)


@transaction.atomic
def set_discussion(moderator: User, tag_id: int, is_discussion: bool) -> None:
    require_moderator(moderator)
    tag = get_object_or_404(Tag, pk=tag_id)
    Tag.objects.filter(pk=tag.pk).update(is_discussion=is_discussion)
    audit.record(moderator, Deed.TAG, tag, tag=tag.name, discussion=is_discussion)
    _announce_later(tag)


@transaction.atomic
def merge(moderator: User, tag_id: int, into: str) -> Tag:
    """Merging into a name that is not in use renames the tag."""
    require_moderator(moderator)
    old = get_object_or_404(Tag, pk=tag_id)
    if normal(into) in ("", old.name):
        raise ValidationError(_("Name another tag to merge this one into."))
    [new] = checked([into])
    list(Tag.objects.filter(pk__in=[old.pk, new.pk]).select_for_update().order_by("pk"))
    new.questions.add(*old.questions.values_list("pk", flat=True))
    Tag.objects.filter(pk=new.pk).update(uses=new.questions.public().count())
    fragments.restamp(old.questions.all())
    new.followers.add(*old.followers.values_list("pk", flat=True))
    audit.record(moderator, Deed.TAG, new, merged=old.name, into=new.name)
    old.delete()
    _announce_later(new)
    return new


def _announce_later(tag: Tag) -> None:
    """A tag may have more threads than a request has time for."""
    Tag.objects.filter(pk=tag.pk).update(has_unannounced_change=True)
    nudges.send("cqa_site.forum.tasks.announce_tag_changes", [], "default")


def in_use() -> QuerySet[Tag]:
    """A tag that only hidden questions have is hidden with them."""
    return Tag.objects.filter(uses__gt=0)


def by_use() -> QuerySet[Tag]:
    return in_use().order_by("-uses", "name")
