"""This app's kinds of job."""

from typing import Any

from django.utils.translation import gettext_noop

from verbetacao.jobs.kinds import JobKind, register

VERBERT = register(
    JobKind(
        name="verbert",
        title=gettext_noop("The verBERT experiment"),
        function="verbetacao.experiments.running.verbert_job",
        arguments=dict[str, Any],
        result=dict[str, Any],
        queue="gpu",
    )
)

SVM_STUDY = register(
    JobKind(
        name="svm-study",
        title=gettext_noop("The SVM study"),
        function="verbetacao.experiments.running.svm_study_job",
        arguments=dict[str, Any],
        result=dict[str, Any],
        queue="training",
    )
)
EXPERIMENTS = {kind.name: kind for kind in (VERBERT, SVM_STUDY)}
