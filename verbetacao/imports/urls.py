from django.urls import path

from verbetacao.imports import views

urlpatterns = [
    path("admin/import/", views.upload, name="upload"),
    path("admin/import/<uuid:key>/", views.preview, name="preview"),
    path("admin/import/<int:job_id>/report.csv", views.report, name="import-report"),
    path("admin/import/<int:job_id>/undo/", views.undo, name="undo-import"),
]
