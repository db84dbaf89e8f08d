"""Checks and renders what a member wrote, alike for a preview and a post."""

import re
from dataclasses import dataclass, field
from typing import cast

from django.conf import settings
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from selectolax.lexbor import LexborHTMLParser

from cqa_site.accounts.models import User
from cqa_site.community.limits import refuse_blocked
from cqa_site.community.models import Community
from cqa_site.forum.models import Kind, State
from ml.markup import safe_html
from ml.markup_limits import TooIntricate
from ml.records import Format

TITLE_LENGTH, BODY_LENGTH, COMMENT_LENGTH = 300, 100_000, 2_000
MOST_MENTIONS = 10


@dataclass
class Content:
    body: str
    html: str = ""
    mentioned: dict[str, User | None] = field(default_factory=dict)

    @property
    def members(self) -> list[User]:
        return [user for user in self.mentioned.values() if user]

    @property
    def addresses(self) -> list[str]:
        nodes = LexborHTMLParser(self.html).css("[href], [src]")
        return [node.attributes.get("href") or node.attributes.get("src") or "" for node in nodes]

    def profile_of(self, name: str) -> str | None:
        if name not in self.mentioned and len(self.mentioned) < MOST_MENTIONS:
            self.mentioned[name] = User.objects.filter(username__iexact=name, is_active=True).first()
        user = self.mentioned.get(name)
        return user.get_absolute_url() if user else None


def render(body: str, body_format: str = "markdown") -> Content:
    content = Content(body.replace("\r\n", "\n").strip("\n").rstrip())
    try:
        content.html = safe_html(content.body, cast(Format, body_format), content.profile_of)
    except TooIntricate as error:
        message = _("This markup is nested too deeply or repeats too much. Put it in a code block, or attach it.")
        raise ValidationError(message) from error
    return content


def checked(body: str, kind: str, body_format: str = "markdown") -> Content:
    longest = COMMENT_LENGTH if kind == Kind.COMMENT else BODY_LENGTH
    if len(body) > longest:
        raise ValidationError(
            _("That is %(length)d characters, and the limit is %(longest)d.")
            % {"length": len(body), "longest": longest}
        )
    content = render(body, body_format)
    if not content.body and kind != Kind.OPENING:
        raise ValidationError(_("Write something first."))
    refuse_blocked(" ".join([content.body, LexborHTMLParser(content.html).text(), *content.addresses]))
    return content


def checked_title(title: str) -> str:
    title = " ".join(title.split())
    if not 0 < len(title) <= TITLE_LENGTH:
        raise ValidationError(
            _("A question needs a title, of at most %(longest)d characters.") % {"longest": TITLE_LENGTH}
        )
    refuse_blocked(title)
    return title


def first_state(author: User, content: Content) -> State:
    is_ours = re.compile(rf"{re.escape(settings.CQA_ORIGIN)}/|/(?![/\\\s])|#")
    links_out = any(not is_ours.match(address) for address in content.addresses)
    return State.HELD if links_out and author.is_new and Community.get().hold_links else State.PUBLIC
