"""Discourse topics, one JSON file each, as /t/ID.json serves them."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ml.errors import BadFile
from ml.formats.parsing import to_thread
from ml.records import Thread

REGULAR_POST = 1  # the others are moderators' actions and whispers, which are not public
WITHDRAWN = "<p>This post was hidden or deleted.</p>"


def read(files: Iterable[Path], skipped: Counter[str]) -> Iterator[Thread]:
    for file in files:
        try:
            fields = _topic(json.loads(file.read_bytes()), skipped)
        except (ValueError, RecursionError) as error:
            raise BadFile(f"{file.name} is not JSON: {error}.") from error
        except (KeyError, TypeError, AttributeError) as error:
            raise BadFile(f"{file.name} is not a Discourse topic: {error!r}.") from error
        if fields:
            yield to_thread(fields, file.name)


def _topic(topic: dict[str, Any], skipped: Counter[str]) -> dict[str, Any] | None:
    everything = topic["post_stream"]["posts"]
    posts = [post for post in everything if post["post_type"] == REGULAR_POST]
    is_public = topic.get("archetype") != "private_message" and topic.get("visible", True)
    if not is_public or not posts or topic.get("deleted_at") or _is_withdrawn(posts[0]):
        skipped["private, unlisted, deleted or empty topics"] += 1
        return None
    skipped += Counter(
        {
            "whispers and notices": len(everything) - len(posts),
            "texts of hidden or deleted posts": sum(map(_is_withdrawn, posts)),
            "posts that a topic's file lists but lacks": len(topic["post_stream"].get("stream", ())) - len(everything),
        }
    )
    ids = {post.get("post_number"): post["id"] for post in posts[1:] if post.get("post_number")}
    tags = [tag["name"] if isinstance(tag, dict) else tag for tag in topic.get("tags") or ()]
    category = [f"category-{topic['category_id']}"] if topic.get("category_id") else []
    path = f"/t/{topic.get('slug') or 'topic'}/{topic['id']}"
    return {
        **_post(posts[0], path),
        "closed": bool(topic.get("closed")),
        "id": topic["id"],
        "title": topic["title"],
        "tags": category + tags,
        "replies": [
            {
                **_post(post, path),
                "accepted": bool(post.get("accepted_answer")),
                "reply_to": ids.get(post.get("reply_to_post_number")),
            }
            for post in posts[1:]
        ],
    }


def _is_withdrawn(post: dict[str, Any]) -> bool:
    return bool(post.get("hidden") or post.get("deleted_at"))


def _post(post: dict[str, Any], topic_path: str) -> dict[str, Any]:
    like_action = 2
    likes = sum(action.get("count", 0) for action in post.get("actions_summary", ()) if action["id"] == like_action)
    return {
        "id": post["id"],
        "body": WITHDRAWN if _is_withdrawn(post) else post["cooked"],  # a file fetched by staff holds the text
        "format": "html",
        "author": post["username"],
        "author_name": post["username"],
        "created_at": post["created_at"],
        "score": likes,
        "url": f"{topic_path}/{post.get('post_number', 1)}",
    }
