"""So that a job's page, which belongs to a lower app, can show the result of a training or an experiment."""

from django import template

from verbetacao.learning.experiments import charts, reports
from verbetacao.learning.models import Verdict

register = template.Library()
register.simple_tag(reports.tables)
register.simple_tag(charts.charts)
register.filter(reports.asked)


@register.filter
def verdict(value: str) -> str:
    return str(Verdict(value).label)
