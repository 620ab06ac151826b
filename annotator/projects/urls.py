from django.urls import include, path

from annotator.projects.views import jobs, labels, members, projects

within_project = [
    path("labels", labels.Labels.as_view()),
    path("labels/<int:label_id>", labels.OneLabel.as_view()),
    path("attributes", labels.Attributes.as_view()),
    path("attributes/assertion", labels.Assertion.as_view()),
    path("audit", projects.Audit.as_view()),
    path("members", members.Members.as_view()),
    path("members/<int:user_id>", members.OneMember.as_view()),
    path("invitations", members.Invitations.as_view()),
    path("invitations/<int:invitation_id>", members.OneInvitation.as_view()),
    path("jobs", jobs.Jobs.as_view()),
    path("jobs/<int:job_id>", jobs.OneJob.as_view()),
    path("jobs/<int:job_id>/cancel", jobs.CancelJob.as_view()),
    path("jobs/<int:job_id>/retry", jobs.RetryJob.as_view()),
]
urlpatterns = [
    path("templates", projects.Templates.as_view()),
    path("join/<str:secret>", members.Join.as_view()),
    path("projects", projects.Projects.as_view()),
    path("projects/<int:project_id>", projects.OneProject.as_view()),
    path("projects/<int:project_id>/", include(within_project)),
]
