"""Changes to an account: becoming the first admin, roles, deactivation, and leaving."""

from allauth.account.models import EmailAddress
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from cqa_plugin.access import require_admin
from cqa_plugin.changes import member_left
from cqa_site.accounts import links
from cqa_site.accounts.models import Role, User
from cqa_site.community import audit
from cqa_site.community.limits import refuse_blocked
from cqa_site.community.models import Community, Deed
from cqa_site.forum import fragments, uploads
from cqa_site.forum.announcing import announce_many
from cqa_site.forum.models import Post, Question, State


@transaction.atomic
def create_first_admin(token: str, site_name: str, username: str, email: str, password: str) -> User:
    Community.lock()
    if not links.opens_setup(token):
        raise PermissionDenied(_("This link has been used or has expired."))
    Community.objects.update(name=site_name)
    admin = User.objects.create_superuser(username, email, password)
    EmailAddress.objects.create(user=admin, email=email.lower(), primary=True, verified=True)
    return admin


def update_profile(user: User, **values: str) -> None:
    refuse_blocked(values.get("about", ""))
    if user.is_suspended:
        values.pop("about", None)
    User.objects.filter(pk=user.pk).update(**values)


@transaction.atomic
def change_account(admin: User, user: User, role: str, is_active: bool) -> None:
    require_admin(admin)
    if user.is_imported:
        raise ValidationError(_("An imported author cannot sign in, and so has no role."))
    if role != Role.ADMIN or not is_active:
        _keep_an_admin(user)
    is_admin = role == Role.ADMIN
    flags = {"is_superuser": is_admin, "is_staff": is_admin, "is_moderator": role == Role.MODERATOR}
    User.objects.filter(pk=user.pk).update(**flags)
    if is_active != user.is_active:
        set_active(user, is_active)
    audit.record(admin, Deed.MEMBER, user, member=user.username, role=role, active=is_active)


def set_active(user: User, is_active: bool) -> None:
    User.objects.filter(pk=user.pk).update(is_active=is_active)
    user.cqa_tokens.all().delete()
    fragments.restamp(Question.objects.filter(posts__author=user))  # only an active member is named


@transaction.atomic
def leave(user: User) -> None:
    """Public posts stay, without an author, since other people's threads depend on them."""
    _keep_an_admin(user)
    posts = Post.objects.filter(author=user)
    question_ids, member_id = set(posts.values_list("question", flat=True)), str(user.pk)
    posts.filter(state=State.HELD).update(state=State.DELETED)
    uploads.delete_all(user.cqa_uploads.exclude(Q(pk__in=uploads.used_by(posts.public())) | uploads.is_the_logo()))
    user.delete()
    announce_many(question_ids)
    member_left(member_id)


def _keep_an_admin(user: User) -> None:
    Community.lock()
    admins = User.objects.filter(is_superuser=True, is_active=True)
    if list(admins.values_list("pk", flat=True)[:2]) == [user.pk]:
        raise ValidationError(_("This is the only admin. Make someone else an admin first."))
