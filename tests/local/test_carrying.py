import pytest
from django.db import connection

from verbetacao.corpus.secrecy.models import Seal
from verbetacao.local.backups import carrying

pytestmark = pytest.mark.django_db


def test_a_seal_that_has_matched_nothing_yet_is_carried_over():
    seal = Seal.objects.create(kind="secret", title="Processo 7", marks={}, decision=None, boilerplate=None)
    restrictions = carrying.current_restrictions()
    Seal.objects.update(lifted_at=seal.imposed_at)  # as in a backup from when it did not stand
    with connection.cursor() as cursor:
        cursor.execute(carrying.sql_to_store(restrictions))

    carrying.apply()

    assert Seal.standing.values_list("title", "imposed_at").get() == (seal.title, seal.imposed_at)
    assert not carrying.is_waiting()
