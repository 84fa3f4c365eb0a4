import pytest

from tests.support import approve, decision, exported, next_card, paste, row, undo
from verbetacao.core.errors import UserError
from verbetacao.corpus import publishing
from verbetacao.corpus.corrections import reopen, restore_header
from verbetacao.corpus.models import APPROVED, PENDING, PUBLISHED, VISIBLE, Acordao, Action, Preferences
from verbetacao.corpus.verbetes import spellings
from verbetacao.corpus.verbetes.vocabulary import current_vocabulary
from verbetacao.corpus.writes import Edit, save, writing
from verbetacao.vocabulary import editing


def verbete_id(label):
    [found] = spellings.find_one(label)
    return found


def test_a_rule_in_the_publishing_module_holds_on_every_route(load, editor, monkeypatch):
    load(row(1, "Penhora"), row(2), row(3, "Arresto"))
    changed = load(row(1, "Hipoteca"))
    first_step = decision(1).revisions.last()
    before = exported()

    def refuse(publication, vocabulary):
        raise UserError("No header may change.")

    monkeypatch.setattr(publishing, "_columns", refuse)
    routes = [
        lambda: load(row(4, "Fiança")),
        lambda: undo(changed),
        lambda: restore_header(first_step, decision(1).version, editor.user),
        lambda: reopen(decision(1).pk, decision(1).version, editor.user),
        lambda: editing.merge(verbete_id("Arresto"), verbete_id("Hipoteca"), editor.user),
    ]
    for route in routes:
        with pytest.raises(UserError, match="No header may change"):
            route()
    assert approve(editor, decision(2), "Fiança").json() == {"error": "No header may change."}
    assert exported() == before


@pytest.mark.parametrize("name", ["header", "status", "provenance", "rejected_ids", "category_verdicts"])
def test_an_edits_fields_cannot_go_round_it(load, name):
    load(row(1, "Penhora"))
    with pytest.raises(ValueError, match="only by a publication"), writing():
        save([Edit(decision(1), {name: None})], Action.CORRECT)


def test_the_status_follows_the_header_through_a_reopening_a_restore_and_an_undo(load, editor):
    load(row(1, "Penhora"), row(2))
    headed = load(row(2, "Arresto"))
    reopen(decision(1).pk, decision(1).version, editor.user)
    assert (decision(1).status, decision(2).status) == ("pending", "approved")
    restore_header(decision(1).revisions.last(), decision(1).version, editor.user)
    undo(headed)
    assert (decision(1).status, decision(2).status) == ("approved", "pending")


def test_the_database_and_a_decision_in_memory_agree_on_what_is_published(load, editor):
    load(row(1, "Penhora"), row(2), row(3, "Arresto", sigilo="sim"), row(4, sigilo="sim"))
    paste(editor, row(1)["ementa"], "Fiança")
    acordaos = list(Acordao.objects.all())
    assert sum(acordao.held for acordao in acordaos) == 1
    assert set(Acordao.objects.filter(APPROVED)) == {acordao for acordao in acordaos if acordao.approved}
    assert set(Acordao.objects.exclude(VISIBLE)) == {acordao for acordao in acordaos if acordao.hidden}
    assert list(Acordao.objects.filter(PUBLISHED)) == [acordao for acordao in acordaos if acordao.published]
    assert set(Acordao.objects.filter(PENDING)) == {decision(2), decision(4)}


def test_an_old_header_is_published_in_the_verbetes_of_today(load, editor):
    load(row(1, "Penhora. Arresto"), row(2, "Hipoteca"))
    first_step = decision(1).revisions.get()
    approve(editor, decision(1), "Hipoteca")
    editing.merge(verbete_id("Arresto"), verbete_id("Hipoteca"), editor.user)
    restore_header(first_step, decision(1).version, editor.user)
    assert exported()["1"]["verbetacao"] == "Penhora. Hipoteca."


def test_a_ranking_joins_merged_verbetes_and_leaves_out_those_not_offered(load, editor):
    load(row(1, "Penhora. Arresto. Hipoteca"))
    penhora, arresto, hipoteca = decision(1).verbete_ids
    editing.merge(arresto, penhora, editor.user)
    editing.mark(hipoteca, editing.EditKind.RETIRE, editor.user)
    assert current_vocabulary().current_ranking([(hipoteca, 0.9), (arresto, 0.5), (penhora, 0.5)]) == [(penhora, 0.75)]


def test_the_history_and_the_review_card_write_headers_in_the_sites_style(trained, editor):
    Preferences.objects.create(pk=1, header_style="dashes")
    acordao = Acordao.objects.filter(PUBLISHED).first()
    [step] = editor.get(f"/acordaos/{acordao.uuid}/history/").context["steps"]
    assert step.changes[0].after == exported()[acordao.source_id]["verbetacao"]
    assert step.changes[0].after.isupper()
    similar = next_card(editor)["card"]["similar"].values()
    assert similar and all(shown["header"].isupper() for shown in similar)
