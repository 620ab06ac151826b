from django.urls import include, path

from annotator.learning.views import terms, training, versions

within_project = [
    path("learning", training.Learning.as_view()),
    path("learning/pool", training.Pool.as_view()),
    path("learning/curve", training.LearningCurve.as_view()),
    path("learning/effort", training.Effort.as_view()),
    path("training", training.Training.as_view()),
    path("models", versions.Versions.as_view()),
    path("models/comparison", versions.Comparison.as_view()),
    path("models/<int:number>", versions.OneVersion.as_view()),
    path("models/<int:number>/served", versions.Serving.as_view()),
    path("models/<int:number>/download", versions.Download.as_view()),
    path("predict", versions.Trial.as_view()),
    path("term-lists", terms.TermLists.as_view()),
    path("term-lists/<int:list_id>", terms.OneTermList.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/", include(within_project))]
