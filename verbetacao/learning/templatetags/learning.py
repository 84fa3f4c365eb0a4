"""So that a job's page, which belongs to a lower app, can show the result of a training."""

from django import template

from verbetacao.learning.models import Verdict

register = template.Library()


@register.filter
def verdict(value: str) -> str:
    return str(Verdict(value).label)
