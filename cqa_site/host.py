"""This site, as a host of labels and invitees."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from django.urls import reverse

from cqa_plugin.host import Host, Member, Viewer
from cqa_site.accounts.models import User
from cqa_site.community.models import Community
from cqa_site.forum.models import Question, Tag
from cqa_site.forum.records import load_threads
from cqa_site.notifications import sending
from ml.records import Thread

EVERYTHING = ("",)  # the site has one scope


class SiteHost(Host):
    def thread_ids(self) -> Iterable[str]:
        return map(str, Question.objects.public().order_by("pk").values_list("pk", flat=True).iterator())

    def load_threads(self, ids: Collection[str]) -> list[Thread]:
        return load_threads(ids)

    def members(self, ids: Collection[str]) -> Mapping[str, Member]:
        return {
            str(user.pk): Member(
                str(user.pk),
                user.username,
                user.get_absolute_url(),
                reachable=not user.is_imported,
                barred=user.is_suspended or not user.is_active,
                is_new=user.is_new,
            )
            for user in User.objects.filter(pk__in=ids)
        }

    def member_named(self, name: str) -> str | None:
        user = User.objects.filter(username__iexact=name).first()
        return str(user.pk) if user else None

    def visible_scopes(self, user: Viewer) -> Collection[str]:
        return EVERYTHING if user.is_authenticated or not Community.get().is_private else ()

    def moderated_scopes(self, user: Viewer) -> Collection[str]:
        return EVERYTHING if user.is_authenticated and user.moderates else ()

    def who_can_see(self, member_ids: Collection[str], scope: str) -> Collection[str]:
        return member_ids

    def thread_url(self, thread_id: str) -> str:
        return reverse("forum:thread-by-id", args=[thread_id])

    def reply_url(self, thread_id: str, reply_id: str) -> str:
        return reverse("forum:post", args=[reply_id])

    def notify_invited(self, member_id: str, thread_id: str, sender_id: str, text: str) -> None:
        sending.tell_of_invitation(int(member_id), int(thread_id), int(sender_id) if sender_id else None)

    def followers(self, tags: Collection[str]) -> Mapping[str, Collection[str]]:
        follows = Tag.followers.through.objects
        rows = follows.filter(user__in=follows.filter(tag__name__in=tags).values("user"))
        followed = defaultdict(set)
        for member_id, tag in rows.values_list("user", "tag__name"):
            followed[str(member_id)].add(tag)
        return followed

    def followed_tags(self, member_id: str) -> Collection[str]:
        return list(Tag.objects.filter(followers=int(member_id)).values_list("name", flat=True))
