from collections.abc import Mapping
from datetime import datetime, timedelta
from urllib.parse import urlsplit

from django import template
from django.core.cache import caches
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timesince import timesince
from django.utils.translation import gettext as _

from cqa_site.accounts.models import User
from cqa_site.exchange.models import Origin
from cqa_site.forum import tags
from cqa_site.forum.models import Post, Tag
from cqa_site.notifications import inbox
from cqa_site.search.index import plain_text

register = template.Library()
HUES = 8
POPULAR_TAGS = 16


@register.filter
def when(moment: datetime) -> SafeString:
    age = timezone.now() - moment
    if age < timedelta(minutes=1):
        text = _("just now")
    elif age < timedelta(days=14):
        text = _("%(time)s ago") % {"time": timesince(moment, depth=1)}
    else:
        text = formats.date_format(timezone.localtime(moment))
    return format_html('<time datetime="{0}" title="{0}">{1}</time>', moment.isoformat(timespec="seconds"), text)


@register.simple_tag
def avatar(user: User) -> SafeString:
    return format_html(
        '<span class="avatar hue-{}" aria-hidden="true">{}</span>', user.pk % HUES, user.username[0].upper()
    )


@register.simple_tag
def member(user: User | None, guest_name: str = "") -> SafeString:
    if user is None or not user.is_active:
        return format_html("<bdi>{}</bdi>", guest_name or _("anonymous"))
    return format_html(
        '<a class="member" href="{}">{}<bdi>{}</bdi></a>', user.get_absolute_url(), avatar(user), user.username
    )


@register.simple_tag
def unread_count(user: User) -> int:
    return inbox.of(user).filter(read_at=None)[:99].count()


@register.simple_tag
def popular_tags() -> list[Tag]:
    """Which are popular is remembered for a while, but whether each may be shown is not."""
    ids = caches["local"].get("popular-tags") or []
    if not ids:
        ids = list(tags.by_use().values_list("pk", flat=True)[:POPULAR_TAGS])
        caches["local"].set("popular-tags", ids, 300 if len(ids) == POPULAR_TAGS else 0)
    return sorted(tags.in_use().filter(pk__in=ids), key=lambda tag: ids.index(tag.pk))


@register.simple_tag(takes_context=True)
def place(context: template.Context, url_name: str, title: str, waiting: int = 0) -> SafeString:
    """A link in a row of tabs, with how much is waiting there."""
    url = reverse(url_name)
    current = mark_safe(' aria-current="page"') if context["request"].path == url else ""
    badge = format_html(' <span class="new">{}</span>', waiting) if waiting else ""
    return format_html('<a href="{}"{}>{}{}</a>', url, current, title, badge)


@register.simple_tag
def credit(origins: Mapping[int, Origin], post: Post) -> str:
    origin = origins.get(post.pk)
    if not origin:
        return ""
    name = origin.link and urlsplit(origin.link).hostname
    source = format_html('<a href="{}" rel="ugc">{}</a>', origin.link, name) if name else origin.source.name
    return format_html('<span class="credit">{}{}</span>', source, f" · {origin.licence}" if origin.licence else "")


register.filter("plain", plain_text)
