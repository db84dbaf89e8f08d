import json
from xml.etree import ElementTree

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from hypothesis import given
from hypothesis import strategies as st

from tests.support import BAD, GOOD, Person, work


def titles(person, address="/", **query):
    return [row.text() for row in person.page(address, **query).css(".row h2")]


def test_the_four_lists_and_a_pinned_question(starter, ana, bo, moderator):
    first, second, third = (ana.ask(f"Why does my printer stop, part {number}?") for number in (1, 2, 3))
    bo.api("put", f"posts/{second['post']}/vote", value=1)
    bo.reply(third, BAD)
    bo.reply(first, GOOD)
    work()

    def order(tab):
        return "".join(title[-2] for title in titles(bo, tab=tab))

    assert [order(tab) for tab in ("newest", "active", "votes", "unanswered")] == ["321", "132", "231", "32"]
    moderator.api("patch", f"questions/{first['id']}/state", is_pinned=True)
    assert order("newest") == "132"


def test_pages_hold_every_question_once(admin):
    for number in range(30):
        admin.ask(f"Question {number}")
    first = admin.api("get", "questions")
    second = admin.get(first["next"]).json()
    assert (len({each["id"] for each in first["results"] + second["results"]}), second["next"]) == (30, None)
    assert len(titles(admin, page=2)) == 5


def test_profile_bookmarks_and_reputation(ana, bo):
    question = ana.ask(tags=["printer"])
    vote = f"posts/{bo.reply(question)['id']}/vote"
    bo.api("put", vote, value=1, expect=400)
    for value, reputation in ((1, 10), (-1, -2), (0, 0)):
        ana.api("put", vote, value=value)
        assert f"Reputation {reputation} " in ana.reads("/u/bo/")
    assert "printer × 1" in ana.reads("/u/bo/")
    bo.post(f"/questions/{question['id']}/bookmark/", {"on": 1})
    assert (titles(bo, "/bookmarks/"), titles(ana, "/bookmarks/")) == ([question["title"]], [])


def test_a_permalink_lands_on_its_reply_however_the_thread_is_ordered(ana, admin, visitor):
    question = ana.ask()
    last = [admin.reply(question, f"Reply {number}") for number in range(45)][-1]
    ana.api("put", f"replies/{last['id']}/accepted")
    address, _, anchor = visitor.get(last["url"]).url.partition("#")
    assert "Reply 44" in visitor.page(address).css_first(f"#{anchor}").text()


@pytest.mark.parametrize("what", ["question", "reply"])
def test_deleted_content_is_gone_from_everywhere(ana, bo, moderator, visitor, what):
    other = ana.ask("Printer paper sizes")
    question = ana.ask(*(("Printer paper zebra", "zebra", ["zebra"]) if what == "question" else ("Printer paper",)))
    reply = bo.reply(question, "zebra")
    bo.edit(reply["id"], "zebra again")
    bo.api("post", f"posts/{reply['id']}/comments", body="zebra comment")
    ana.reply(question, "Really?", reply_to=reply["id"])
    places = [
        "/",
        "/tags/",
        "/u/bo/",
        "/u/ana/?tab=questions",
        "/feed/",
        "/sitemap-questions.xml",
        other["url"],
        f"/q/{question['id']}/",
    ]
    places += [
        "/search?q=printer",
        "/search?q=again",
        "/search/similar/?title=printer",
        "/api/v1/questions/",
        "/api/v1/tags/",
    ]
    places += [f"/p/{reply['id']}/history/", f"/api/v1/posts/{reply['id']}/", f"/api/v1/posts/{reply['id']}/comments/"]
    places += [f"/api/v1/questions/{question['id']}/replies/"]

    def showing():
        return [place for place in places if "zebra" in visitor.get(place, follow=True).text]

    assert len(showing()) >= 7
    moderator.api("delete", f"posts/{question['post'] if what == 'question' else reply['id']}")
    assert (showing(), ana.inbox()) == ([], [])


def test_search_ranks_titles_first_and_marks_the_words(ana, bo):
    ana.ask("Something else", "I was *configuring* a router & more.")
    ana.ask("How to configure a router")
    bo.reply(ana.ask("Slow network"), "Configure the router again.")
    assert ana.search("configure routers")[0] == "How to configure a router"
    assert len(ana.search("configure routers")) == 3
    assert ana.search("network router") == ["Slow network"]
    assert {mark.text() for mark in ana.page("/search", q="configure").css("mark")} == {
        "configure",
        "configuring",
        "Configure",
    }


@pytest.mark.parametrize("query", ["数据库", "连接", "库", "配置 连接"])
def test_search_without_spaces(ana, query):
    ana.ask("如何配置数据库连接")
    ana.ask("别的问题")
    assert ana.search(query) == ["如何配置数据库连接"]
    assert "".join(mark.text() for mark in ana.page("/search", q=query).css("mark")) == query.replace(" ", "")


def test_search_filters(ana, bo):
    ana.ask("Learning c++", tags=["c++"])
    ana.api("put", f"replies/{bo.reply(ana.ask('Learning c', tags=['c']))['id']}/accepted")
    assert ana.search("c++") == ana.search("[C++] learning") == ana.search("is:unanswered") == ["Learning c++"]
    assert ana.search("user:BO") == ana.search("learning is:answered") == ana.search("[c]") == ["Learning c"]


def test_an_edit_changes_what_is_found(ana, bo):
    question = ana.ask("Old words")
    bo.reply(question)
    ana.edit(question["post"], "", title="New title")
    assert (ana.search("old"), ana.search("new")) == ([], ["New title"])


@given(
    st.lists(
        st.sampled_from(["c++", '"unclosed', "a", "AND", "NEAR(", "user:", "is:", *"*'[]:&|!\\ _#-库"])
        | st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=4)
    )
)
def test_no_query_is_an_error(visitor, pieces):
    for address, name in (("/search", "q"), ("/search/similar/", "title")):
        assert visitor.get(address, {name: "".join(pieces)}).status_code == 200


def test_similar_and_related_questions(ana):
    ana.ask("How do I descale a kettle?")
    ana.ask("How do I tune a guitar?")
    assert [link.text() for link in ana.page("/search/similar/", title="How do I clean my kettle").css("a")] == [
        "How do I descale a kettle?"
    ]
    assert "descale" in ana.page(ana.ask("Kettle smells")["url"]).css_first("aside").text()


def test_what_search_engines_and_feed_readers_get(ana, bo, visitor):
    question = ana.ask("Fish & \x08chips")
    ana.api("put", f"replies/{bo.reply(question)['id']}/accepted")
    page = visitor.page(question["url"], tab="votes")
    data = json.loads(page.css_first("[type='application/ld+json']").text())
    assert (data["@type"], data["mainEntity"]["acceptedAnswer"]["author"]["name"]) == ("QAPage", "bo")
    assert page.css_first("[rel=canonical]").attributes["href"] == question["url"]
    assert ElementTree.fromstring(visitor.get("/feed/").content).findtext("{*}entry/{*}title") == "Fish & chips"
    assert "sitemap-questions.xml" in visitor.get("/sitemap.xml").text
    assert question["url"] in visitor.get("/sitemap-questions.xml").text


def test_queries_do_not_grow_with_what_is_shown(starter, ana, admin):
    question = ana.ask(tags=["printer"])
    addresses = [
        "/",
        question["url"],
        "/search?q=printer",
        "/review/",
        "/inbox/",
        "/api/v1/questions/",
        f"/api/v1/questions/{question['id']}/replies/",
    ]

    def counts(numbers):
        for number in numbers:
            member = Person(f"member{number}")
            member.ask(f"Printer {number}", tags=[f"tag{number}"])
            admin.api("post", f"posts/{member.reply(question, f'@root {GOOD}')['id']}/comments", body="Hm.")
        work()
        found = []
        for address in addresses:
            admin.get(address)
            with CaptureQueriesContext(connection) as queries:
                assert admin.get(address).status_code == 200
            found.append(len(queries))
        return found

    assert counts(range(2)) == counts(range(2, 10))
