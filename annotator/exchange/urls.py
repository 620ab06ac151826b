from django.urls import include, path

from annotator.exchange.views import archives, exports, imports

within_project = [
    path("imports", imports.Imports.as_view()),
    path("imports/<int:upload_id>", imports.OneImport.as_view()),
    path("imports/<int:upload_id>/preview", imports.PreviewImport.as_view()),
    path("imports/<int:upload_id>/confirm", imports.ConfirmImport.as_view()),
    path("imports/<int:upload_id>/undo", imports.UndoImport.as_view()),
    path("imports/<int:upload_id>/report", imports.ImportReport.as_view()),
    path("imports/<int:upload_id>/files", imports.UploadedFiles.as_view()),
    path("export", exports.Export.as_view()),
    path("export/summary", exports.ExportSummary.as_view()),
    path("export/options", exports.ExportOptions.as_view()),
    path("releases", exports.Releases.as_view()),
    path("releases/<int:release_id>", exports.OneRelease.as_view()),
    path("archive", archives.Archive.as_view()),
]
urlpatterns = [
    path("projects/<int:project_id>/", include(within_project)),
    path("archives", archives.Archives.as_view()),
]
