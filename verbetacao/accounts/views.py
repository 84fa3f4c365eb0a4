from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from verbetacao.accounts import links
from verbetacao.accounts.access import for_admins, for_anyone
from verbetacao.accounts.forms import SetupForm, TokenForm, UserForm
from verbetacao.accounts.models import Role, Token, User
from verbetacao.accounts.tokens import create_token, revoke_token
from verbetacao.core.db.locks import Lock, exclusively
from verbetacao.core.errors import UserError
from verbetacao.core.web import posted_data


@for_anyone
@exclusively(Lock.ACCOUNTS)
def setup(request: HttpRequest, key: str) -> HttpResponse:
    if not links.opens_setup(key):
        return render(request, "accounts/set_password.html", {"validlink": False}, status=404)
    form = SetupForm(posted_data(request), instance=User(role=Role.ADMIN))
    if form.is_valid():
        admin = form.save()
        login(request, admin, backend=settings.SIGN_IN_BACKEND)
        return redirect("home")
    return render(request, "accounts/setup.html", {"form": form})


@for_admins
@never_cache
def users(request: HttpRequest) -> HttpResponse:
    form = UserForm(posted_data(request))
    if form.is_valid():
        form.instance.set_unusable_password()
        person = form.save()
        return _show_password_link(request, person)
    return render(request, "accounts/users.html", {"form": form, "people": User.objects.all()})


@for_admins
@exclusively(Lock.ACCOUNTS)
def edit_user(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    form = UserForm(posted_data(request), instance=person)
    if form.is_valid():
        form.save()
        if not User.objects.filter(role=Role.ADMIN, is_active=True).exists():
            # Raising rolls back the transaction that the lock opened.
            raise UserError(_("The site needs at least one active administrator."))
        messages.success(request, _("Saved."))
        return redirect("users")
    return render(request, "accounts/user.html", {"form": form})


@for_admins
@require_POST
@never_cache
def issue_link(request: HttpRequest, user_id: int) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    return _show_password_link(request, person)


def _show_password_link(request: HttpRequest, person: User) -> HttpResponse:
    link = request.build_absolute_uri(links.password_path(person))
    return render(request, "accounts/link.html", {"person": person, "link": link})


@for_admins
@never_cache
def tokens(request: HttpRequest) -> HttpResponse:
    form = TokenForm(posted_data(request))
    secret = None
    if form.is_valid():
        secret = create_token(form.cleaned_data["name"], form.cleaned_data["scope"])
        form = TokenForm()
    return render(request, "accounts/tokens.html", {"form": form, "secret": secret, "tokens": Token.objects.all()})


@for_admins
@require_POST
def revoke(request: HttpRequest, token_id: int) -> HttpResponse:
    revoke_token(token_id)
    return redirect("tokens")
