from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from cqa_site.accounts.models import ApiToken, Role, User


class SetupForm(forms.Form):
    site_name = forms.CharField(label=_("Site name"), max_length=60, initial="Questions")
    username = forms.CharField(label=_("Your public name"))
    email = forms.EmailField(label=_("E-mail address"), max_length=254)
    password = forms.CharField(
        label=_("Password"), strip=False, validators=[validate_password], widget=forms.PasswordInput
    )

    def clean_username(self) -> str:
        return str(get_adapter().clean_username(self.cleaned_data["username"]))

    def clean_email(self) -> str:
        if EmailAddress.objects.filter(email=self.cleaned_data["email"].lower()).exists():
            raise forms.ValidationError(_("Another account has this address."))
        return str(self.cleaned_data["email"])


class ProfileForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ("about", "mail")


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ("name",)


class AccountForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role.choices)
    is_active = forms.BooleanField(required=False)
