"""What gunicorn serves."""

import gc
import os
from threading import Thread

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "verbetacao.settings")
application = get_wsgi_application()
# Requests do leave cycles, and a short pause now and then serves them better than a rare long one.
gc.set_threshold(20_000)

from verbetacao.local.warming import warm_up  # noqa: E402 (needs the apps loaded)

Thread(target=warm_up, daemon=True).start()
