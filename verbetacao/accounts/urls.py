from django.conf import settings
from django.contrib.auth import views as auth
from django.urls import path, reverse_lazy
from django.views.i18n import set_language

from verbetacao.accounts import views
from verbetacao.accounts.access import for_anyone, for_readers

home = reverse_lazy("home")
sign_in = auth.LoginView.as_view(template_name="accounts/sign_in.html")
change_password = auth.PasswordChangeView.as_view(template_name="accounts/change_password.html", success_url=home)
set_password = auth.PasswordResetConfirmView.as_view(
    template_name="accounts/set_password.html",
    success_url=home,
    post_reset_login=True,
    post_reset_login_backend=settings.SIGN_IN_BACKEND,
)

urlpatterns = [
    path("sign-in/", for_anyone(sign_in), name="sign-in"),
    path("sign-out/", for_readers(auth.LogoutView.as_view()), name="sign-out"),
    path("language/", for_anyone(set_language), name="language"),
    path("setup/<str:key>/", views.setup, name="setup"),
    path("password/", for_readers(change_password), name="change-password"),
    path("password/<uidb64>/<token>/", for_anyone(set_password), name="set-password"),
    path("admin/users/", views.users, name="users"),
    path("admin/users/<int:user_id>/", views.edit_user, name="user"),
    path("admin/users/<int:user_id>/link/", views.issue_link, name="user-link"),
    path("admin/tokens/", views.tokens, name="tokens"),
    path("admin/tokens/<int:token_id>/revoke/", views.revoke, name="revoke-token"),
]
