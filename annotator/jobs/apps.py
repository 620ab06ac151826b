from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "annotator.jobs"

    def ready(self) -> None:
        from annotator.jobs.registry import discover

        discover()
