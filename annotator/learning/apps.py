from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "annotator.learning"

    def ready(self) -> None:
        from annotator.labelling.presenting import set_suggestion_provider
        from annotator.learning.suggesting import suggestions_for

        set_suggestion_provider(suggestions_for)
