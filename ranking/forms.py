from django import forms
from django.utils.translation import gettext_lazy as _

from cqa_plugin.models import Label
from ranking.models import Audience


class DecisionForm(forms.Form):
    label = forms.ChoiceField(label=_("Label"), choices=Label.choices)
    replaces = forms.CharField(required=False)
    revision = forms.CharField(required=False)
    drawn_at_random = forms.BooleanField(required=False)


class FilterForm(forms.Form):
    label = forms.ChoiceField(
        label=_("Suggestion"), required=False, choices=[("", _("Any")), *Label.choices, ("none", _("None"))]
    )
    confidence = forms.ChoiceField(
        label=_("Confidence"),
        required=False,
        choices=[("", _("Any")), ("unsure", _("Under 80%")), ("sure", _("At least 80%"))],
    )
    tag = forms.CharField(label=_("Tag"), required=False)
    since = forms.DateField(label=_("Posted since"), required=False, widget=forms.DateInput({"type": "date"}))
    disputed = forms.BooleanField(label=_("Disputed only"), required=False)


class PolicyForm(forms.Form):
    audience = forms.ChoiceField(label=_("Who sees labels"), choices=Audience.choices, widget=forms.RadioSelect)
