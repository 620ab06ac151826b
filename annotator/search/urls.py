from django.urls import include, path

from annotator.search import views

within_project = [
    path("sentences", views.SentenceSearch.as_view()),
    path("sentences/<int:sentence_id>", views.SentenceHistory.as_view()),
    path("facets", views.Facets.as_view()),
    path("terms", views.Terms.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/", include(within_project))]
