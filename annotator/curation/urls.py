from django.urls import include, path

from annotator.curation.views import archives, browsing, labels, purging, removal

within_project = [
    path("dashboard", browsing.Dashboard.as_view()),
    path("sentences", browsing.Sentences.as_view()),
    path("sentences/<int:sentence_id>", browsing.OneSentence.as_view()),
    path("facets", browsing.Facets.as_view()),
    path("terms", browsing.Terms.as_view()),
    path("labels/<int:label_id>/use", labels.LabelUse.as_view()),
    path("labels/<int:label_id>/rename", labels.RenameLabel.as_view()),
    path("labels/<int:label_id>/merge", labels.MergeLabel.as_view()),
    path("labels/<int:label_id>/retire", labels.RetireLabel.as_view()),
    path("label-changes", labels.LabelChanges.as_view()),
    path("label-changes/<int:change_id>/undo", labels.UndoLabelChange.as_view()),
    path("requeue", labels.Requeue.as_view()),
    path("documents/<int:document_id>/purge", purging.PurgeDocument.as_view()),
    path("string-searches", purging.StringSearches.as_view()),
    path("string-searches/<int:job_id>", purging.Findings.as_view()),
    path("string-searches/<int:job_id>/purge", purging.PurgeString.as_view()),
    path("deletion", removal.Deletion.as_view()),
    path("archive", archives.Archive.as_view()),
]
urlpatterns = [
    path("projects/<int:project_id>/", include(within_project)),
    path("archives", archives.Archives.as_view()),
    path("project-jobs/<int:job_id>", removal.ProjectJob.as_view()),
]
