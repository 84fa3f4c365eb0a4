import io

import pytest
from django.core.management import call_command

from tests.support import approve, decision, exported, paste, published, row, settle, undo, write_rows
from verbetacao.corpus.corrections import correct
from verbetacao.corpus.models import Acordao, Action
from verbetacao.corpus.secrecy.models import Hold, Seal
from verbetacao.corpus.writes import Edit, save, writing

TEXT = "A guarda da menina Zuleica fica com a avó materna, que dela cuida desde o abandono pelos pais."
REWORDED = TEXT.replace("materna", "paterna")
OTHER = "A queda de energia por três dias seguidos em zona rural gera o dever de indenizar o produtor."
STOCK = "Agravo interno. Decisão mantida por seus próprios fundamentos, que o agravante não impugnou. Desprovido."
ROW = {
    "id": "7",
    "tribunal": "TJSP",
    "processo": "REsp 302",
    "data": "2020-01-02",
    "ementa": TEXT,
    "verbetacao": "Guarda",
}
SECRET = ROW | {"sigilo": "sim"}
COPIES = [
    {},
    {"ementa": REWORDED},
    {"tribunal": ""},
    {"tribunal": "Tribunal de Justiça de São Paulo"},
    {"processo": "REsp 320"},
    {"data": "2020-02-01"},
    {"id": "8"},
    {"id": "8", "processo": "", "ementa": REWORDED},
    {"id": "", "processo": "", "tribunal": "", "data": "", "ementa": f"EMENTA: {TEXT.upper()}"},
    {"id": "", "processo": "REsp 320"},
    {"id": "abc-991", "processo": "0000223-48.2016.8.12.0012"},
    {"id": "8", "ementa": "Embargos de declaração da avó de Zuleica rejeitados."},
]


def correct_details(acordao, user, **values):
    correct(acordao.pk, acordao.version, values, user)


def lift(admin, acordao, kind="secret"):
    address = admin.get(f"/admin/seals/{acordao.uuid}/{kind}/").url
    return admin.post(address, {"because": "Despacho que levantou o sigilo."})


@pytest.mark.parametrize("changes", COPIES, ids=str)
@pytest.mark.parametrize("order", ["after the seal", "after its undo", "before the seal", "in the same file"])
def test_a_public_copy_of_a_secret_row_is_hidden(load, changes, order):
    copy = ROW | changes
    match order:
        case "after the seal":
            load(SECRET)
            load(copy)
        case "after its undo":
            undo(load(SECRET))
            load(copy)
        case "before the seal":
            load(copy)
            load(SECRET)
        case _:
            load(copy, SECRET)
    assert published() == []


@pytest.mark.parametrize(
    "seal",
    [
        {"id": "7"},
        {"id": "007", "tribunal": "tj-sp"},
        {"id": "7", "tribunal": "Tribunal de Justiça do Estado de São Paulo"},
        {"id": "7", "tribunal": "Corte paulista", "processo": "302"},
        {"id": "7", "tribunal": "TJSP", "processo": "302"},
        {"id": "7", "tribunal": "TJSP", "processo": "Segredo de justiça", "ementa": "Segredo de justiça"},
        {"processo": "0000302", "ementa": "Processo em segredo de justiça."},
        {"processo": "REsp 302/SP (2019/0012345-6)", "tribunal": "TJSP", "ementa": "Texto indisponível."},
    ],
    ids=str,
)
@pytest.mark.parametrize("corrected", [{}, {"tribunal": "STJ", "processo": "999"}])
def test_a_seal_finds_its_decision_however_its_row_names_it(load, editor, seal, corrected):
    load(ROW, row(8, "Energia", ementa=OTHER, tribunal="TJSP", processo="303"))
    correct_details(decision(7), editor.user, **corrected)
    load(seal | {"segredo": "sim"})
    assert published() == [OTHER]
    assert decision(7).ementa == TEXT and "302" in str(Seal.objects.values_list("marks"))


def test_a_notice_in_place_of_the_ementa_seals_without_a_flag(load):
    load(ROW)
    assert load({"id": "7", "ementa": "SEGREDO DE JUSTIÇA"}, row(8, "Sigilo", ementa="Sigilo bancário."))["sealed"] == 1
    assert published() == ["Sigilo bancário."]


def test_a_seal_waits_for_its_decision_and_then_learns_its_text(load, editor):
    seal = {"id": "7", "sigilo": "sim"}
    assert [load(seal)["sealed"], load(seal)["unchanged"]] == [1, 1]
    assert "a seal covers it" in load(ROW)["problems"][0]["message"]
    paste(editor, REWORDED, "Guarda")
    assert published() == [] and Seal.listed().get().decision == decision(7).uuid


@pytest.mark.parametrize(
    "content", ["id;Sigiloso\n7;sim\n", "processo,ementa,segredo\n302,,1\n", '{"id": 7, "sigilo": 1}']
)
def test_a_file_of_seals_alone_succeeds(load, tmp_path, content):
    load(ROW)
    (tmp_path / "seals").write_text(content)
    out = io.StringIO()
    call_command("import_acordaos", tmp_path / "seals", stdout=out, stderr=io.StringIO())
    assert out.getvalue() == "0 added, 0 updated, 0 unchanged, 0 rejected, 1 sealed\n" and decision(7).secret


@pytest.mark.parametrize("numbered", [True, False])
def test_other_cases_with_the_same_stock_ementa_stay_public(load, numbered):
    def case(number):
        return row(number, "Agravo", ementa=STOCK, tribunal="STJ", processo=str(100 + number) if numbered else "")

    load(case(1), case(2), case(3) | {"sigilo": "sim"})
    load(case(4))
    assert list(exported()) == ["1", "2", "4"] and not Hold.objects.exists()


def test_an_id_or_a_number_in_another_court_is_another_decision(load):
    load(SECRET)
    load(ROW | {"tribunal": "TJRJ", "ementa": OTHER})
    assert published() == [OTHER]


@pytest.mark.parametrize("flag", ["secret", "withdrawn"])
@pytest.mark.parametrize("text", [TEXT, TEXT.replace(", ", ",\n") + ".", REWORDED, f"{TEXT} (TJSP, 2020)"])
@pytest.mark.parametrize("pasted_first", [False, True])
def test_a_pasted_copy_is_hidden_whenever_it_is_pasted(load, editor, admin, flag, text, pasted_first):
    load(ROW)
    if pasted_first:
        paste(editor, text, "Avós")
        settle(admin, "duplicates", "released")
        assert len(published()) == 2
    correct_details(decision(7), editor.user, **{flag: True})
    if not pasted_first:
        paste(editor, text, "Avós")
        settle(admin, "duplicates", "released")
    assert published() == [] and Acordao.objects.count() == 2


def test_an_edit_that_makes_a_decision_a_copy_hides_it(load, editor):
    load(SECRET, {"ementa": OTHER, "verbetacao": "Energia"})
    correct_details(decision(""), editor.user, ementa=REWORDED)
    assert published() == []


def test_an_undone_import_is_no_withdrawal(load):
    undo(load(ROW))
    load(ROW)
    assert published() == [TEXT] and not Seal.objects.exists()


def test_what_might_be_sealed_is_listed_and_an_admin_settles_it(load, admin, editor):
    load(SECRET)
    same_process = ROW | {"id": "8", "ementa": OTHER}
    result = load(same_process, ROW | {"id": "9", "ementa": STOCK})
    assert result["held"] == 2 and "process number" in result["problems"][0]["message"]
    assert "2 decisions are held" in admin.get("/").text and OTHER in " ".join(admin.get("/admin/held/").text.split())
    first, second = Hold.objects.order_by("pk")
    assert editor.post("/admin/held/seals/", {"settle": f"released:{first.pk}"}).status_code == 403
    admin.post("/admin/held/seals/", {"settle": "released:", "all_up_to": second.pk})
    assert published() == []

    admin.post("/admin/held/seals/", {"settle": f"released:{first.pk}"})
    load(SECRET, same_process | {"data": "2020-03-03"})
    assert published() == [OTHER]
    admin.post("/admin/held/seals/", {"settle": f"sealed:{second.pk}"})
    assert decision(9).secret and not decision(9).held


def test_a_released_decision_is_hidden_again_if_it_gets_the_sealed_text(load, admin, editor):
    load(SECRET, ROW | {"id": "8", "ementa": OTHER})
    settle(admin, "seals", "released")
    correct_details(decision(8), editor.user, ementa=REWORDED)
    assert published() == []


@pytest.mark.parametrize("flag", ["secret", "withdrawn"])
def test_only_an_admin_lifts_a_seal_and_gives_a_reason(load, editor, admin, flag):
    load(ROW, ROW | {"id": "8", "ementa": OTHER})
    address = f"{decision(7).get_absolute_url()}edit/"
    editor.post(address, {"version": 1, "ementa": TEXT, "processo": "302", flag: "on"})
    for client in (editor, admin):
        client.post(address, {"version": decision(7).version, "ementa": TEXT, "processo": "302"})
    with pytest.raises(ValueError, match="lifting"), writing():
        save([Edit(decision(7), {flag: False})], Action.CORRECT)
    lifting = f"/admin/seals/{Seal.objects.get().pk}/"
    assert editor.post(lifting, {"because": "Quero."}).status_code == 403
    admin.post(lifting, {"because": " "})
    assert published() == []

    lift(admin, decision(7), flag)
    assert published() == [TEXT, OTHER]
    assert Seal.objects.values_list("lifted_by", "lifted_because").get() == (
        admin.user.pk,
        "Despacho que levantou o sigilo.",
    )
    assert "Despacho que levantou" in editor.get(f"{decision(7).get_absolute_url()}history/").text


def test_lifting_one_copys_seal_does_not_publish_the_others_text(load, admin, editor):
    load(SECRET)
    copy = paste(editor, TEXT, "Avós")
    settle(admin, "duplicates", "released")
    lift(admin, copy)
    assert published() == [] and Acordao.objects.get(pk=copy.pk).held
    lift(admin, decision(7))
    assert len(published()) == 2


def test_a_file_seals_again_what_an_admin_lifted(load, admin):
    load(SECRET)
    lift(admin, decision(7))
    assert load(SECRET)["updated"] == 1 and published() == []


def test_a_form_opened_before_the_seal_keeps_the_seal_and_what_else_changed(load, editor):
    load(ROW)
    address = f"{decision(7).get_absolute_url()}edit/"
    opened = {name: value for name, value in editor.get(address).context["form"].initial.items() if value}
    load(SECRET | {"relator": "Relatoria"})
    conflict = editor.post(address, opened | {"orgao": "Câmara"})
    assert conflict.status_code == 409 and 'name="secret"' not in conflict.text
    editor.post(address, {name: value for name, value in conflict.context["form"].data.items() if value})
    saved = decision(7)
    assert (saved.secret, saved.orgao, saved.relator, str(saved.data)) == (True, "Câmara", "Relatoria", "2020-01-02")


def test_approving_or_restoring_a_held_decision_does_not_publish_it(load, editor):
    load(SECRET, ROW | {"id": "8", "ementa": OTHER})
    approve(editor, decision(8), "Energia")
    editor.post(f"/revisions/{decision(8).revisions.last().pk}/restore/{decision(8).version}/")
    assert decision(8).revisions.first().action == "restore" and published() == []


def test_the_api_keeps_a_seal_for_a_decision_to_come_and_says_what_it_holds(api):
    def send(*rows):
        answer = api.post("/api/v1/acordaos/", {"acordaos": rows}, "application/json").json()["results"]
        return [(each["result"], each["published"], bool(each["held"])) for each in answer]

    assert send({"processo": "302", "segredo_justica": True}) == [("unknown", False, False)]
    assert send(ROW) == [("added", False, False)]
    assert send(ROW | {"id": "8", "ementa": OTHER}) == [("held", False, True)]
    assert send(row(9, "A", processo="5") | {"dados": {"nivelSigilo": 2}}) == [("added", False, False)]


def test_a_dry_run_reports_what_seals_would_hide_and_keeps_no_seal(load, tmp_path):
    load(ROW)
    out = io.StringIO()
    path = write_rows(tmp_path / "dry.jsonl", [SECRET | {"id": "8", "ementa": OTHER}])
    call_command("import_acordaos", path, dry_run=True, stdout=out, stderr=io.StringIO())
    assert "1 other decisions hidden" in out.getvalue()
    assert published() == [TEXT] and not Seal.objects.exists()


@pytest.mark.parametrize("arrived", [0, 1, 2])
def test_a_seal_without_a_court_hides_every_courts_decision_whenever_it_comes(load, admin, arrived):
    rows = [ROW | {"tribunal": "TJMS", "ementa": OTHER}, ROW]
    for each in rows[:arrived]:
        load(each)
    load({"processo": "302", "sigilo": "sim"})
    for each in rows[arrived:]:
        load(each)
    assert published() == [] and Hold.objects.count() == (2 if arrived == 2 else 1)
    admin.post(f"/admin/seals/{Seal.listed().get().pk}/", {"because": "Engano."})
    assert published() == [OTHER, TEXT]


def test_a_copy_is_found_among_many_decisions_on_one_template(load, editor):
    template = f"{TEXT} {OTHER} {STOCK} Interessada:"
    paste(editor, f"{template} Quirina Xavier.", "Guarda")
    load(*(row(number, "Guarda", ementa=f"{template} Pessoa {number}.", processo=number) for number in range(100, 140)))
    assert Hold.objects.count() == 1
    load(SECRET | {"ementa": f"{template} Quirina Xavier."})
    assert len(published()) == 39 and not any("Quirina" in text for text in published())


@pytest.mark.parametrize("pasted_first", [False, True])
def test_a_secret_ementa_pasted_inside_a_longer_text_is_hidden(load, editor, pasted_first):
    around = " ".join(f"palavra{number}" for number in range(300))
    steps = [lambda: load(SECRET), lambda: paste(editor, f"DIREITO DE FAMÍLIA. GUARDA. {TEXT} {around}", "Guarda")]
    for step in reversed(steps) if pasted_first else steps:
        step()
    assert published() == []


def test_a_long_text_of_the_same_sitting_is_held_unless_it_is_boilerplate(load):
    text = f"{TEXT} {OTHER} {STOCK}"

    def case(number):
        return ROW | {"id": str(number), "processo": f"40{number}", "ementa": text}

    load(case(1) | {"sigilo": "sim"})
    assert load(case(2))["held"] == 1
    assert load(case(3) | {"data": "2021-01-01"})["added"] == 1
    assert load(case(4), case(5))["added"] == 2


def test_a_secret_text_put_into_another_decision_by_a_slip_hides_it(load, editor):
    load(SECRET, row(8, "Energia", ementa=OTHER, processo="303"))
    correct_details(decision(8), editor.user, ementa=TEXT)
    assert published() == []


def test_a_released_decision_is_asked_about_again_when_it_comes_closer(load, admin, editor):
    load(SECRET)
    copy = paste(editor, TEXT.replace("Zuleica", "Maria"), "Guarda")
    for kind in ("duplicates", "seals"):
        settle(admin, kind, "released")
    assert len(published()) == 1
    correct_details(Acordao.objects.get(pk=copy.pk), editor.user, ementa=TEXT)
    assert published() == []


def test_lifting_a_confirmed_copys_seal_holds_it_again(load, admin):
    load(SECRET, ROW | {"id": "8", "processo": "", "ementa": REWORDED})
    settle(admin, "seals", "sealed")
    lift(admin, decision(8))
    assert published() == []


def test_a_seal_on_a_discarded_copy_reaches_the_decision_that_stands(load, admin):
    load(ROW)
    load(ROW | {"id": "8"})
    settle(admin, "duplicates", "dropped")
    load({"id": "8", "tribunal": "TJSP", "sigilo": "sim"})
    assert published() == []


def test_a_secret_row_that_names_nothing_is_rejected_with_the_reason(load):
    result = load({"processo": "Segredo de justiça", "ementa": "Segredo de justiça", "sigilo": "sim"})
    assert result["rejected"] == 1 and "to seal it by" in result["problems"][0]["message"]


def test_the_seals_of_an_import_that_read_the_wrong_column_are_lifted_together(load, admin):
    load(SECRET)
    result = load(*(row(number, "Sigilo", quebra_de_sigilo="indeferida") for number in (1, 2, 3)))
    job = result["job"].pk
    assert len(admin.get("/admin/seals/", {"import": job}).context["page"]) == 3
    assert [str(each) for each in admin.get("/admin/seals/", {"q": "000302"}).context["page"]] == [
        "TJSP · REsp 302 · id 7"
    ]
    assert undo(result)["seals"] == 3
    admin.post(f"/admin/import/{job}/lift/", {"because": "Coluna errada."})
    load(*(row(number, "Sigilo") for number in (1, 2, 3)))
    assert list(exported()) == ["1", "2", "3"] and decision(7).secret
