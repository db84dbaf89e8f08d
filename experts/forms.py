from typing import Any, ClassVar

from django import forms
from django.utils.translation import gettext_lazy as _

from experts.models import InvitationPolicy, Preferences


class InviteForm(forms.Form):
    name = forms.CharField(label=_("Member"), max_length=200)


class PreferencesForm(forms.ModelForm):
    muted_tags = forms.CharField(
        label=_("Muted tags"), required=False, max_length=2000, help_text=_("Separate them with commas.")
    )

    class Meta:
        model = Preferences
        fields = ("per_week", "muted_tags", "paused_until", "opted_out")
        widgets: ClassVar = {"paused_until": forms.DateInput({"type": "date"}, "%Y-%m-%d")}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.initial["muted_tags"] = ", ".join(self.instance.muted_tags)

    def clean_muted_tags(self) -> list[str]:
        return sorted(
            {tag.strip().casefold() for tag in self.cleaned_data["muted_tags"].replace("，", ",").split(",")} - {""}
        )


class PolicyForm(forms.ModelForm):
    class Meta:
        model = InvitationPolicy
        fields = ("per_question", "per_day", "per_day_when_new", "automatic_after_hours")
