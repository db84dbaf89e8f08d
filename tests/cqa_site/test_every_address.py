"""Walks every address as everyone. A new address fails here until it is given a rule."""

import re

import pytest
from django.core.files.base import ContentFile
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from cqa_plugin.models import ModelVersion, TrainingRun
from cqa_site.forum import uploads
from cqa_site.forum.models import Tag
from tests.support import Person

ROLES = ["visitor", "suspended", "member", "moderator", "admin"]
# The least role that is let in. The posts are someone else's, so only moderators may change them.
RULES = {
    "anyone": """community:healthz community:language community:robots set_language""",
    "visitor": """
        forum:list forum:profile forum:tags forum:complete-tags forum:tag-feed forum:tag forum:thread-by-id forum:thread
        forum:post forum:history forum:upload forum:feed forum:sitemap forum:sitemap-part search:results search:similar
        cqa_ranking:labels api:docs api:schema api:questions.get api:question api:replies.get api:post.get api:revisions
        api:comments.get api:tags api:user""",
    "suspended": """
        forum:bookmarks forum:follow-tag forum:follow forum:bookmark forum:preview accounts:preferences accounts:export
        accounts:create-token accounts:revoke-token accounts:leave notifications:inbox notifications:read
        cqa_experts:for-you cqa_experts:preferences cqa_experts:decline api:follow api:bookmark api:follow_tag api:me
        api:bookmarks api:inbox api:read api:for_you api:invitation_settings api:decline
        forum:ask forum:reply forum:comment moderation:flag.get""",
    "member": """
        forum:vote forum:receive moderation:flag.post api:questions.post api:replies.post api:comments.post api:vote
        api:uploads api:flags.post""",
    "moderator": """
        forum:tag-discussion forum:edit forum:accept forum:delete forum:restore moderation:queue moderation:log
        moderation:dismiss moderation:approve moderation:to-comment moderation:to-question moderation:switches
        moderation:duplicate moderation:suspend moderation:remove-spammer moderation:merge cqa_ranking:review
        cqa_ranking:bulk cqa_ranking:decide-many cqa_ranking:decide cqa_ranking:undo cqa_ranking:skip cqa_experts:box
        cqa_experts:invite api:post.patch api:post.delete api:restore api:accepted api:label api:review api:invitees
        api:invite api:flagged api:flags.delete api:approve api:state api:duplicate api:to_comment api:to_question
        api:suspension api:spammer api:merge api:discussion api:audit_log""",
    "admin": """
        accounts:members accounts:invite accounts:change accounts:password-link community:settings exchange:imports
        exchange:merge exchange:labels cqa_ranking:policy cqa_experts:overview cqa_plugin:models cqa_plugin:status
        cqa_plugin:retrain cqa_plugin:schedule cqa_plugin:run cqa_plugin:cancel cqa_plugin:promote cqa_plugin:roll-back
        cqa_plugin:delete api:runs api:run metrics""",
    "nobody": """
        accounts:setup accounts:demo accounts:join notifications:unsubscribe exchange:old-address cqa_ranking:dispute
        api:dispute""",
}
LEAST_ROLE = {name: role for role, names in RULES.items() for name in names.split()}
VALUES = {"title": "T", "body": "B", "value": 1, "label": "good", "reason": "R", "days": 1, "into": "new", "version": 1}
VALUES |= {"kind": "ranking", "name": "member", "username": "nobody", "original": 1, "every_days": 0}


def addresses(patterns=None, prefix="", space=""):
    for each in get_resolver().url_patterns if patterns is None else patterns:
        if not isinstance(each, URLResolver):
            yield space + each.name, prefix + str(each.pattern), list(each.pattern.converters)
        elif str(each.pattern) != "accounts/":  # allauth's own
            yield from addresses(
                each.url_patterns, prefix + str(each.pattern), f"{each.namespace}:" if each.namespace else space
            )


@pytest.fixture
def cast(db, moderator, admin, visitor):
    suspended = Person("suspended", suspended_until="2999-01-01T00:00Z")
    return dict(zip(ROLES, (visitor, suspended, Person("member"), moderator, admin), strict=True))


@pytest.fixture
def fill(db):
    author = Person("secret_author")
    question = author.ask("secret title", "secret body", ["secret-tag"])
    reply, tag = Person("secret_replier").reply(question, "secret reply")["id"], Tag.objects.get().pk
    upload = uploads.keep(ContentFile(b"secret file", "a.txt"))
    run = TrainingRun.objects.create(kind="ranking", status="failed").pk
    version = ModelVersion.objects.create(kind="ranking", number=1, folder="none", manifest={}).pk
    by_name = {"username": "secret_author", "slug": "x", "kind": "ranking", "section": "questions", "name": "a.txt"}
    by_name |= {"token": "guess", "secret": "guess", "token_id": 1, "run_id": run, "version_id": version}
    by_place = {
        "q|questions|thread": question["id"],
        "p|posts|replies|labels": reply,
        "tags?": tag,
        "members": author.user.pk,
    }
    by_place |= {"uploads": upload.pk, "training-runs": run}

    def address(name, route, arguments):
        place = re.search(r"([\w-]*)/?(<|$)", route)[1]
        found = next((key for words, key in by_place.items() if re.fullmatch(words, place)), None)
        return (
            "/a/1"
            if name == "exchange:old-address"
            else reverse(name, kwargs={each: by_name.get(each, found) for each in arguments})
        )

    return address


def attempt(person, method, address):
    """Undone afterwards, so that each attempt meets the same site."""
    as_json = {"content_type": "application/json"} if method in ("put", "patch") else {}
    file = {"file": ContentFile(b"a", "a.txt")} if address.endswith("/uploads/") and method == "post" else {}
    with transaction.atomic():
        response = getattr(person, method)(
            address, *([VALUES | file] if method not in ("get", "delete") else []), **as_json
        )
        transaction.set_rollback(True)
    return response


def is_let_in(response):
    return response.status_code not in (401, 403, 404) and "/accounts/login/" not in response.get("Location", "")


@pytest.mark.parametrize("is_private", [False, True])
def test_everyone_gets_only_where_they_belong(settings, cast, fill, is_private, monkeypatch):
    monkeypatch.setattr("django.http.HttpResponseBase.close", lambda _response: None)  # it would end the transaction
    settings.CQA_PRIVATE, wrong = is_private, []
    for name, route, arguments in addresses():
        address = fill(name, route, arguments)
        for method in ("get", "post", "put", "patch", "delete") if name.startswith("api:") else ("get", "post"):
            if attempt(cast["admin"], method, address).status_code == 405:
                continue
            least = LEAST_ROLE.get(f"{name}.{method}") or LEAST_ROLE[name]
            least = "suspended" if is_private and least == "visitor" else least
            allowed = {"anyone": ROLES, "nobody": []}.get(least, ROLES[ROLES.index(least) :] if least in ROLES else [])
            let_in = [role for role, person in cast.items() if is_let_in(attempt(person, method, address))]
            if let_in != allowed:
                wrong.append((name, method, let_in))
    assert wrong == []


def test_a_private_site_shows_a_visitor_nothing(settings, visitor, fill):
    settings.CQA_PRIVATE = True
    for address in [*(fill(*each) for each in addresses()), "/nowhere", "/accounts/signup/", "/accounts/login/"]:
        text = visitor.get(address, follow=True).text
        assert not re.search("secret.(title|body|tag|reply|replier|file)", text), address


def test_every_write_checks_the_csrf_token_and_every_page_has_the_policy(admin, fill):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(admin.user)
    for name, route, arguments in addresses():
        response = browser.post(fill(name, route, arguments), VALUES)
        assert response.status_code == (404 if name == "notifications:unsubscribe" else 403), name
        assert "default-src 'self'" in response["Content-Security-Policy"]
