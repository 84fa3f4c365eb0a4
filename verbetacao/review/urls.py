from django.urls import path

from verbetacao.review import views
from verbetacao.review.workbench import endpoints, typing_endpoints

CALLS = (
    endpoints.move,
    endpoints.approve,
    endpoints.rerank,
    endpoints.hold,
    endpoints.leave,
    endpoints.flag,
    typing_endpoints.complete,
    typing_endpoints.parse,
)

urlpatterns = [
    path("", views.home, name="home"),
    path("dashboard/", views.dashboard, name="dashboard"),
    path("review/", views.workbench, name="review"),
    path("review/<uuid:uuid>/", views.workbench, name="review"),
    path("review/pasted/", views.workbench, name="paste"),
    *(path(f"review/calls/{call.__name__}/", call, name=f"review-{call.__name__}") for call in CALLS),
]
