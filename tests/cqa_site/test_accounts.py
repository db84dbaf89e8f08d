import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qs, urlsplit

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from django.contrib.sessions.models import Session
from django.core import mail
from django.test import Client

from cqa_plugin.models import Answer
from cqa_site.accounts import links
from cqa_site.accounts.models import ApiToken, User
from cqa_site.community.models import Community
from cqa_site.tasks import tidy_up
from tests.support import PASSWORD, Person, command


def me(client):
    return client.get("/api/v1/me/").json().get("username")


def sign_up(client, name="dee"):
    return client.post("/accounts/signup/", {"username": name, "email": f"{name}@example.org", "password1": PASSWORD})


def mailed_link():
    return re.search(r"http://testserver/accounts/\S+", mail.outbox[-1].body)[0]


def test_the_setup_link_creates_the_admin_once(visitor):
    link, values = (
        links.setup_path(),
        {"site_name": "Bikes", "username": "boss", "email": "b@example.org", "password": PASSWORD},
    )
    assert visitor.get("/setup/guess/").status_code == 403
    visitor.post(link, values)
    assert "Bikes" in visitor.page("/admin/").css_first("title").text()
    assert Client().post(link, values | {"username": "other", "email": "o@example.org"}).status_code == 403


def test_demo_links_open_nothing_on_a_real_site(ana, visitor):
    assert visitor.get(links.demo_path(ana.user)).status_code == 404


def test_signing_up_needs_the_address_verified(visitor):
    sign_up(visitor)
    assert me(visitor) is None
    visitor.post(mailed_link())
    assert me(visitor) == "dee"


def test_a_forgotten_password(ana, visitor):
    visitor.post("/accounts/password/reset/", {"email": "ana@example.org"})
    visitor.post(visitor.get(mailed_link()).url, {"password1": "another-pass-7", "password2": "another-pass-7"})
    visitor.post("/accounts/login/", {"login": "ana", "password": "another-pass-7"})
    assert me(visitor) == "ana"


def test_guessing_passwords_is_stopped(ana, visitor):
    for number in range(6):
        visitor.post("/accounts/login/", {"login": "ana", "password": f"guess{number}"})
    visitor.post("/accounts/login/", {"login": "ana", "password": PASSWORD})
    assert me(visitor) is None


def test_two_factor(ana, visitor):
    def code(steps=0):
        return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + steps))

    ana.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = ana.page("/accounts/2fa/totp/activate/").css_first("#authenticator_secret").attributes["value"]
    ana.post("/accounts/2fa/totp/activate/", {"code": code()})
    visitor.post("/accounts/login/", {"login": "ana", "password": PASSWORD})
    assert me(visitor) is None
    visitor.post("/accounts/2fa/authenticate/", {"code": code()})
    assert me(visitor) == "ana"


def test_sign_up_can_be_closed_or_by_invitation(admin, visitor):
    Community.objects.create(pk=1, sign_up="closed")
    sign_up(visitor)
    Community.objects.update(sign_up="invitation")
    sign_up(visitor)
    assert not User.objects.filter(username="dee").exists()
    link = re.search(r"http://testserver/join/[\w-]+/", admin.post("/admin/members/invite/").text)[0]
    visitor.get(link)
    sign_up(visitor)
    assert User.objects.filter(username="dee").exists()
    assert Client().get(link).status_code == 403


@pytest.fixture
def provider(settings):
    """An OpenID provider on loopback, which vouches for whoever is in the dictionary."""
    person = {"sub": "1", "email": "jane.doe@corp.example", "email_verified": True}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            addresses = {f"{name}_endpoint": f"{url}/{name}" for name in ("authorization", "token", "userinfo")}
            answers = {"/token": {"access_token": "t"}, "/userinfo": person}
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(answers.get(self.path, addresses)).encode())

        do_POST = do_GET

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        app = settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"][0] | {"settings": {"server_url": url}}
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [app]}}
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield person
        server.shutdown()


def sign_on(client):
    state = parse_qs(urlsplit(client.post("/accounts/oidc/sso/login/").url).query)["state"][0]
    return client.get("/accounts/oidc/sso/login/callback/", {"code": "c", "state": state}, follow=True)


def test_sign_on_never_proposes_the_address_as_the_public_name(provider, visitor):
    assert not re.search(r'name="username"[^>]*value=', sign_on(visitor).text)
    visitor.post("/accounts/3rdparty/signup/", {"username": "jd", "email": provider["email"]})
    assert me(visitor) == "jd"
    assert "jane" not in Client().get("/u/jd/").text


@pytest.mark.parametrize("claims", [{"email": "eve@other.example"}, {"email_verified": False}])
def test_sign_on_can_be_limited_to_verified_addresses_of_named_domains(settings, provider, visitor, claims):
    settings.CQA_OIDC_DOMAINS = ["corp.example"]
    assert sign_on(Client()).status_code == 200
    provider |= claims
    assert sign_on(visitor).status_code == 403


def test_tokens_are_hashed_and_die_with_revocation_or_deactivation(ana, admin):
    first, second = (command("create_token", "ana").strip() for _ in range(2))
    clients = [
        Client(enforce_csrf_checks=True, headers={"Authorization": f"Bearer {each}"}) for each in (first, second)
    ]
    assert clients[0].post("/api/v1/questions/", {"title": "Hello"}).status_code == 201
    assert first not in str(list(ApiToken.objects.values()))
    ana.post(f"/settings/tokens/{ApiToken.objects.earliest('pk').pk}/revoke/")
    assert [me(client) for client in clients] == [None, "ana"]
    admin.post(f"/admin/members/{ana.user.pk}/", {"role": "member"})
    admin.post(f"/admin/members/{ana.user.pk}/", {"role": "member", "is_active": "on"})
    assert me(clients[1]) is None


def test_roles_change_but_one_admin_remains(ana, admin):
    admin.post(f"/admin/members/{ana.user.pk}/", {"role": "moderator", "is_active": "on"})
    assert ana.get("/review/").status_code == 200
    assert "only admin" in admin.submit(f"/admin/members/{admin.user.pk}/", role="member", is_active="on")
    assert "only admin" in admin.submit("/settings/leave/", username="root")


def test_a_member_takes_their_data_and_leaves(ana, bo, visitor):
    question = ana.ask()
    bo.reply(question, "My reply.")
    data = bo.get("/settings/export/").json()
    assert (data["account"]["email"], [post["body"] for post in data["posts"]]) == ("bo@example.org", ["My reply."])
    bo.post("/settings/leave/", {"username": "bo"})
    assert [(reply["body"], reply["author"]) for reply in visitor.replies(question)] == [("My reply.", None)]
    assert (Answer.objects.get().author, visitor.get("/u/bo/").status_code) == ("", 404)
    assert ana.inbox() == ["Someone replied"]


def test_a_name_is_unique_whatever_its_case(ana):
    assert "already exists" in sign_up(Person(None), "ANA").text


def test_expired_sessions_are_removed(ana, bo):
    Session.objects.filter(pk=ana.session.session_key).update(expire_date="2020-01-01T00:00Z")
    tidy_up()
    assert [session.pk for session in Session.objects.all()] == [bo.session.session_key]
