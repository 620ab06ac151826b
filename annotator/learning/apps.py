from django.apps import AppConfig


class LearningConfig(AppConfig):
    name = "annotator.learning"

    def ready(self) -> None:
        from annotator.corpus.signals import document_purged
        from annotator.labelling.presenting import set_suggestion_provider
        from annotator.learning.suggesting import suggestions_for
        from annotator.learning.versions import forget_purged

        set_suggestion_provider(suggestions_for)
        document_purged.connect(forget_purged)
