from typing import Any

from django.apps import AppConfig


def _refresh_names(**signal: Any) -> None:
    # Imported here, so that a command that seals nothing does not wait for the ontology to load.
    from verbetacao.curation import withholding

    withholding.refresh_names()


class CurationConfig(AppConfig):
    name = "verbetacao.curation"

    def ready(self) -> None:
        from verbetacao.corpus.writes import sealed_labels_changed

        sealed_labels_changed.connect(_refresh_names)
