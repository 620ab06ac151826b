from django.urls import include, path

from annotator.review.views import agreement, cases, errors, managing, rounds

within_review = [
    path("agreement", agreement.Agreement.as_view()),
    path("agreement/sentences", agreement.Behind.as_view()),
    path("agreement/report", agreement.PairReport.as_view()),
    path("people", agreement.People.as_view()),
    path("people/<int:author_id>/sentences", agreement.Graded.as_view()),
    path("queue", cases.ReviewQueue.as_view()),
    path("cases/<int:sentence_id>", cases.Case.as_view()),
    path("cases/<int:sentence_id>/send-back", cases.SendBack.as_view()),
    path("cases/<int:sentence_id>/flags", cases.Flags.as_view()),
    path("decisions", cases.Decisions.as_view()),
    path("decisions/<int:decision_id>", cases.OneDecision.as_view()),
    path("feedback", cases.Feedback.as_view()),
    path("feedback/flags", cases.OwnFlags.as_view()),
    path("terms", errors.Terms.as_view()),
    path("terms/uses", errors.Uses.as_view()),
    path("fixes", errors.Fixes.as_view()),
    path("fixes/<int:fix_id>", errors.Fix.as_view()),
    path("suspects", errors.Suspects.as_view()),
    path("suspects/<int:sentence_id>/dismissal", errors.Dismissal.as_view()),
    path("rounds", rounds.Rounds.as_view()),
    path("assignments", managing.Assignments.as_view()),
    path("assignments/<int:user_id>", managing.PersonsAssignments.as_view()),
    path("known-answers", managing.KnownAnswers.as_view()),
    path("known-answers/<int:sentence_id>", managing.KnownAnswer.as_view()),
    path("notices", managing.Notices.as_view()),
    path("notices/<int:notice_id>", managing.OneNotice.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/review/", include(within_review))]
