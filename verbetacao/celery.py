"""What Celery's workers and beat run. The tasks are in `jobs/tasks.py`."""

import os
import warnings

from celery import Celery
from celery.exceptions import SecurityWarning

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verbetacao.settings")
# The checks import every view, which would double a worker's start-up time.
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")

# Celery warns against root because of pickled messages, and these workers accept only JSON.
warnings.filterwarnings("ignore", category=SecurityWarning)

app = Celery("verbetacao")
app.config_from_object("django.conf:settings", namespace="CELERY")
