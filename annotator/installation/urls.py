from django.urls import path

from annotator.installation import views

urlpatterns = [path("health", views.Health.as_view()), path("status", views.Status.as_view())]
