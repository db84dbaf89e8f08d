"""Schemathesis makes requests from the site's own OpenAPI schema, fitting and unfitting ones."""

import os

import schemathesis
from django.core.wsgi import get_wsgi_application
from hypothesis import given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from cqa_site.forum.models import Post, Question, Tag
from tests.support import command, work

EXAMPLES = int(os.environ.get("TEST_API_EXAMPLES", 5))


def test_no_request_is_a_server_error(transactional_db, ana, bo, admin, visitor):
    question = ana.ask(tags=["printer"])
    reply = bo.reply(question)
    work()
    real = {"questions": question["id"], "tags": Tag.objects.get().pk, "members": bo.user.pk}
    headers = {"Authorization": f"Bearer {command('create_token', 'root').strip()}", "Host": "testserver"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/?format=json", get_wsgi_application())
    statuses = set()
    for operation in (found.ok() for found in schema.get_all_operations()):

        @settings(max_examples=EXAMPLES)
        @given(st.one_of(operation.as_strategy(mode) for mode in GenerationMode), st.integers(0, 3))
        def attempt(case, chance):
            if chance < 3 and "id" in (case.path_parameters or {}):  # or nearly every request would be a 404
                case.path_parameters["id"] = real.get(case.path.split("/")[3], reply["id"])
            response = case.call(headers=headers)
            statuses.add(response.status_code)
            assert response.status_code < 500

        attempt()
        Post.objects.update(state="public")
        Question.objects.update(state="public", is_closed=False, is_discussion=False)
    assert {200, 201, 204, 400, 404} <= statuses
