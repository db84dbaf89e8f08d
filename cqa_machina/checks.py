from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, register
from django.template.loader import get_template
from django.urls import NoReverseMatch, resolve, reverse

from cqa_machina import TEMPLATE_DIR


@register()
def check_machina(**_: Any) -> list[CheckMessage]:
    errors: list[CheckMessage] = []
    template: Any = get_template("forum_conversation/forum_attachments/attachments_detail.html")
    if "reply_label" not in Path(template.origin.name).read_text(encoding="utf-8"):
        hint = f"Put cqa_machina.TEMPLATE_DIR ({TEMPLATE_DIR}) before MACHINA_MAIN_TEMPLATE_DIR in DIRS."
        errors.append(Error("Posts are shown without their labels.", hint, id="cqa.E101"))
    try:
        topic = reverse("forum_conversation:topic", args=["forum", 1, "topic", 1])
        is_ours = resolve("/" + topic.removeprefix(f"{settings.FORCE_SCRIPT_NAME or ''}/")).app_name == "cqa_machina"
    except NoReverseMatch:
        is_ours = False
    if not is_ours:
        hint = "Include cqa_machina.urls just before machina's URLs, under the same prefix."
        errors.append(Error("Topics are shown in posted order.", hint, id="cqa.E102"))
    if not getattr(settings, "CQA_ORIGIN", ""):
        errors.append(
            Error("Invitations would have no link.", "Set CQA_ORIGIN, as in https://example.org", id="cqa.E103")
        )
    return errors
