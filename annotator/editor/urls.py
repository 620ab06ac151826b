from django.urls import include, path

from annotator.editor import views

within_project = [
    path("queue", views.Queue.as_view()),
    path("queue/skipped", views.Skipped.as_view()),
    path("progress", views.Progress.as_view()),
    path("my-work", views.OwnWork.as_view()),
    path("sentences/<int:sentence_id>/annotation", views.OwnAnnotation.as_view()),
    path("sentences/<int:sentence_id>/skip", views.Skip.as_view()),
    path("sentences/<int:sentence_id>/comments", views.Comments.as_view()),
    path("sentences/<int:sentence_id>/term-history", views.TermHistory.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/", include(within_project))]
