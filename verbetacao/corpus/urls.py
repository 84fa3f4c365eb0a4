from django.urls import path

from verbetacao.corpus.secrecy import views

urlpatterns = [
    path("admin/import/<int:job_id>/lift/", views.lift_imported, name="lift-imported"),
    path("admin/held/", views.held, name="held"),
    path("admin/held/<slug:kind>/", views.settle, name="settle-holds"),
    path("admin/seals/", views.seals, name="seals"),
    path("admin/seals/<int:seal_id>/", views.lift, name="lift"),
    path("admin/seals/<uuid:uuid>/<slug:kind>/", views.seal_of, name="seal-of"),
]
