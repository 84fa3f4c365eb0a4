from django.urls import path

from verbetacao.jobs import views

urlpatterns = [
    path("health", views.health, name="health"),
    path("admin/jobs/", views.jobs, name="jobs"),
    path("admin/jobs/<int:job_id>/", views.job, name="job"),
    path("admin/jobs/<int:job_id>/cancel/", views.cancel, name="cancel-job"),
    path("admin/jobs/<int:job_id>/retry/", views.retry, name="retry-job"),
]
