"""So that a job's page, which belongs to a lower app, can show the result of an experiment."""

from django import template

from verbetacao.experiments import charts, reports

register = template.Library()
register.simple_tag(reports.tables)
register.simple_tag(charts.charts)
register.filter(reports.chosen_settings)
