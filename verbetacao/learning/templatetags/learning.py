"""So that a job's page, which belongs to a lower app, can show the result of a training or an experiment."""

from django import template

from verbetacao.learning.experiments import reports
from verbetacao.learning.models import Verdict

register = template.Library()
register.simple_tag(reports.tables)
register.simple_tag(reports.charts)


@register.filter
def verdict(value: str) -> str:
    return str(Verdict(value).label)
