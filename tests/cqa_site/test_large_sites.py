"""What keeps a large site quick: pinned query counts, paging by key, and bounds on what is read."""

from datetime import UTC, datetime

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from cqa_plugin.models import TrainingRun
from cqa_site.search import finding
from experts import events
from ml import toy
from ml.records import Reply, Thread
from tests.support import import_threads, work

QUERIES = {
    ("visitor", "thread"): 5,
    ("visitor", "/"): 4,
    ("visitor", "/search?q=printer"): 4,
    ("visitor", "/api/v1/questions/"): 4,
    ("ana", "thread"): 9,
    ("ana", "/"): 7,
    ("ana", "/tags/"): 5,
    ("ana", "/for-you/"): 11,
    ("ana", "/inbox/"): 5,
    ("ana", "replies"): 8,
    ("admin", "thread"): 25,
    ("admin", "/review/"): 13,
    ("admin", "/admin/"): 24,
    ("admin", "/admin/members/"): 7,
}


def test_query_counts(starter, visitor, ana, admin, tmp_path):
    import_threads(toy.forum(30), tmp_path)
    TrainingRun.objects.all().delete()
    work()
    question, people = ana.api("get", "questions")["results"][0], {"visitor": visitor, "ana": ana, "admin": admin}
    named = {"thread": question["url"], "replies": f"/api/v1/questions/{question['id']}/replies/"}
    counts = {}
    for who, what in QUERIES:
        people[who].get(named.get(what, what))
        with CaptureQueriesContext(connection) as queries:
            assert people[who].get(named.get(what, what)).status_code == 200
        counts[who, what] = len(queries)
    assert counts == QUERIES


def numbered(count, **fields):
    return [Thread(id=str(number), title=f"Question {number}", **fields) for number in range(count)]


@pytest.mark.parametrize("tab", ["newest", "active", "votes", "unanswered"])
def test_links_lead_through_every_page_and_back_though_all_else_is_equal(visitor, ana, tmp_path, tab):
    import_threads(numbered(80, created_at=datetime(2024, 3, 1, tzinfo=UTC)), tmp_path)

    def walk(address, direction):
        while address:
            page = visitor.page(address)
            yield address, [each.text() for each in page.css(".row h2")]
            address = (link := page.css_first(f"a[rel={direction}]")) and "/" + link.attributes["href"]

    forward = list(walk(f"/?tab={tab}", "next"))
    assert [title for _, titles in forward for title in titles] == [f"Question {n}" for n in range(79, -1, -1)]
    assert [titles for _, titles in walk(forward[-1][0], "prev")] == [titles for _, titles in forward[::-1]]
    assert next(walk(f"/?tab={tab}&page=2&from=mangled", "next"))[1] == forward[1][1]
    ana.ask()
    assert next(walk(forward[1][0], "next"))[1] == forward[1][1]


def test_an_old_title_is_found_among_more_matches_than_are_ranked(visitor, tmp_path):
    replies = [Reply(id=str(number), body="Mind the sprocket.") for number in range(finding.MOST_POSTS + 50)]
    import_threads([Thread(id="a", title="Sprocket sizes"), Thread(id="b", title="Other", replies=replies)], tmp_path)
    assert visitor.search("sprocket") == ["Sprocket sizes", "Other"]


def test_tags_count_their_public_questions(ana, moderator):
    def uses():
        return {tag["name"]: tag["questions"] for tag in ana.api("get", "tags")["results"]}

    first, second = ana.ask("One", tags=["a", "b"]), ana.ask("Two", tags=["b"])
    ana.api("delete", f"posts/{first['post']}")
    assert uses() == {"b": 1}
    ana.edit(first["post"], "Hidden", tags=["b", "c"])
    ana.api("post", f"posts/{first['post']}/restore")
    ana.edit(second["post"], "Moved", tags=["a", "c"])
    assert uses() == {"a": 1, "b": 1, "c": 2}
    ids = {tag["name"]: tag["id"] for tag in ana.api("get", "tags")["results"]}
    moderator.api("post", f"tags/{ids['a']}/merge", into="c")
    assert uses() == {"b": 1, "c": 2}


@pytest.mark.parametrize(("bound", "most"), [("MOST_THREADS", 10), ("MOST_REPLIES", 30)])
def test_the_invitee_model_reads_only_the_latest_threads(db, tmp_path, monkeypatch, bound, most):
    import_threads(toy.forum(50), tmp_path)
    everything = events.latest_events()
    monkeypatch.setattr(events, bound, most)
    latest = events.latest_events()
    assert 0 < len({event.thread for event in latest}) <= 11
    assert everything[-1] == latest[-1]
