from django.urls import path

from verbetacao.accounts.access import for_anyone
from verbetacao.api import acordaos

ENDPOINTS = {
    "acordaos/": acordaos.Acordaos,
    "acordaos/<uuid:uuid>/": acordaos.OneAcordao,
}

# The pages' rule lets these through, because the API checks tokens and scopes itself.
urlpatterns = [path(f"api/v1/{route}", for_anyone(view.as_view())) for route, view in ENDPOINTS.items()]
