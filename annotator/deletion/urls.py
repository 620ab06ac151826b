from django.urls import path

from annotator.deletion import views

urlpatterns = [
    path("projects/<int:project_id>/deletion", views.ProjectDeletion.as_view()),
    path("project-jobs/<int:job_id>", views.ProjectJob.as_view()),
]
