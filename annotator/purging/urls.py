from django.urls import include, path

from annotator.purging import views

within_project = [
    path("documents/<int:document_id>/purge", views.PurgeDocument.as_view()),
    path("string-searches", views.StringSearches.as_view()),
    path("string-searches/<int:job_id>", views.Findings.as_view()),
    path("string-searches/<int:job_id>/purge", views.PurgeString.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/", include(within_project))]
