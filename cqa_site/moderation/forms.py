import re

from django import forms
from django.utils.translation import gettext_lazy as _

from cqa_site.forum.content import TITLE_LENGTH
from cqa_site.moderation.members import LONGEST_SUSPENSION


class FlagForm(forms.Form):
    reason = forms.CharField(label=_("What is wrong with it?"), max_length=300)


class SwitchesForm(forms.Form):
    is_pinned = forms.BooleanField(label=_("Pinned: first in the lists"), required=False)
    is_closed = forms.BooleanField(label=_("Closed: takes no replies"), required=False)
    is_locked = forms.BooleanField(label=_("Locked: takes no replies, comments, edits or votes"), required=False)
    is_discussion = forms.BooleanField(label=_("Discussion: no labels, reordering or invitations"), required=False)


class DuplicateForm(forms.Form):
    original = forms.CharField(label=_("The original question's link or number"))

    def clean_original(self) -> int:
        found = re.search(r"(?:^#?|/q/)([0-9]{1,18})(?:/|$)", self.cleaned_data["original"])
        if not found:
            raise forms.ValidationError(_("That is neither a question's link nor its number."))
        return int(found[1])


class TitleForm(forms.Form):
    title = forms.CharField(label=_("The new question's title"), max_length=TITLE_LENGTH)


class SuspensionForm(forms.Form):
    days = forms.IntegerField(
        label=_("Days (0 ends a suspension)"), min_value=0, max_value=LONGEST_SUSPENSION, initial=7
    )
    reason = forms.CharField(label=_("Reason, shown to the member"), max_length=300, required=False)


class MergeForm(forms.Form):
    into = forms.CharField(label=_("Merge into, or rename to"))
