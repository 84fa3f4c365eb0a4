import pytest

from tests.support import build_hierarchy
from verbetacao.hierarchy import placement


@pytest.fixture
def published(demo):
    build_hierarchy(publish=True)
    return placement.published()
