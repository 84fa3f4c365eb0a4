from django.urls import path

from verbetacao.catalog import verbete_views, views

urlpatterns = [
    path("acordaos/", views.browse, name="browse"),
    path("acordaos/exported/", views.exported, name="exported"),
    path("acordaos/export.<slug:kind>", views.export, name="export"),
    path("acordaos/<uuid:uuid>/", views.show, name="acordao"),
    path("acordaos/<uuid:uuid>/edit/", views.correct, name="correct"),
    path("acordaos/<uuid:uuid>/history/", views.revisions, name="history"),
    path("acordaos/<uuid:uuid>/reopen/<int:version>/", views.reopen, name="reopen"),
    path("revisions/<int:revision_id>/restore/<int:version>/", views.restore, name="restore"),
    path("vocabulary/verbetes/", verbete_views.verbetes, name="verbetes"),
    path("vocabulary/verbetes/<int:verbete_id>/", verbete_views.verbete, name="verbete"),
    path("vocabulary/statistics/", verbete_views.archive_statistics, name="statistics"),
    path("vocabulary/verbetes.ttl", verbete_views.skos, name="skos"),
    path("admin/preferences/", views.preferences, name="preferences"),
]
