"""The record of what moderators and admins did."""

from typing import Protocol

from cqa_site.accounts.models import User
from cqa_site.community.models import AuditEntry, Deed


class HasPage(Protocol):
    def get_absolute_url(self) -> str: ...


def record(actor: User, deed: Deed, subject: HasPage | None = None, **details: object) -> None:
    detail = ", ".join(f"{name}: {value}" for name, value in details.items())
    AuditEntry.objects.create(actor=actor, deed=deed, url=subject.get_absolute_url() if subject else "", detail=detail)
