"""So that a job's page, which belongs to a lower app, can show the result of a training."""

from django import template

from verbetacao.learning.models import PromotionResult

register = template.Library()


@register.filter
def promotion_text(value: str) -> str:
    return str(PromotionResult(value).label)
