from django.urls import include, path

from annotator.curation import views

within_project = [
    path("labels/<int:label_id>/use", views.LabelUse.as_view()),
    path("labels/<int:label_id>/rename", views.RenameLabel.as_view()),
    path("labels/<int:label_id>/merge", views.MergeLabel.as_view()),
    path("labels/<int:label_id>/retire", views.RetireLabel.as_view()),
    path("labels/<int:label_id>/retire-attribute", views.RetireAttribute.as_view()),
    path("layers", views.TurnOnLayer.as_view()),
    path("label-changes", views.LabelChanges.as_view()),
    path("label-changes/<int:change_id>/undo", views.UndoLabelChange.as_view()),
    path("pass", views.Pass.as_view()),
    path("requeue", views.Requeue.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/", include(within_project))]
