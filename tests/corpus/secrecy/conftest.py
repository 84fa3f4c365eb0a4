from functools import partial

import pytest

from tests.corpus.secrecy import outlets
from verbetacao.accounts.models import Role


@pytest.fixture
def reader(client_of):
    return client_of(Role.READER)


@pytest.fixture
def leaks(api, reader, editor):
    return partial(outlets.leaks, api=api, reader=reader, editor=editor)
