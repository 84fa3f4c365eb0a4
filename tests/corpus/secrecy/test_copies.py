"""A seal that gives only an id holds the decisions that it may mean, and their copies with them."""

import pytest

from tests.support import decision, published, row, settle, undo
from verbetacao.corpus.corrections import correct
from verbetacao.corpus.matching import marks
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.secrecy.models import Hold, Seal
from verbetacao.corpus.secrecy.settling import lift

TEXT = "A guarda da menina Zuleica fica com a avó materna, que dela cuida desde o abandono pelos pais."
OTHER = "A queda de energia por três dias seguidos em zona rural gera o dever de indenizar o produtor."
ORIGINAL = row(7, "Guarda", ementa=TEXT, tribunal="TJSP", processo="REsp 302")
COPY = ORIGINAL | {"id": "70"}
IN_ANOTHER_COURT = row(7, "Energia", ementa=OTHER, tribunal="TJMS", processo="REsp 555")
SEAL = {"id": "7", "sigilo": "sim"}


def settle_one(admin, source_id, tribunal, settlement):
    hold = Hold.objects.get(settlement="", acordao__source_id=source_id, acordao__tribunal=tribunal)
    admin.post("/admin/held/seals/", {"settle": f"{settlement}:{hold.pk}"})


@pytest.fixture(params=["before the seal", "after the seal"])
def in_doubt(load, request):
    if request.param == "before the seal":
        load(ORIGINAL, COPY, IN_ANOTHER_COURT)
        load(SEAL)
    else:
        load(ORIGINAL, IN_ANOTHER_COURT)
        load(SEAL)
        load(ORIGINAL, COPY)


def test_a_copy_is_held_and_shown_beside_its_original(in_doubt, admin):
    assert published() == []
    [case] = [case for case in admin.get("/admin/held/").context["cases"] if case.hold.acordao == decision(70)]
    assert (case.other.source_id, case.other.tribunal) == ("7", "TJSP")


def test_releasing_the_original_releases_its_copy_for_good(in_doubt, admin, load):
    settle_one(admin, "7", "TJSP", "released")
    load(ORIGINAL, COPY | {"data": "2020-01-02"}, SEAL)
    assert published() == [TEXT, TEXT]


def test_sealing_the_original_leaves_one_question_about_its_copy(in_doubt, admin):
    settle_one(admin, "7", "TJSP", "sealed")
    assert published() == []
    assert Hold.objects.filter(settlement="", acordao=decision(70)).count() == 1


def test_a_released_copy_is_not_held_again_by_other_imports(in_doubt, admin, load):
    settle_one(admin, "70", "TJSP", "released")
    load(row(7, "Fiança", tribunal="TJRJ"), row(8, "Fiança", tribunal="TJSP"), SEAL)
    assert published() == [TEXT, row(8)["ementa"]]


def test_a_copy_stays_held_when_its_originals_import_is_undone(load):
    first = load(ORIGINAL, IN_ANOTHER_COURT)
    load(SEAL)
    load(COPY | {"processo": ""})
    undo(first)
    assert published() == []


def test_another_decision_of_the_same_process_is_no_copy(load, admin):
    load(ORIGINAL, IN_ANOTHER_COURT, row(8, "Embargos", tribunal="TJSP", processo="REsp 302"))
    load(SEAL)
    assert published() == [row(8)["ementa"]]
    settle(admin, "seals", "released")
    assert len(published()) == 3


def test_decisions_that_only_share_a_number_are_not_compared_in_pairs(load, monkeypatch):
    texts = [" ".join(f"p{number}x{word}" for word in range(12)) for number in range(40)]
    load(*(row(number, "Guarda", ementa=text, processo="1234") for number, text in enumerate(texts)))
    compared = []
    monkeypatch.setattr(marks, "resemblance", lambda *pair: compared.append(pair) or marks.Resemblance.OTHER)
    load({"id": "99", "processo": "1234", "tribunal": "TJSP", "sigilo": "sim"})
    assert published() == [] and compared == []


def test_correcting_a_decision_in_doubt_does_not_answer_for_the_admin(in_doubt, load):
    load(IN_ANOTHER_COURT | {"data": "2020-01-02"})
    assert not Acordao.objects.filter(secret=True).exists()
    assert Seal.objects.get().decision is None
    assert published() == []


def test_lifting_the_originals_own_seal_holds_it_and_its_copy_again(in_doubt, admin):
    settle_one(admin, "7", "TJSP", "sealed")
    original = Acordao.objects.get(secret=True)
    lift([Seal.standing.get(decision=original.uuid, any_court=False).pk], "Engano.", admin.user)
    assert published() == []


def test_a_released_decision_that_gets_the_originals_text_is_held_again(load, admin, editor):
    load(ORIGINAL, IN_ANOTHER_COURT)
    load(SEAL)
    settle_one(admin, "7", "TJMS", "released")
    released = Acordao.objects.get(tribunal="TJMS")
    correct(released.pk, released.version, {"ementa": TEXT}, editor.user)
    assert published() == []


def test_a_copy_is_held_even_once_the_seal_has_another_decisions_text(load):
    load(ORIGINAL)
    load({"id": "99", "processo": "REsp 302", "tribunal": "TJSP", "sigilo": "sim"})
    load(ORIGINAL | {"id": "99", "ementa": OTHER})
    load(COPY | {"processo": ""})
    assert published() == []
