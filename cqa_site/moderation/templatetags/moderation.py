from django import template

from cqa_site.accounts.models import User
from cqa_site.moderation import flags

register = template.Library()


@register.simple_tag
def flagged_count(moderator: User) -> int:
    return flags.waiting_count(moderator)
