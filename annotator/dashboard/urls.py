from django.urls import path

from annotator.dashboard import views

urlpatterns = [path("projects/<int:project_id>/dashboard", views.Dashboard.as_view())]
