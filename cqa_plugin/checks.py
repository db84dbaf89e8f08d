"""Names each mistake in setting the plugin up."""

from typing import Any, cast

from django.apps import apps
from django.conf import settings
from django.core.checks import CheckMessage, Error, register
from django.urls import NoReverseMatch, reverse

from cqa_plugin import conf
from cqa_plugin.abilities import ABILITIES
from cqa_plugin.host import Host, get_host

REQUEST_PROCESSOR = "django.template.context_processors.request"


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
    if not apps.is_installed("django_htmx"):
        errors.append(Error("htmx cannot be served.", "Add django_htmx to INSTALLED_APPS.", id="cqa.E004"))
    processors: Any = [
        name for each in cast(Any, settings.TEMPLATES) for name in each.get("OPTIONS", {}).get("context_processors", ())
    ]
    if REQUEST_PROCESSOR not in processors:
        errors.append(Error("Templates cannot see the request.", f"Add {REQUEST_PROCESSOR}.", id="cqa.E005"))
    pages = {"cqa_plugin": "cqa_plugin:models"} | {kind: each.admin_page for kind, each in ABILITIES.items()}
    for package, page in pages.items():
        try:
            reverse(page)
        except NoReverseMatch:
            errors.append(Error(f"The pages of {package} have no address.", f"Include {package}.urls.", id="cqa.E006"))
    return errors
