import gzip

import pytest
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from benchmarks.intricate import INTRICATE
from cqa_site.forum.differences import marked_up
from ml.errors import BadFile
from ml.formats import read_threads, threads
from ml.records import Thread
from tests.support import import_threads, work


@pytest.mark.parametrize("kind", INTRICATE)
def test_intricate_markup_is_refused_when_typed_and_kept_as_text_when_imported(ana, tmp_path, kind):
    body = INTRICATE[kind]
    assert "nested too deeply" in ana.api("post", "questions", 400, title="A", body=body)["detail"]
    assert "nested too deeply" in ana.post("/preview/", {"body": body}).text
    import_threads([Thread(id="1", title="Old", body=body)], tmp_path)
    work()
    shown = ana.page(ana.api("get", "questions")["results"][0]["url"]).css_first(".prose")
    assert shown.text(separator=" ").split() == body.split()


def test_long_and_ordinary_markup_is_taken(ana):
    table = "|a|b|c|\n|-|-|-|\n" + "|1|**2**|[3](/q/1/)|\n" * 1000
    code = "```html\n" + "<div><b>unclosed\n" * 2000 + "```"
    page = ana.page(ana.ask(body=f"{table}\n{code}\n" + "".join(f"{'  ' * n}- item\n" for n in range(8)))["url"])
    assert (len(page.css(".prose td")), len(page.css(".prose pre")), len(page.css(".prose li"))) == (3000, 1, 8)


@pytest.mark.once
@given(st.text("ab \n<", max_size=40), st.text("ab \n<", max_size=40), st.sampled_from([1, 500]))
def test_a_difference_holds_both_texts(before, after, times):
    for text, other in ((before, "ins"), (after, "del")):
        page = LexborHTMLParser(f"<div>{marked_up(before * times, after * times)}</div>")
        page.strip_tags([other])
        assert page.css_first("div").text() == text * times


@pytest.mark.once
@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ('"score": 3000000000', "the score 3000000000 is beyond"),
        ('"created_at": "0001-01-01T00:00:00+08:00"', "the year 1 "),
        (f'"author": "{"x" * 5000}"', "can have 200 characters"),
        (f'"other": {"[" * 600}{"]" * 600}', "nested too deeply"),
        (f'"body": "{"x" * 20_000}"', "a thread can have 10,000 characters"),
    ],
    ids=lambda value: value[:12],
)
def test_a_file_past_a_limit_is_refused_by_line(tmp_path, monkeypatch, more, cause):
    monkeypatch.setattr(threads, "LONGEST_LINE", 10_000)
    (tmp_path / "a.jsonl.gz").write_bytes(gzip.compress(f'{{"id": 1, "title": "a", {more}}}'.encode()))
    with pytest.raises(BadFile, match=f"line 1: .*{cause}"):
        list(read_threads(tmp_path / "a.jsonl.gz"))


def test_a_request_past_the_limit_is_refused_before_it_is_read(visitor, ana):
    for person, address in ((visitor, "/accounts/login/"), (ana, "/api/v1/uploads/")):
        response = person.post(address, {"file": ContentFile(b"a" * 12_000_000, "a.txt")})
        assert (response.status_code, "10 MB" in response.json()["detail"]) == (413, True)
    assert "more than one request can carry" in ana.api("post", "questions", 413, body="a" * 3_000_000)["detail"]
