from django.urls import path

from verbetacao.curation import hierarchy_views as hierarchy
from verbetacao.curation import vocabulary_views as vocabulary

urlpatterns = [
    path("vocabulary/verbetes/", vocabulary.verbetes, name="verbetes"),
    path("vocabulary/verbetes/<int:verbete_id>/", vocabulary.verbete, name="verbete"),
    path("vocabulary/verbetes/<int:verbete_id>/edit/", vocabulary.edit, name="edit-verbete"),
    path("vocabulary/duplicates/", vocabulary.duplicates, name="duplicates"),
    path("vocabulary/duplicates/<int:source_id>/<int:target_id>/", vocabulary.settle, name="settle"),
    path("vocabulary/edits/", vocabulary.edits, name="vocabulary-edits"),
    path("vocabulary/edits/<int:edit_id>/undo/", vocabulary.undo, name="undo-edit"),
    path("vocabulary/statistics/", vocabulary.statistics, name="statistics"),
    path("vocabulary/upload/", vocabulary.upload, name="upload-vocabulary"),
    path("vocabulary/verbetes.ttl", vocabulary.skos, name="skos"),
    path("categories/tree/", hierarchy.overview, name="hierarchy"),
    path("categories/tree/<int:category_id>/", hierarchy.category, name="category"),
    path("categories/edit/", hierarchy.edit, name="edit-hierarchy"),
    path("categories/draft/<slug:action>/<int:seen>/", hierarchy.step, name="hierarchy-step"),
    path("categories/compare/", hierarchy.compare, name="hierarchy-compare"),
    path("categories/map/", hierarchy.cluster_map, name="hierarchy-map"),
    path("categories/build/", hierarchy.build, name="hierarchy-build"),
    path("categories/words/", hierarchy.lists, name="hierarchy-lists"),
    path("categories/versions/", hierarchy.history, name="hierarchy-versions"),
    path("categories/versions/<int:version_id>/restore/<int:seen>/", hierarchy.restore, name="hierarchy-restore"),
]
