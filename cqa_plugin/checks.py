"""Names each mistake in setting the plugin up."""

from typing import Any

from django.conf import settings
from django.core.checks import CheckMessage, Error, register

from cqa_plugin import conf
from cqa_plugin.host import Host, get_host


@register()
def check_settings(**_: Any) -> list[CheckMessage]:
    errors: list[CheckMessage] = []
    hint = "Set it to the dotted path of a subclass of cqa_plugin.host.Host."
    try:
        if not isinstance(get_host(), Host):
            errors.append(Error("CQA_HOST does not name a Host.", hint, id="cqa.E001"))
    except (AttributeError, ImportError, TypeError) as error:
        errors.append(Error(f"CQA_HOST cannot be loaded: {error}", hint, id="cqa.E001"))
    if conf.MODEL_STORAGE not in settings.STORAGES:
        hint = "Add a storage that web and workers share, and that is not served to the public."
        errors.append(Error(f"STORAGES has no '{conf.MODEL_STORAGE}'.", hint, id="cqa.E002"))
    if conf.device() not in conf.DEVICES:
        errors.append(Error(f"CQA_DEVICE is '{conf.device()}'.", "Use auto, cpu or cuda.", id="cqa.E003"))
    return errors
