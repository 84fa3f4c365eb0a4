from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from verbetacao.accounts.models import Token, User


class SetupForm(BaseUserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("name", "username")


class UserForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("name", "username", "role", "is_active")


class TokenForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Token
        fields = ("name", "scope")
