"""The record of what moderators and admins did."""

from typing import Protocol

from django.db.models import QuerySet

from cqa_plugin.host import Viewer
from cqa_site.accounts.access import require_moderator
from cqa_site.accounts.models import User
from cqa_site.community.models import AuditEntry, Deed


class HasPage(Protocol):
    def get_absolute_url(self) -> str: ...


def entries(moderator: Viewer) -> QuerySet[AuditEntry]:
    require_moderator(moderator)
    return AuditEntry.objects.select_related("actor").order_by("-id")


def record(actor: User, deed: Deed, subject: HasPage | None = None, **details: object) -> None:
    detail = ", ".join(f"{name}: {value}" for name, value in details.items())
    AuditEntry.objects.create(actor=actor, deed=deed, url=subject.get_absolute_url() if subject else "", detail=detail)
