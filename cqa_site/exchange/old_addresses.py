"""Which imported post an address on the old forum meant."""

import re

from django.db.models import Q, QuerySet

from cqa_site.exchange.models import Origin

REPLY = re.compile(r"/(?:a|p|questions/\d+/[^/]+)/(?P<reply>\d+)(?:/|$)")
THREAD = re.compile(r"/(?:q|questions)/(?P<thread>\d+)(?:/|$)")
TOPIC = re.compile(r"/t/(?:(?!\d+(?:/|$))[^/]+/)?(?P<thread>\d+)(?:/(?P<number>\d+))?/?$")


def find(origins: QuerySet[Origin], path: str) -> Origin | None:
    """Knows the addresses of Stack Exchange, of Discourse and of this site's own exports."""
    wanted = []
    if found := REPLY.match(path):
        wanted.append(Q(key=found["reply"]))
    if (found := TOPIC.match(path)) and found["number"]:
        wanted.append(Q(thread=found["thread"], url__endswith=f"/{found['thread']}/{found['number']}"))
    if found := found or THREAD.match(path):
        wanted += [Q(thread=found["thread"], key=""), *([Q(key=found["thread"])] if found.re is THREAD else [])]
    candidates = origins.select_related("post").order_by("source")
    return next((origin for condition in wanted for origin in candidates.filter(condition)[:1]), None)
