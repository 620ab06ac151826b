from django.urls import path

from annotator.accounts import views

urlpatterns = [
    path("session", views.Session.as_view()),
    path("password", views.Password.as_view()),
    path("tokens", views.Tokens.as_view()),
    path("tokens/<int:token_id>", views.OneToken.as_view()),
    path("users", views.Users.as_view()),
    path("users/<int:user_id>", views.OneUser.as_view()),
    path("users/<int:user_id>/reset", views.PasswordReset.as_view()),
    path("audit", views.Audit.as_view()),
]
