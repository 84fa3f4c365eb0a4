from django.urls import path

from verbetacao.hierarchy.pages import views

urlpatterns = [
    path("categories/tree/", views.overview, name="hierarchy"),
    path("categories/tree/<int:category_id>/", views.category, name="category"),
    path("categories/edit/", views.edit, name="edit-hierarchy"),
    path("categories/draft/<slug:action>/<int:seen>/", views.step, name="hierarchy-step"),
    path("categories/compare/", views.compare, name="hierarchy-compare"),
    path("categories/map/", views.cluster_map, name="hierarchy-map"),
    path("categories/build/", views.build, name="hierarchy-build"),
    path("categories/words/", views.lists, name="hierarchy-lists"),
    path("categories/versions/", views.history, name="hierarchy-versions"),
    path("categories/versions/<int:version_id>/restore/<int:seen>/", views.restore, name="hierarchy-restore"),
]
