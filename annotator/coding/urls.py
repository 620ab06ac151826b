from django.urls import include, path

from annotator.coding import views

within_project = [
    path("codes", views.Codes.as_view()),
    path("codes/names", views.CodeNames.as_view()),
    path("sentences/<int:sentence_id>/earlier-codes", views.EarlierCodes.as_view()),
    path("terminology", views.ProjectTerminology.as_view()),
    path("terminology/<int:terminology_id>", views.OneTerminology.as_view()),
    path("terminology/<int:terminology_id>/file", views.TerminologyFile.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/", include(within_project))]
