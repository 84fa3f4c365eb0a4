"""So that a job's page, which belongs to a lower app, can show an experiment's result."""

from django import template

from verbetacao.learning.experiments import reports

register = template.Library()
register.simple_tag(reports.tables)
register.simple_tag(reports.charts)
