from datetime import timedelta

import pytest
from django.utils import timezone

from tests.support import approve, call, decision, demo_rows, exported, next_card, place, row, submission, train
from verbetacao.accounts.models import Role
from verbetacao.corpus.models import Acordao
from verbetacao.corpus.verbetes.models import Verbete
from verbetacao.review.models import Approval, Lease


@pytest.fixture
def colleague(client_of):
    return client_of(Role.EDITOR, "colega")


def test_approving_publishes_the_header_records_the_rejection_and_moves_on(trained, editor):
    card = next_card(editor)["card"]
    acordao = Acordao.objects.get(uuid=card["uuid"])
    dropped = card["header"][-1]
    assert acordao.source_id not in exported()
    header = [*card["header"][:-1], {"label": "Termo novo", "qualifies": True}]
    answer = call(
        editor, "approve", uuid=card["uuid"], submission=submission(card, header=header), place=place()
    ).json()
    assert answer["card"]["uuid"] != card["uuid"]
    assert exported()[acordao.source_id]["verbetacao"].endswith("– termo novo.")
    step = acordao.revisions.first()
    assert (step.user, step.details["model"], step.details["rejected"]) == (editor.user, card["model"], [dropped["id"]])
    assert not Verbete.objects.get(key="termonovo").confirmed
    assert Approval.objects.values_list("kept", "added").get() == (len(card["proposed"]) - 1, 1)


def test_a_double_submit_counts_once(trained, editor):
    card = next_card(editor)["card"]
    sent = submission(card)
    assert [call(editor, "approve", uuid=card["uuid"], submission=sent).status_code for _ in range(2)] == [200, 200]
    assert Approval.objects.count() == 1 and Acordao.objects.get(uuid=card["uuid"]).version == card["version"] + 1


def test_a_stale_save_is_refused_and_shows_what_changed(load, editor, colleague):
    load(row(1))
    opened = decision(1)
    approve(colleague, opened, "Penhora")
    refused = approve(editor, opened, "Arresto")
    assert refused.status_code == 409
    assert refused.json()["changes"] == [{"who": "Header approved (colega)", "field": "Header", "now": "Penhora."}]
    assert exported()["1"]["verbetes"] == ["Penhora"] and not Verbete.objects.filter(label="Arresto").exists()


@pytest.mark.parametrize(
    "header", [[], [{"label": "—"}], [{"id": 999_999, "label": "x"}], [{"label": "x" * 2000}], "text"]
)
def test_a_bad_header_is_refused_and_nothing_is_saved(load, editor, header):
    load(row(1))
    assert approve(editor, decision(1), header=header).status_code == 400
    assert not exported() and not Verbete.objects.exists()


def test_a_lease_keeps_a_colleague_off_until_it_expires(load, editor, colleague):
    load(row(1))
    uuid = next_card(editor)["card"]["uuid"]
    assert next_card(colleague)["empty"]["reasons"] == ["A colleague has 1 decision open."]
    assert call(colleague, "move", uuid=uuid, place=place()).json()["card"]["held_by"] == "editor"
    Lease.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert next_card(colleague)["card"]["uuid"] == uuid


def test_an_empty_queue_says_why(load, editor):
    assert next_card(editor)["empty"]["reasons"] == ["No decisions have been imported yet."]
    load(row(1))
    assert next_card(editor, skipped=[str(decision(1).uuid)])["empty"]["reasons"] == ["You skipped 1 decision."]
    approve(editor, decision(1), "Penhora")
    assert next_card(editor)["empty"]["reasons"] == ["Every decision has been reviewed."]


def test_queues_order_by_date_certainty_or_a_search(trained, editor):
    def first(query):
        return Acordao.objects.get(uuid=next_card(editor, query)["card"]["uuid"])

    pending = Acordao.objects.filter(provenance="")
    assert first("queue=newest") == pending.latest("data", "pk")
    assert first("queue=uncertain") == pending.earliest("suggestion__certainty")
    assert first("queue=certain") == pending.latest("suggestion__certainty")
    assert "Hipoteca" in exported()[first("queue=search&verbete=hipoteca").source_id]["verbetes"]


def test_a_flag_moves_a_decision_to_the_colleagues_queue_until_it_is_approved(load, editor, colleague):
    load(row(1))
    call(editor, "flag", uuid=str(decision(1).uuid), comment="Veja isto", colleague=colleague.user.pk)
    assert "empty" in next_card(editor) and "empty" in next_card(editor, "queue=flagged")
    assert next_card(colleague, "queue=flagged")["card"]["flags"] == [{"author": "editor", "comment": "Veja isto"}]
    approve(colleague, decision(1), "Penhora")
    assert "empty" in next_card(colleague, "queue=flagged")


def test_a_pasted_ementa_is_stored_only_when_saved(trained, editor):
    text = "Cancelamento de hipoteca pela quitação."
    stored = Acordao.objects.count()
    card = call(editor, "move", text=text, place=place()).json()["card"]
    assert Acordao.objects.count() == stored
    saved = call(editor, "approve", text=text, submission=submission(card)).json()["saved"]
    assert Acordao.objects.get(uuid=saved).ementa == text and "Hipoteca" in exported()[""]["verbetes"]


def test_autocomplete_ignores_accents_forgives_typos_and_follows_the_model(load, editor):
    load(row(1, "Usucapião ordinária. Usucapião especial. Penhora"), row(2, "Usucapião especial"))

    def matches(text, expected=""):
        answer = editor.get("/review/calls/complete/", {"q": text, "expected": expected}).json()
        return [each["label"] for each in answer["matches"]], answer["new"]["label"] if answer["new"] else ""

    assert matches("USUCAPIAO") == (["Usucapião especial", "Usucapião ordinária"], "USUCAPIAO")
    assert matches("usuc", Verbete.objects.get(label="Usucapião ordinária").pk)[0][0] == "Usucapião ordinária"
    assert matches("ord usucapaio")[0] == ["Usucapião ordinária"]
    assert matches("penhóra") == (["Penhora"], "")


def test_a_header_that_contradicts_its_text_is_doubted_until_an_editor_looks_again(demo, load, editor):
    load(*(each | {"verbetacao": "Loteamento"} for each in demo_rows() if each["id"] == "demo-001"))
    load(
        row(
            1,
            "Emolumentos",
            ementa="Usucapião extrajudicial. Ata notarial e posse do imóvel usucapiendo, na usucapião extrajudicial.",
        )
    )
    train()
    seen = []
    while card := next_card(editor, "queue=doubtful", seen).get("card"):
        if card["uuid"] == str(decision(1).uuid):
            break
        seen.append(card["uuid"])
    assert len(seen) < 5
    assert [each["label"] for each in card["suggestions"][:2]] == ["Emolumentos", "Usucapião extrajudicial"]
    approve(editor, decision(1), "Emolumentos")
    assert next_card(editor, "queue=doubtful", seen).get("card", {}).get("uuid") != card["uuid"]


def test_the_dashboard_counts_by_editor_and_by_model(trained, editor, colleague):
    whole = next_card(editor)["card"]
    cut = next_card(colleague)["card"]
    call(editor, "approve", uuid=whole["uuid"], submission=submission(whole, seconds=4))
    call(colleague, "approve", uuid=cut["uuid"], submission=submission(cut, seconds=10, header=[{"label": "Outro"}]))
    page = editor.get("/dashboard/").context
    assert (page["backlog"], page["a_day"], page["median_seconds"], page["untouched"]) == (28, 2, 7, 0.5)
    editors, models = ({str(name): each["accepted"] for name, each in rows} for _, rows in page["tables"])
    assert editors == {"editor": 1, "colega": 0}
    assert list(models.values()) == [len(whole["proposed"]) / len(whole["proposed"] + cut["proposed"])]


def test_a_pasted_copy_of_a_secret_decision_is_secret(load, editor):
    load(row(1, segredo="sim"))
    call(
        editor,
        "approve",
        text=decision(1).ementa,
        submission={"id": str(decision(1).uuid), "version": 0, "header": [{"label": "Guarda"}]},
    )
    assert Acordao.objects.count() == 2 and not exported()
