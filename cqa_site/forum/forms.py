"""The shapes of the forum's forms. What the text may be is for the writes to say."""

from django import forms
from django.utils.translation import gettext_lazy as _

from cqa_site.forum import tags


class BodyForm(forms.Form):
    body = forms.CharField(label=_("Text"), strip=False, required=False, widget=forms.Textarea)


class ReplyForm(BodyForm):
    reply_to = forms.IntegerField(required=False, widget=forms.HiddenInput)


class QuestionForm(BodyForm):
    title = forms.CharField(label=_("Title"), required=False)
    tag_names = forms.CharField(label=_("Tags"), required=False)

    def clean_tag_names(self) -> list[str]:
        return tags.split(self.cleaned_data["tag_names"])


class EditForm(QuestionForm):
    version = forms.IntegerField(widget=forms.HiddenInput)


class VoteForm(forms.Form):
    value = forms.IntegerField(label=_("Vote"), min_value=-1, max_value=1)
