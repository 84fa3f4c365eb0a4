from django.urls import path

from verbetacao.experiments import views

urlpatterns = [
    path("admin/experiments/", views.experiments, name="experiments"),
    path("admin/experiments/transformer/", views.transformer, name="transformer"),
    path("admin/experiments/<int:job_id>/<int:number>.csv", views.table, name="experiment-table"),
]
