from dataclasses import is_dataclass
from typing import get_type_hints

import msgspec
import pytest
from django.apps import apps
from django.utils.module_loading import import_string

from verbetacao.jobs.kinds import all_kinds

RELEASED_NAMES = """
import undo-import backup vocabulary train audit transformer carry-transformer deep-suggest verbert svm-study
hierarchy comparison categories suggest
""".split()


@pytest.mark.parametrize("kind", all_kinds().values(), ids=lambda kind: kind.name)
def test_a_job_is_registered_by_the_app_that_runs_it_with_the_types_that_it_has(kind):
    app = apps.get_containing_app_config(kind.function)
    assert kind in vars(import_string(f"{app.name}.jobs")).values()
    _run, arguments, *_optional, result = get_type_hints(import_string(kind.function)).values()
    assert (arguments, result) == (kind.arguments, kind.result)
    assert is_dataclass(arguments)
    assert is_dataclass(result) or issubclass(result, msgspec.Struct)


def test_every_kind_that_a_released_site_may_have_stored_is_known():
    assert set(RELEASED_NAMES) <= all_kinds().keys()
