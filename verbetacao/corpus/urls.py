from django.urls import path

from verbetacao.corpus import views
from verbetacao.corpus.secrecy import views as secrecy

urlpatterns = [
    path("admin/import/", views.upload, name="upload"),
    path("admin/import/<uuid:key>/", views.preview, name="preview"),
    path("admin/import/<int:job_id>/report.csv", views.report, name="import-report"),
    path("admin/import/<int:job_id>/undo/", views.undo, name="undo-import"),
    path("admin/import/<int:job_id>/lift/", secrecy.lift_imported, name="lift-imported"),
    path("admin/held/", secrecy.held, name="held"),
    path("admin/held/<slug:kind>/", secrecy.settle, name="settle-holds"),
    path("admin/seals/", secrecy.seals, name="seals"),
    path("admin/seals/<int:seal_id>/", secrecy.lift, name="lift"),
    path("admin/seals/<uuid:uuid>/<slug:kind>/", secrecy.seal_of, name="seal-of"),
]
