import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.processes import eventually
from ml import toy
from ml.formats import threads as threads_format
from tests.cqa_site.test_writing import picture
from tests.support import BAD, GOOD, PASSWORD, TITLE

pytestmark = pytest.mark.once


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def sign_up(new_page, site, name):
    page = new_page(f"{site.url}/accounts/signup/")
    for field, value in (("username", name), ("email", f"{name}@example.org"), ("password1", PASSWORD)):
        page.fill(f"[name={field}]", value)
    page.press("[name=password1]", "Enter")
    expect(page.get_by_role("link", name="Inbox")).to_be_visible()
    return page


def test_from_asking_to_retraining_on_postgres_and_redis(production, new_page, tmp_path):
    site = production
    site.serve()
    admin = new_page(site.printed_link("one-time link"))
    for field, value in (("username", "root"), ("email", "root@example.org"), ("password", PASSWORD)):
        admin.fill(f"[name={field}]", value)
    press(admin, "Start")

    asker, helper = sign_up(new_page, site, "ana"), sign_up(new_page, site, "bo")
    asker.get_by_role("link", name="Ask a question").click()
    asker.get_by_label("Title").fill(TITLE)
    asker.get_by_label("Tags").fill("printer")
    press(asker, "Post")
    asker.get_by_label("Someone else, by name").fill("bo")
    press(asker, "Invite")
    expect(asker.get_by_text("Invited: bo")).to_be_visible()

    helper.goto(f"{site.url}/inbox/")
    helper.get_by_role("link", name=TITLE).click()
    expect(helper.get_by_text("You were invited to answer")).to_be_visible()
    helper.fill("textarea", GOOD)
    press(helper, "Post")
    expect(helper.locator(".cqa-badge")).to_have_text("Good answer suggested")

    admin.goto(helper.url)
    admin.get_by_text("Set label").click()
    admin.get_by_role("button", name=re.compile("^Potential")).click()
    expect(admin.locator(".cqa-badge")).to_have_text("Potentially useful confirmed")

    threads_format.write(toy.forum(260), tmp_path / "old.jsonl")
    admin.goto(f"{site.url}/admin/import/")
    admin.set_input_files("[type=file]", tmp_path / "old.jsonl")
    press(admin, "Import")
    expect(admin.get_by_text("Imported 260 questions")).to_be_visible()
    admin.goto(f"{site.url}/admin/")
    admin.locator("#ranking").get_by_role("button", name="Retrain").click()
    for kind in ("ranking", "experts"):
        expect(admin.locator(f"#{kind} .cqa-run")).to_contain_text("Succeeded")
    expect(admin.locator("#ranking .cqa-list")).to_contain_text("Version 1")


def test_the_demo_as_its_member_and_its_moderator(site, new_page, tmp_path):
    site.serve("--demo")
    member, moderator = (new_page(site.printed_link(role)) for role in ("a member", "a moderator"))

    member.goto(f"{site.url}/ask/")
    member.get_by_label("Title").press_sequentially("Chain skips")
    expect(member.locator("#similar")).to_contain_text("New chain skips under load")
    member.fill("textarea", "badly")
    member.locator("textarea").select_text()
    press(member, "Bold")
    expect(member.locator(".preview strong")).to_have_text("badly")
    member.press("textarea", "End")
    (tmp_path / "chain.png").write_bytes(picture())
    member.set_input_files("[type=file]", tmp_path / "chain.png")
    expect(member.locator(".preview img")).to_be_visible()
    member.reload()
    expect(member.locator("textarea")).to_have_value(re.compile(r"\*\*badly\*\*!\[chain"))
    member.get_by_label("Tags").press_sequentially("dri")
    expect(member.locator("#tag-options option")).to_have_attribute("value", "drivetrain ")
    press(member, "Post")
    expect(member.locator("#cqa-suggestions li button").first).to_be_visible()
    member.locator("#cqa-suggestions button").first.click()
    expect(member.get_by_text("Invited:")).to_be_visible()
    member.fill("textarea", BAD)
    press(member, "Post")
    expect(member.locator("textarea")).to_have_value("")
    reply = member.url
    member.goto(f"{site.url}/ask/")
    expect(member.get_by_label("Title")).to_have_value("")

    moderator.goto(reply)
    moderator.get_by_text("Set label").click()
    moderator.get_by_role("button", name=re.compile("^Bad")).click()
    expect(moderator.locator(".cqa-confirmed")).to_be_visible()
    member.goto(reply)
    expect(member.locator(".folded .prose")).to_be_visible()
    moderator.get_by_role("button", name="Vote up").first.click()
    expect(moderator.locator(".votes b").first).to_have_text("1")

    def confirmed():
        listed = [moderator.request.get(f"{site.url}/api/v1/questions/{n}/replies/").json() for n in range(1, 11)]
        return {r["id"]: r["label"] for each in listed for r in each["results"] if r["label_source"] == "moderator"}

    eventually(lambda: moderator.goto(f"{site.url}/review/?label=none") and not moderator.locator(".cqa-item").count())
    moderator.goto(f"{site.url}/review/")
    ids = [int(item.get_attribute("id").rpartition("-")[2]) for item in moderator.locator(".cqa-item").all()]
    suggested = moderator.locator("[data-enter]").nth(3).get_attribute("value")
    for key, then_shown in zip(["1", "2", "s", "Enter", "3", "u"], [1, 2, 3, 4, 5, 4], strict=True):
        moderator.keyboard.press(key)
        expect(moderator.locator(".cqa-item:visible")).to_have_id(f"cqa-item-{ids[then_shown]}")
    eventually(lambda: confirmed() == {ids[0]: "good", ids[1]: "potential", ids[3]: suggested})


PAGES = """/ /q/8/ /q/6/ /ask/ /search?q=chain /tags/ /u/badger/ /inbox/ /settings/ /for-you/ /review/ /review/bulk/
/review/flags/ /admin/ /admin/settings/ /admin/members/ /admin/import/ /invitations/overview/ /api/ /nowhere"""


def test_the_main_pages_are_accessible_and_fit_a_phone(site, new_page):
    site.serve("--demo")
    problems = []
    for scheme, width in (("light", 1280), ("dark", 375)):
        page = new_page(site.url, color_scheme=scheme, viewport={"width": width, "height": 800}, bypass_csp=True)
        for address in ["/accounts/login/", "/accounts/signup/", site.printed_link("an admin"), *PAGES.split()]:
            page.goto(address if address.startswith("http") else site.url + address)
            found = Axe().run(page).response["violations"]
            problems += [
                (address, scheme, v["id"], v["nodes"][0]["html"])
                for v in found
                if v["impact"] in ("serious", "critical")
            ]
            if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
                problems.append((address, width, "scrolls sideways"))
    assert problems == []


def test_reading_and_posting_need_no_javascript(site, new_page):
    site.serve("--demo")
    page = new_page(site.printed_link("a member"), java_script_enabled=False)
    page.get_by_role("link", name="Disc brakes squeal").click()
    press(page, "Vote up")
    page.fill("textarea", "هل جربت تنظيف الأقراص؟")
    press(page, "Post")
    expect(page.locator(".votes b").first).to_have_text("5")
    expect(page.locator(".prose", has_text="الأقراص")).to_have_css("direction", "rtl")
