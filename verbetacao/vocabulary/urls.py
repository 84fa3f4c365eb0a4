from django.urls import path

from verbetacao.vocabulary import views

urlpatterns = [
    path("vocabulary/verbetes/<int:verbete_id>/edit/", views.edit, name="edit-verbete"),
    path("vocabulary/duplicates/", views.duplicate_pairs, name="duplicates"),
    path("vocabulary/duplicates/<int:source_id>/<int:target_id>/", views.settle, name="settle"),
    path("vocabulary/edits/", views.edits, name="vocabulary-edits"),
    path("vocabulary/edits/<int:edit_id>/undo/", views.undo, name="undo-edit"),
    path("vocabulary/upload/", views.upload, name="upload-vocabulary"),
]
