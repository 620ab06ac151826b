from django.apps import AppConfig


class ReviewConfig(AppConfig):
    name = "annotator.review"

    def ready(self) -> None:
        from annotator.corpus.signals import document_purged
        from annotator.review.examples import remove_examples
        from annotator.review.purging import forget_fixed_terms

        document_purged.connect(remove_examples)
        document_purged.connect(forget_fixed_terms)
