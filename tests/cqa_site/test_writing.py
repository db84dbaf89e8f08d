from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from selectolax.lexbor import LexborHTMLParser

from cqa_site.forum.models import Post
from ml.markup import safe_html
from tests.support import at_once

HOSTILE = (
    '<img src=x onerror=alert(1)> [a](JaVaScRiPt:alert(1)) <a href="jav&#x09;ascript:x">b</a> '
    "</script><script>c</script>"
)


def assert_inert(html):
    page = LexborHTMLParser(html)
    assert not page.css("script:not([src], [type='application/ld+json']), iframe, object, style, svg script")
    for node in page.css("*"):
        assert not any(name.startswith("on") or name == "style" for name in node.attributes)
        assert "script:" not in (node.attributes.get("href") or "").lower()


def test_asking_through_the_form(ana, visitor):
    body = "Use **this**:\n\n```python\nimport os\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\nhttps://example.org"
    response = ana.post("/ask/", {"title": "How to import?", "body": body, "tag_names": "Python, os"})
    page = visitor.page(response.url)
    assert [page.css_first(part).text() for part in ("h1", ".prose strong", ".hl-kn", "td")] == [
        "How to import?",
        "this",
        "import",
        "1",
    ]
    assert [tag.text() for tag in page.css(".thread-head .tag")] == ["os", "python"]
    assert {"nofollow", "ugc"} <= set(page.css_first(".prose a").attributes["rel"].split())


def test_a_refused_post_comes_back_with_its_text(ana):
    page = LexborHTMLParser(ana.post("/ask/", {"title": " ", "body": "my long draft"}).text)
    assert "needs a title" in page.css_first("[role=alert]").text()
    assert page.css_first("textarea").text() == "my long draft"


def test_the_preview_is_the_saved_post(ana, bo):
    body = "<kbd>Esc</kbd> @bo\r\n\r\n```js\r\nlet a = 1\r\n```\r\n"
    preview = ana.post("/preview/", {"body": body}).text
    assert "<kbd>Esc</kbd>" in preview
    assert preview == ana.reply(ana.ask(), body)["html"]


def test_markup_is_inert_everywhere(ana, bo, moderator):
    question = ana.ask(HOSTILE, HOSTILE, ["<script>"])
    reply = bo.reply(question, HOSTILE)
    ana.api("post", f"posts/{reply['id']}/flags", reason=HOSTILE)
    bo.edit(reply["id"], HOSTILE + " more")
    for address in (
        "/",
        question["url"],
        "/review/",
        "/review/bulk/",
        "/review/flags/",
        "/search?q=alert",
        "/u/bo/",
        "/tags/",
        f"/p/{reply['id']}/history/",
    ):
        assert_inert(moderator.page(address).html)
    assert_inert(ana.post("/preview/", {"body": HOSTILE}).text)
    assert_inert(ana.page("/inbox/").html)


@given(
    st.lists(st.sampled_from([*HOSTILE.split(), *"<>[]()`*\"'\n@|\\&", "```", "<svg>", "<math>", "<!--", "<style>"])),
    st.sampled_from(["markdown", "html", "text"]),
)
def test_any_source_renders_inert(pieces, body_format):
    assert_inert(safe_html("".join(pieces), body_format, lambda name: f"/u/{name}/"))


def test_a_mention_links_and_notifies_except_in_code(ana, bo, cy):
    html = ana.reply(ana.ask(), "Ask @bo, not `@cy` or cy@cy.example")["html"]
    assert ('href="/u/bo/"' in html, "/u/cy/" in html) == (True, False)
    assert (bo.inbox(), cy.inbox()) == (["ana mentioned you"], [])


@pytest.mark.parametrize("title", ["??? !!! &&&", "Как настроить кэш?", "如何配置数据库连接", "a/b/../c%00?#"])
def test_any_title_gives_a_page_and_an_old_slug_redirects(ana, visitor, title):
    question = ana.ask(title)
    assert title in visitor.reads(question["url"])
    assert title in visitor.reads("/")
    ana.edit(question["post"], "", title="A new title")
    assert visitor.get(question["url"]).url.endswith("/a-new-title")


def test_six_odd_tags_have_six_pages(ana, visitor):
    names = ["c", "c++", "c#", ".net", "ci/cd", "数据库"]
    for name in names:
        ana.ask(f"About {name}!", tags=[name])
    pages = {tag.text(): visitor.page(tag.attributes["href"]) for tag in visitor.page("/tags/").css("main .tag")}
    assert {name: [row.text() for row in page.css(".row h2")] for name, page in pages.items()} == {
        name: [f"About {name}!"] for name in names
    }
    assert [o.attributes["value"] for o in visitor.page("/tags/complete/", tag_names="x c+").css("option")] == [
        "x c++ "
    ]


def test_characters_a_database_refuses(ana):
    assert ana.get("/search?q=a%00b").status_code == 400
    ana.api("post", "questions", title="a\0b", expect=400)
    ana.api("post", "questions", title="a\ud800b", expect=400)
    assert "Null characters" in ana.submit("/ask/", title="a", body="a\0b")


def test_a_double_submit_counts_once(transactional_db, ana, bo):
    question = ana.ask()
    first, second = at_once(*[lambda: bo.reply(question)] * 2)
    at_once(*[lambda: ana.api("put", f"posts/{first['id']}/vote", value=1)] * 2)
    at_once(*[lambda: ana.api("put", f"replies/{first['id']}/accepted")] * 2)
    assert first["id"] == second["id"]
    assert [(reply["score"], reply["accepted"]) for reply in ana.replies(question)] == [(1, True)]
    assert (ana.inbox(), bo.inbox(), bo.api("get", "me")["reputation"]) == (
        ["bo replied"],
        ["ana accepted your reply"],
        25,
    )


def test_comments_sit_under_their_post(ana, bo, visitor):
    question = ana.ask()
    reply = bo.reply(question)
    ana.post(f"/p/{reply['id']}/comment/", {"body": "Which driver?"})
    bo.api("post", f"posts/{question['post']}/comments", body="Which model?")
    assert [node.text().strip() for node in visitor.page(question["url"]).css(".comments .prose")] == [
        "Which model?",
        "Which driver?",
    ]
    assert (bo.inbox(), len(visitor.replies(question))) == (["ana commented"], 1)


def test_edits_have_a_history_and_a_conflicting_one_is_caught(ana, bo, moderator):
    post = ana.ask(body="The red wire.")["post"]
    bo.edit(post, "Mine now.", expect=403)
    moderator.edit(post, "The blue wire.")
    page = LexborHTMLParser(ana.post(f"/p/{post}/edit/", {"title": "T", "body": "The green wire.", "version": 1}).text)
    assert "Someone else edited" in page.text()
    assert (page.css_first("textarea").text(), page.css_first("[name=version]").attributes["value"]) == (
        "The green wire.",
        "2",
    )
    change = bo.page(f"/p/{post}/history/").css_first(".difference")
    assert (change.css_first("del").text(), change.css_first("ins").text()) == ("red", "blue")


def test_an_author_restores_only_what_they_deleted(ana, bo, moderator):
    question = ana.ask()
    address = f"posts/{bo.reply(question)['id']}"
    ana.api("delete", f"posts/{question['post']}", expect=403)
    bo.api("delete", address)
    bo.api("post", f"{address}/restore")
    moderator.api("delete", address)
    bo.api("post", f"{address}/restore", expect=403)
    moderator.api("post", f"{address}/restore")
    assert len(ana.replies(question)) == 1


def test_a_text_past_the_limit_is_refused(ana):
    assert "limit is 100000" in ana.reply(ana.ask(), "a" * 100_001, expect=400)["detail"]
    assert Post.objects.count() == 1


def picture(size=(8, 8), **options):
    file = BytesIO()
    Image.new("1" if size[0] > 8 else "RGB", size).save(file, **{"format": "PNG"} | options)
    return file.getvalue()


def upload(person, name, content):
    return person.post("/uploads/", {"file": SimpleUploadedFile(name, content)}).json()


def test_an_image_is_drawn_anew(ana, visitor):
    exif = Image.Exif()
    exif[270] = "my home address"
    markdown = upload(ana, "Holiday.JPG", picture(format="JPEG", exif=exif) + b"<script>")["markdown"]
    response = visitor.get(markdown.partition("(")[2][:-1])
    stored = b"".join(response.streaming_content)
    assert (markdown[:15], response["Content-Type"]) == ("![holiday.webp]", "image/webp")
    assert b"home address" not in stored
    assert b"<script>" not in stored


def test_an_attachment_is_only_downloaded(ana):
    response = ana.get(upload(ana, "notes.txt", b"<html>")["markdown"].partition("(")[2][:-1])
    assert response["Content-Disposition"].startswith("attachment")
    assert b"".join(response.streaming_content) == b"<html>"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.svg", lambda: b"<svg/>", "Only these kinds"),
        ("a.png", lambda: b"<html>", "not a PNG"),
        ("a.png", lambda: picture((9000, 9000)), "60 megapixels"),
        ("a.zip", lambda: bytes(11 << 20), "10 MB"),
    ],
)
def test_a_wrong_upload_is_refused(ana, name, content, cause):
    assert cause in upload(ana, name, content())["detail"]
