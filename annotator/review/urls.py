from django.urls import include, path

from annotator.review.views import (
    accuracy,
    agreement,
    assignments,
    cases,
    feedback,
    known_answers,
    notices,
    rounds,
    suspects,
    terms,
)

within_review = [
    path("agreement", agreement.Agreement.as_view()),
    path("agreement/sentences", agreement.CountedSentences.as_view()),
    path("agreement/report", agreement.PairReport.as_view()),
    path("people", accuracy.People.as_view()),
    path("people/<int:author_id>/sentences", accuracy.GradedSentences.as_view()),
    path("queue", cases.ReviewQueue.as_view()),
    path("cases/<int:sentence_id>", cases.Case.as_view()),
    path("cases/<int:sentence_id>/send-back", cases.SendBack.as_view()),
    path("cases/<int:sentence_id>/flags", cases.Flags.as_view()),
    path("decisions", cases.Decisions.as_view()),
    path("decisions/<int:decision_id>", cases.OneDecision.as_view()),
    path("feedback", feedback.Feedback.as_view()),
    path("feedback/flags", feedback.OwnFlags.as_view()),
    path("terms", terms.Terms.as_view()),
    path("terms/uses", terms.Uses.as_view()),
    path("fixes", terms.Fixes.as_view()),
    path("fixes/<int:fix_id>", terms.Fix.as_view()),
    path("suspects", suspects.Suspects.as_view()),
    path("suspects/<int:sentence_id>/dismissal", suspects.Dismissal.as_view()),
    path("rounds", rounds.Rounds.as_view()),
    path("assignments", assignments.Assignments.as_view()),
    path("assignments/<int:user_id>", assignments.PersonsAssignments.as_view()),
    path("known-answers", known_answers.KnownAnswers.as_view()),
    path("known-answers/<int:sentence_id>", known_answers.KnownAnswer.as_view()),
    path("notices", notices.Notices.as_view()),
    path("notices/<int:notice_id>", notices.OneNotice.as_view()),
]
urlpatterns = [path("projects/<int:project_id>/review/", include(within_review))]
