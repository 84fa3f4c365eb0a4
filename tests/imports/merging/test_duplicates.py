"""A row that comes again, a little different."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support import approve, decision, exported, paste, published, row, settle, undo
from verbetacao.corpus.models import Acordao, Revision
from verbetacao.corpus.secrecy.models import Hold
from verbetacao.imports.merging import batches
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import execute

TEXT = "A retificação da área depende da anuência de todos os confrontantes do imóvel."
REWORDED = TEXT.replace("todos", "ambos")
ROW = {"id": "1", "tribunal": "TJMS", "processo": "10", "data": "2020-01-02", "ementa": TEXT, "verbetacao": "Área"}
BARE = {"ementa": TEXT, "verbetacao": "Área"}


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (ROW | {"tribunal": ""}, ROW),
        (ROW | {"tribunal": "TJSP"}, ROW),
        (ROW | {"data": "", "processo": ""}, ROW),
        (ROW | {"data": "2020-02-01", "processo": ""}, ROW),
        (ROW | {"processo": "11"}, ROW),
        (ROW | {"tribunal": "", "ementa": REWORDED}, ROW),
        (BARE, ROW),
        (BARE, BARE | {"tribunal": "TJMS", "data": "2020-01-02"}),
    ],
)
def test_details_that_are_filled_in_or_corrected_update_the_decision(load, first, second):
    load(first)
    assert load(second, second)["updated"] == 1
    (item,) = exported().values()
    assert {name: item[name] for name in second} == second | {"verbetacao": "Área."}
    steps = Revision.objects.count()
    assert load(second)["unchanged"] == 1 and Revision.objects.count() == steps and Acordao.objects.count() == 1


def test_a_file_without_a_court_then_with_one_and_then_without_adds_nothing(load, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 2)
    rows = [row(number, "Área", ementa=TEXT, processo=number) for number in (1, 2, 3, 1, 4)]
    assert [load(*rows, **options)["added"] for options in ({}, {"tribunal": "TJMS"}, {})] == [4, 0, 0]
    assert [item["tribunal"] for item in exported().values()] == ["TJMS"] * 4


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (BARE, BARE | {"ementa": REWORDED}),
        (BARE | {"data": "2020-01-02"}, BARE | {"data": "2020-02-01"}),
        (BARE | {"tribunal": "TJSP"}, BARE | {"tribunal": "TJMS"}),
        (BARE | {"processo": "10"}, BARE | {"processo": "11"}),
        (ROW, ROW | {"id": "2"}),
        (ROW, BARE | {"id": "1", "ementa": "A retificação da área não depende da anuência dos vizinhos do imóvel."}),
        (ROW, ROW | {"processo": "11", "ementa": REWORDED}),
        (ROW, ROW | {"processo": "11", "tribunal": "TJSP"}),
    ],
)
def test_any_other_near_match_is_held_and_reported(load, first, second):
    load(first)
    result = load(second)
    assert (result["added"], result["held"], result["problems"][0]["kind"]) == (0, 1, "held")
    assert published() == [TEXT]
    assert load(second)["unchanged"] == 1 and Hold.objects.count() == 1


def test_repetitive_cases_are_never_held(load):
    for number in range(1, 4):
        assert load(ROW | {"id": str(number), "processo": f"10{number}"})["added"] == 1
    assert (
        load(
            BARE | {"ementa": "Outro texto, que se repete com uma palavra a menos."},
            BARE | {"ementa": "Outro texto, que se repete com uma palavra a mais."},
        )["added"]
        == 2
    )


@pytest.mark.parametrize(
    ("settlement", "texts"), [("merged", [REWORDED]), ("dropped", [TEXT]), ("released", [TEXT, REWORDED])]
)
def test_a_settlement_lasts_through_either_file_coming_again(load, admin, settlement, texts):
    load(BARE)
    uuid = decision("").uuid
    load(BARE | {"ementa": REWORDED})
    settle(admin, "duplicates", settlement)
    for again in (BARE, BARE | {"ementa": REWORDED}):
        assert load(again)["unchanged"] == 1
    assert published() == texts and Acordao.objects.earliest("pk").uuid == uuid


def test_all_that_an_admin_saw_are_settled_at_once_and_an_editors_header_stays(load, admin, editor):
    texts = [f"{TEXT} Caso {word} {word}a {word}b {word}c {word}d {word}e." for word in ("um", "dois", "tres")]
    load(*({"ementa": text, "verbetacao": "Área"} for text in texts))
    approve(editor, Acordao.objects.earliest("pk"), "Retificação")
    corrected = [text.replace("todos", "ambos") for text in texts]
    load(*({"ementa": text, "verbetacao": "Confrontante"} for text in corrected[:2]))
    newest = admin.get("/admin/held/").context["totals"]["newest"]
    load({"ementa": corrected[2]})
    admin.post("/admin/held/duplicates/", {"settle": "merged:", "all_up_to": newest})
    assert execute(Job.objects.get(kind="settle-holds").pk).job.result == {"settled": 2}
    assert published() == [*corrected[:2], texts[2]]
    assert [each.header[0].typed for each in Acordao.objects.filter(held=False).order_by("pk")] == [
        "Retificação",
        "Confrontante",
        "Área",
    ]


def test_undoing_an_import_takes_back_the_correction_that_was_settled_from_it(load, admin):
    load(BARE)
    second = load(BARE | {"ementa": REWORDED})
    settle(admin, "duplicates", "merged")
    assert undo(second)["reverted"] == 1 and published() == [TEXT]
    assert load(BARE | {"verbetacao": "Retificação"})["updated"] == 1
    assert load(BARE | {"ementa": REWORDED})["updated"] == 1 and published() == [REWORDED]


def test_a_copy_is_released_when_its_twins_import_is_undone(load):
    first = load(BARE)
    load(BARE | {"ementa": REWORDED})
    load(BARE | {"ementa": TEXT.replace("todos", "alguns")})
    undo(first)
    assert published() == [REWORDED] and Hold.objects.get(settlement="").twin.ementa == REWORDED


def test_a_paste_is_saved_once_and_a_copy_with_another_header_is_held(load, editor, admin):
    first = paste(editor, TEXT, "Área", tribunal="TJMS", processo="2234820168120012", day="2020-01-02")
    assert (first.tribunal, first.processo, str(first.data)) == ("TJMS", "0000223-48.2016.8.12.0012", "2020-01-02")
    assert paste(editor, TEXT, "Área") == first
    assert paste(editor, TEXT, "Retificação").held and exported()[""]["verbetes"] == ["Área"]
    settle(admin, "duplicates", "merged")
    assert published() == [TEXT] and exported()[""]["verbetes"] == ["Retificação"]


def test_the_preview_says_what_would_be_held_and_where_secrecy_is_read(load, admin):
    load(BARE)
    content = f"ementa;Segredo de Justiça (S/N)\n{REWORDED};N\nOutra.;S\n".encode()
    address = admin.post("/admin/import/", {"file": SimpleUploadedFile("a.csv", content)}).url
    page = admin.get(address)
    assert "Secrecy is read from: Segredo de Justiça (S/N). Rows under secrecy: 1." in page.text
    assert "nearly the same as a decision" in page.text and Acordao.objects.count() == 1

    again = admin.post(address, {"secret": "-", "refresh": ""}).url
    assert "No column is read for judicial secrecy" in admin.get(again).text
    admin.post(address, {"secret": "-", "default_tribunal": "TJMS"})
    execute(Job.objects.get(state="queued").pk)
    assert Acordao.objects.values_list("secret", "tribunal").get(ementa="Outra.") == (False, "TJMS")


@pytest.mark.parametrize("batch_rows", [1, 10])
def test_one_id_twice_in_a_file_with_a_word_changed_is_held(load, monkeypatch, batch_rows):
    monkeypatch.setattr(batches, "BATCH_ROWS", batch_rows)
    assert load(ROW, ROW | {"ementa": REWORDED})["held"] == 1 and published() == [TEXT]
    assert load(ROW, ROW | {"ementa": REWORDED})["unchanged"] == 2


def test_only_one_row_of_a_file_is_held_against_a_decision(load):
    load(BARE | {"processo": "100"})
    result = load(*(BARE | {"processo": str(number)} for number in range(101, 111)))
    assert (result["added"], result["held"]) == (9, 1)


def test_rows_on_one_template_each_find_their_own_decision(load):
    rows = [BARE | {"ementa": f"{TEXT} {TEXT} {TEXT} Matrícula {number}."} for number in range(60)]
    load(*rows)
    assert load(*rows, tribunal="TJMS")["updated"] == 60


def test_successive_corrections_are_settled_together_in_their_order(load, admin):
    texts = [f"{TEXT} {TEXT.upper()} Lote {word}." for word in ("um", "um e", "um e dois")]
    for text in texts:
        load(BARE | {"ementa": text})
    settle(admin, "duplicates", "merged")
    assert published() == texts[-1:] and Acordao.objects.count() == 1
