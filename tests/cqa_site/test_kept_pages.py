"""Parts of pages are kept. What is served must be what rendering anew would give, to the one it is for."""

import re

import pytest
from django.test import Client

from cqa_site.forum import fragments
from cqa_site.forum.models import Tag
from cqa_site.forum.thread_parts import Standing
from ml.records import Thread
from tests.support import BAD, POTENTIAL, Person, import_threads, work

TOKEN = re.compile(r'name="csrfmiddlewaretoken" value="(\w+)"')


class World:
    def __init__(self, ana, bo, moderator, admin, folder):
        self.ana, self.bo, self.moderator, self.admin, self.folder = ana, bo, moderator, admin, folder
        self.question, self.other = ana.ask(tags=["printer"]), ana.ask("My printer is on fire")
        self.first, self.second = bo.reply(self.question, BAD), bo.reply(self.question)
        self.tag = Tag.objects.get().pk
        work()


CHANGES = {
    "reply": lambda w: w.ana.reply(w.question, POTENTIAL),
    "comment": lambda w: w.ana.api("post", f"posts/{w.first['id']}/comments", body="Why?"),
    "edit": lambda w: w.bo.edit(w.first["id"], "Second thoughts"),
    "retag": lambda w: w.ana.edit(w.question["post"], "It worked yesterday.", tags=["paper"]),
    "vote": lambda w: w.bo.api("put", f"posts/{w.question['post']}/vote", value=1),
    "accept": lambda w: w.ana.api("put", f"replies/{w.first['id']}/accepted"),
    "delete": lambda w: w.bo.api("delete", f"posts/{w.first['id']}"),
    "delete a related question": lambda w: w.ana.api("delete", f"posts/{w.other['post']}"),
    "correct a label": lambda w: w.moderator.label(w.first, "good"),
    "confirm a label": lambda w: w.moderator.label(w.second, "good"),
    "audience": lambda w: w.admin.submit("/labels/settings/", audience="moderators"),
    "close": lambda w: w.moderator.api("patch", f"questions/{w.question['id']}/state", is_closed=True),
    "discussion": lambda w: w.moderator.api("patch", f"questions/{w.question['id']}/state", is_discussion=True),
    "rename a tag": lambda w: w.moderator.api("post", f"tags/{w.tag}/merge", into="printers"),
    "deactivate": lambda w: w.admin.submit(f"/admin/members/{w.ana.user.pk}/", role="member"),
    "spammer": lambda w: w.moderator.api("post", f"members/{w.bo.user.pk}/remove-spammer"),
    "to comment": lambda w: w.moderator.api("post", f"replies/{w.first['id']}/to-comment"),
}


def views(readers, addresses):
    return [TOKEN.sub("", reader.get(address).text) for reader in readers for address in addresses]


def assert_fresh(readers, addresses):
    served = views(readers, addresses)
    fragments._kept.clear()
    assert served == views(readers, addresses)
    return served


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_shows_at_once(starter, ana, bo, cy, moderator, admin, visitor, tmp_path, change):
    world = World(ana, bo, moderator, admin, tmp_path)
    readers, addresses = [visitor, cy], [world.question["url"], "/", "/search?q=printer"]
    before = views(readers, addresses)
    assert {each.get(address)["Cache-Status"] for each in readers for address in addresses} == {"cqa; hit"}
    CHANGES[change](world)
    assert assert_fresh(readers, addresses) != before
    work()
    assert_fresh(readers, addresses)


def test_credit_shows_once_the_old_address_is_known(visitor, tmp_path):
    threads = [Thread(id="1", title="Old", url="/q/1", licence="CC BY-SA 4.0")]
    import_threads(threads, tmp_path)
    address = visitor.api("get", "questions")["results"][0]["url"]
    assert "old.example.org" not in visitor.reads(address)
    import_threads(threads, tmp_path, "--site-url", "https://old.example.org")
    assert "old.example.org" in visitor.reads(address)


def test_nobody_is_served_anothers_view(starter, ana, bo, cy, moderator, admin, visitor, tmp_path):
    world, voter = World(ana, bo, moderator, admin, tmp_path), Person("voter")
    voter.api("put", f"posts/{world.second['id']}/vote", value=1)
    bo.api("delete", f"posts/{world.first['id']}")
    everyone, address = [moderator, bo, ana, voter, cy, visitor], world.question["url"]
    alone = []
    for person in everyone:
        fragments._kept.clear()
        alone += views([person], [address])
    assert views(everyone, [address]) == alone
    assert views(everyone[::-1], [address]) == alone[::-1]
    visitor.post("/language/setlang/", {"language": "zh-hans"})
    assert "Good answer" not in visitor.reads(address)


def test_a_kept_page_carries_its_readers_own_token(ana, bo, cy):
    question = ana.ask()
    bo.get(question["url"])
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(cy.user)
    page = browser.get(question["url"])
    token = TOKEN.search(page.text[page.text.index('class="votes"') :])[1]
    assert page["Cache-Status"] == "cqa; hit"
    assert browser.post(f"/p/{question['post']}/vote/", {"value": 1, "csrfmiddlewaretoken": token}).status_code == 302


def test_a_vote_cast_while_the_page_is_made_is_not_kept_for_others(ana, bo, cy, monkeypatch):
    question = ana.ask()
    bo.api("put", f"posts/{question['post']}/vote", value=1)
    with monkeypatch.context() as late:
        late.setattr("cqa_site.forum.views.threads.standing_of", lambda *_: Standing())
        bo.get(question["url"])
    page = cy.get(question["url"])
    assert (page["Cache-Status"], 'aria-pressed="true"' in page.text) == ("cqa; hit", False)
