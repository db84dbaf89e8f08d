"""An imported author's history passes to the member who verifies their address, or whom an admin names."""

from collections.abc import Iterable, Mapping
from typing import Any

from allauth.account.models import EmailAddress
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext as _

from cqa_plugin.access import require_admin
from cqa_plugin.changes import member_left
from cqa_site.accounts.models import User
from cqa_site.community import audit
from cqa_site.community.models import Deed
from cqa_site.exchange.models import ImportedAuthor, Source
from cqa_site.forum.announcing import announce_many
from cqa_site.forum.models import Post, Question, Revision
from ml.errors import BadFile
from ml.formats.table import Columns, Row

COLUMNS = Columns(required={"id": ("source id", "user id", "author", "username"), "email": ("e mail", "email address")})


def addresses(rows: Iterable[Row]) -> dict[str, str]:
    found: dict[str, str] = {}
    for row in rows:
        key, email = row.cells["id"].strip(), row.cells["email"].strip().lower()
        try:
            validate_email(email)
        except ValidationError as error:
            raise BadFile(f"{row.where}: {email!r} is not an e-mail address.") from error
        if found.setdefault(key, email) != email:
            raise BadFile(f"{row.where}: the member {key} has two addresses.")
    return found


@transaction.atomic
def offer(source: Source, by_author: Mapping[str, str]) -> int:
    """Returns how many of them the source does not know."""
    unknown = sum(not source.authors.filter(key=key).update(email=email) for key, email in by_author.items())
    offered = source.authors.exclude(email="").values("email")
    for address in EmailAddress.objects.filter(verified=True, email__in=offered).select_related("user"):
        claim(user=address.user)
    return unknown


def claim(user: User | None = None, email_address: EmailAddress | None = None, **_: Any) -> None:
    """Receives allauth's signals for a sign-in and for a confirmed address."""
    member = user or (email_address and email_address.user)
    verified = EmailAddress.objects.filter(user=member, verified=True).values("email")
    for author in ImportedAuthor.objects.filter(email__in=verified, user__is_imported=True).select_related("user"):
        if author.user and member:
            _merge(author.user, member)


@transaction.atomic
def merge(admin: User, imported: str, member: str) -> None:
    require_admin(admin)
    old = User.objects.filter(username__iexact=imported, is_imported=True).first()
    new = User.objects.filter(username__iexact=member, is_imported=False).first()
    if not old or not new:
        raise ValidationError(_("Name an imported author first, and then a member who has an account."))
    audit.record(admin, Deed.MEMBER, new, merged=old.username, into=new.username)
    _merge(old, new)


@transaction.atomic
def _merge(imported: User, member: User) -> None:
    for old in User.objects.filter(pk=imported.pk).select_for_update():  # unless another request was first
        question_ids, old_id = set(old.cqa_posts.values_list("question", flat=True)), str(old.pk)
        Post.objects.filter(author=old).update(author=member)
        Question.objects.filter(author=old).update(author=member)
        Revision.objects.filter(editor=old).update(editor=member)
        ImportedAuthor.objects.filter(user=old).update(user=member, email="")
        User.objects.filter(pk=member.pk).update(reputation=F("reputation") + old.reputation)
        old.delete()
        announce_many(question_ids)
        member_left(old_id)
