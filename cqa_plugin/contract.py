"""Tests that any host should pass. Mix this into a TransactionTestCase, or a pytest class with a real database."""

from abc import ABC, abstractmethod
from datetime import timedelta

from django.contrib.auth.models import AnonymousUser
from django.test import Client
from django.utils import timezone

from cqa_plugin.host import Viewer, get_host
from cqa_plugin.models import Answer, KnownThread, Mark


class HostContract(ABC):
    """Each of the abstract methods does its job the way the forum's own pages would."""

    @abstractmethod
    def new_member(self, name: str, *, moderator: bool = False) -> Viewer: ...

    @abstractmethod
    def ask(self, user: Viewer, title: str, body: str) -> str: ...

    @abstractmethod
    def reply(self, user: Viewer, thread_id: str, body: str) -> str: ...

    @abstractmethod
    def edit_reply(self, user: Viewer, reply_id: str, body: str) -> None: ...

    @abstractmethod
    def delete_reply(self, user: Viewer, reply_id: str) -> None: ...

    @abstractmethod
    def delete_thread(self, moderator: Viewer, thread_id: str) -> None: ...

    def _a_thread(self) -> tuple[Viewer, Viewer, str, str]:
        asker, helper = self.new_member("asker"), self.new_member("helper")
        thread_id = self.ask(asker, "The title", "The question")
        return asker, helper, thread_id, self.reply(helper, thread_id, "The first reply")

    def test_a_thread_loads_with_its_replies_in_posted_order(self) -> None:
        asker, helper, thread_id, first = self._a_thread()
        second, host = self.reply(asker, thread_id, "The second reply"), get_host()
        [thread] = host.load_threads([thread_id])
        assert list(host.thread_ids()) == [thread.id] == [thread_id]
        assert (thread.title, thread.author) == ("The title", host.member_id(asker))
        assert [(each.id, each.author) for each in thread.replies] == [
            (first, host.member_id(helper)),
            (second, thread.author),
        ]
        assert thread.created_at
        assert abs(thread.created_at.timestamp() - timezone.now().timestamp()) < timedelta(minutes=10).total_seconds()

    def test_posting_and_editing_are_announced(self) -> None:
        _asker, helper, thread_id, reply_id = self._a_thread()
        assert KnownThread.objects.get(pk=thread_id).title == "The title"
        Mark.objects.all().delete()
        self.edit_reply(helper, reply_id, "Other words")
        assert list(Answer.objects.values_list("pk", "excerpt")) == [(reply_id, "Other words")]
        assert Mark.objects.filter(kind="ranking", thread=thread_id).exists()

    def test_deleting_is_announced(self) -> None:
        _asker, helper, thread_id, reply_id = self._a_thread()
        self.delete_reply(helper, reply_id)
        assert not Answer.objects.exists()
        self.delete_thread(self.new_member("moderator", moderator=True), thread_id)
        assert KnownThread.objects.get(pk=thread_id).is_gone
        assert get_host().load_threads([thread_id]) == []

    def test_members_are_found_by_id_and_by_name(self) -> None:
        host = get_host()
        member_id = host.member_id(self.new_member("ana")) or ""
        assert host.member_named(host.members([member_id])[member_id].name) == member_id
        assert host.member_named("nobody") is None
        assert host.member_id(AnonymousUser()) is None

    def test_authors_see_their_thread_and_only_moderators_moderate_it(self) -> None:
        asker, _helper, thread_id, _reply_id = self._a_thread()
        host, scope = get_host(), KnownThread.objects.get(pk=thread_id).scope
        assert scope in host.visible_scopes(asker)
        assert list(host.who_can_see([str(host.member_id(asker))], scope)) == [host.member_id(asker)]
        assert scope in host.moderated_scopes(self.new_member("moderator", moderator=True))
        assert not host.moderated_scopes(asker)
        assert not host.moderated_scopes(AnonymousUser())
        assert not host.is_admin(asker)

    def test_addresses_lead_to_their_posts(self) -> None:
        asker, _helper, thread_id, reply_id = self._a_thread()
        client = Client()
        client.force_login(asker)
        assert "The question" in client.get(get_host().thread_url(thread_id), follow=True).text
        assert "The first reply" in client.get(get_host().reply_url(thread_id, reply_id), follow=True).text
