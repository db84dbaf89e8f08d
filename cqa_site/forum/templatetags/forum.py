from collections.abc import Iterable, Mapping
from datetime import date, datetime
from functools import lru_cache
from urllib.parse import urlsplit

from django import template
from django.db.models import QuerySet
from django.urls import get_script_prefix
from django.utils import formats, timezone
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from cqa_plugin.prepared import prepared
from cqa_site.accounts.models import User
from cqa_site.addresses import address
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
    """The same whenever it is rendered, so that it can be kept. The browser words a recent one as an age."""
    day = _date(timezone.localdate(moment), get_language())
    return format_html('<time datetime="{0}" title="{0}">{1}</time>', moment.isoformat(timespec="seconds"), day)


@lru_cache(maxsize=10_000)
def _date(day: date, _language: str) -> str:
    return formats.date_format(day)


@register.simple_tag
def tag_links(shown: Iterable[Tag]) -> SafeString:
    return mark_safe("".join(_tag_link(get_script_prefix(), tag.pk, tag.name) for tag in shown))


@lru_cache(maxsize=2000)
def _tag_link(_prefix: str, key: int, name: str) -> str:
    return format_html('<a class="tag" href="{}">{}</a>', Tag(pk=key, name=name).get_absolute_url(), name)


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
    return inbox.unread_count(user)


@register.simple_tag
@prepared
def popular_tags() -> QuerySet[Tag]:
    return tags.by_use()[:POPULAR_TAGS]


@register.simple_tag(takes_context=True)
def place(context: template.Context, url_name: str, title: str, waiting: int = 0) -> SafeString:
    """A link in a row of tabs, with how much is waiting there."""
    url = address(url_name)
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
register.simple_tag(address)
