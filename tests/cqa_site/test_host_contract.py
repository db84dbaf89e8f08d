import pytest

from cqa_plugin.contract import HostContract
from cqa_site.forum import editing, posting
from cqa_site.forum.models import Question
from tests.support import Person


@pytest.mark.django_db
class TestTheSite(HostContract):
    def new_member(self, name, *, moderator=False):
        return Person(name, is_moderator=moderator).user

    def ask(self, user, title, body):
        return str(posting.ask(user, title, body).pk)

    def reply(self, user, thread_id, body):
        return str(posting.reply(user, int(thread_id), body).pk)

    def edit_reply(self, user, reply_id, body):
        editing.edit(user, int(reply_id), 1, body)

    def delete_reply(self, user, reply_id):
        editing.delete(user, int(reply_id))

    def delete_thread(self, moderator, thread_id):
        editing.delete(moderator, Question.objects.get(pk=thread_id).opening.pk)
