from django.urls import include, path

APPS = ("accounts", "jobs", "corpus", "curation", "learning", "catalog", "review", "api")

urlpatterns = [path("", include(f"verbetacao.{app}.urls")) for app in APPS]
