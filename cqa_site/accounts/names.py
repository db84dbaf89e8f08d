"""What a public name may look like."""

from django.core.validators import MaxLengthValidator, RegexValidator
from django.utils.translation import gettext_lazy as _

LONGEST = 40
PATTERN = r"\w(?:[\w.-]*\w)?"  # no @, so that a name is never an e-mail address and a mention ends clearly
VALIDATORS = [
    RegexValidator(rf"\A{PATTERN}\Z", _("Use letters, digits and _, with . or - only inside the name.")),
    MaxLengthValidator(LONGEST),
]
