from csp.constants import UNSAFE_INLINE
from csp.decorators import csp_update
from django.urls import path, re_path
from drf_spectacular.views import SpectacularJSONAPIView, SpectacularSwaggerSplitView

from verbetacao.accounts.access import for_anyone
from verbetacao.api import acordaos, base, feed, suggestions, vocabulary

ENDPOINTS = {
    "acordaos/": acordaos.Acordaos,
    "acordaos/<uuid:uuid>/": acordaos.OneAcordao,
    "changes/": feed.Changes,
    "export.<slug:kind>": acordaos.Export,
    "verbetes/": vocabulary.Verbetes,
    "hierarchy/": vocabulary.Hierarchy,
    "hierarchy.ttl": vocabulary.Skos,
    "suggestions/": suggestions.Suggestions,
}
# Swagger UI writes styles into the page.
browsable = csp_update({"style-src": ["'self'", UNSAFE_INLINE]})(
    SpectacularSwaggerSplitView.as_view(url_name="api-schema")
)

urlpatterns = [
    # The pages' rule lets these through, because the API checks tokens and scopes itself.
    *(path(f"api/v1/{route}", for_anyone(view.as_view())) for route, view in ENDPOINTS.items()),
    path("api/v1/schema/", for_anyone(SpectacularJSONAPIView.as_view()), name="api-schema"),
    path("api/docs/", for_anyone(browsable), name="api-docs"),
    re_path(r"^api/v1/", for_anyone(base.Missing.as_view())),
]
