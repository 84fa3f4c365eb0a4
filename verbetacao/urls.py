from django.urls import include, path

APPS = ("accounts", "jobs", "corpus", "learning", "catalog", "review", "api")

urlpatterns = [path("", include(f"verbetacao.{app}.urls")) for app in APPS]
