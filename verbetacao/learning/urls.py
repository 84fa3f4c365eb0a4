from django.urls import path

from verbetacao.learning import views

urlpatterns = [
    path("admin/models/", views.versions, name="models"),
    path("admin/models/train/", views.train, name="train"),
    path("admin/models/audit/", views.audit, name="audit"),
    path("admin/models/<int:version_id>/", views.version, name="model"),
    path("admin/models/resume/", views.resume, name="resume-promotion"),
    path("admin/models/<int:version_id>/serve/", views.choose, name="serve-model"),
]
