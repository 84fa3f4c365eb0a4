"""Each app has its own addresses in its `urls.py`, written in full."""

from django.urls import include, path

APPS = (
    "accounts",
    "jobs",
    "corpus",
    "vocabulary",
    "imports",
    "hierarchy",
    "learning",
    "experiments",
    "catalog",
    "review",
    "api",
)

urlpatterns = [path("", include(f"verbetacao.{app}.urls")) for app in APPS]
