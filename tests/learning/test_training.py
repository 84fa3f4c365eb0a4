import json
import random
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.core.management import call_command

from classifier.records import Document
from tests.support import approve, decision, demo_rows, row, train, write_rows
from verbetacao.core.errors import UserError
from verbetacao.corpus.corrections import correct
from verbetacao.corpus.models import PENDING, Acordao
from verbetacao.jobs.kinds import Nothing
from verbetacao.jobs.models import Job
from verbetacao.jobs.running import run_here
from verbetacao.learning.jobs import LEARN_CATEGORIES
from verbetacao.learning.models import ModelVersion, Policy, PromotionResult, Suggestion
from verbetacao.learning.suggesting import serving
from verbetacao.learning.suggesting.evidence import visible_evidence
from verbetacao.learning.training import promotion
from verbetacao.learning.training.examples import training_set


def current():
    return ModelVersion.objects.get(current=True)


def test_training_scores_promotes_and_suggests_for_the_backlog(trained, load):
    assert current().scores["f1@5"] > 0.4
    assert Suggestion.objects.filter(model=current()).count() == Acordao.objects.filter(PENDING).count() == 30
    load(row(1, ementa="Cancelamento de hipoteca pela quitação."))
    assert decision(1).suggestion.header and not decision(1).header


def test_only_published_decisions_are_learned_from(load):
    load(row(1, "Penhora"), row(2, "Nome de uma parte", segredo_justica="sim"), row(3))
    data = training_set()
    assert [example.id for example in data.examples] == [decision(1).pk]
    assert list(data.labels.values()) == ["Penhora"]


def test_with_no_vocabulary_the_messages_say_what_to_import(db):
    for attempt in (train, serving.engine):
        with pytest.raises(UserError, match="Import decisions that have headers, or a list of verbetes"):
            attempt()


@pytest.mark.parametrize("added", [0, 510])
def test_a_model_trained_on_scrambled_headers_is_refused(trained, load, added):
    """Even if a wrong column has also given many new decisions one header, which is easy to learn."""
    if added:
        load(*(row(number, "Um. Dois. Três. Quatro. Cinco") for number in range(added)))
    good = current()
    rows = [each for each in demo_rows() if each["verbetacao"]]
    headers = [each["verbetacao"] for each in rows]
    random.Random(0).shuffle(headers)
    load(*(each | {"verbetacao": header} for each, header in zip(rows, headers, strict=True)))
    assert train()["verdict"] == PromotionResult.WORSE
    assert current() == good


@pytest.mark.parametrize(("headers_make_sense", "result"), [(True, "no_worse"), (False, "worse")])
def test_a_pilots_model_gives_way_to_one_that_knows_the_rest_of_the_archive(trained, load, headers_make_sense, result):
    pilot = current()
    pilot.f1_by_decision = {decision_id: f1 + 0.1 for decision_id, f1 in pilot.f1_by_decision.items()}
    pilot.save()
    draw = random.Random(0)
    subjects = ["tráfico", "furto", "roubo", "homicídio", "estelionato", "peculato"]
    rows = []
    for number in range(400):
        subject = draw.randrange(len(subjects))
        label = f"Tipo {'abcdef'[subject] * 3}" if headers_make_sense else f"Tipo {number}"
        rows.append(row(number, label, ementa=f"Condenação por {subjects[subject]}, no caso {number}."))
    load(*rows)
    assert train()["verdict"] == result
    assert promotion.compare(ModelVersion.objects.first(), pilot).is_clearly_worse


def test_a_new_model_is_served_without_a_restart_and_a_rollback_pauses_promotion(trained):
    first = serving.engine().version
    assert train()["verdict"] == PromotionResult.NO_WORSE
    assert serving.engine().version != first
    promotion.choose(first.pk)
    assert Policy.load().paused
    assert train()["verdict"] == PromotionResult.PAUSED
    assert serving.engine().version == first


def test_old_model_files_are_pruned_but_not_those_in_service(load, monkeypatch):
    load(row(1, "Penhora"))
    monkeypatch.setattr(promotion, "KEPT", 1)
    train()
    promotion.set_paused(True)
    train()
    train()
    assert [version.usable for version in ModelVersion.objects.all()] == [True, False, True]
    assert len(default_storage.listdir("models")[0]) == 2


def test_an_unreadable_model_is_reported_and_retrained(load):
    load(row(1, "Penhora"))
    train()
    default_storage.delete(f"{current().folder}/manifest.json")
    with pytest.raises(serving.NoModelError, match="cannot be read"):
        serving.engine()
    assert current().unreadable and Job.objects.filter(kind="train", state="queued").exists()


def test_a_model_with_other_features_is_reported_when_its_categories_are_refitted(load):
    load(row(1, "Penhora"))
    train()
    path = Path(default_storage.path(f"{current().folder}/manifest.json"))
    path.write_text(path.read_text().replace('"sharp_vote"', '"since_removed"'))
    run_here(LEARN_CATEGORIES, Nothing())
    assert current().unreadable == "It was trained with features that this version does not have: since_removed."
    assert Job.objects.filter(kind="train", state="queued").exists()


def test_a_verbete_created_today_is_suggested_today(trained, editor):
    approve(editor, decision("demo-200"), "Multipropriedade hoteleira")
    engine = serving.engine()
    proposal = engine.propose([Document("A multipropriedade hoteleira exige matrícula própria.")])[0]
    assert "Multipropriedade hoteleira" in [engine.vocabulary.label(verbete) for verbete, _ in proposal.ranked[:3]]


def test_a_decision_made_secret_after_training_is_no_longer_evidence(trained, editor):
    source = decision("demo-001")

    def cited():
        found = visible_evidence(serving.engine(), Document(source.ementa), source.verbete_ids)
        return {each.pk for evidence in found.values() for each in evidence.similar}

    assert source.pk in cited()
    correct(source.pk, source.version, {"secret": True}, editor.user)
    assert source.pk not in cited()


def test_suggest_stores_nothing_and_ignores_the_files_verbetes(trained, tmp_path):
    text = "Cancelamento de hipoteca pela quitação."
    stored = Acordao.objects.count()
    source = write_rows(tmp_path / "in.jsonl", [row(7, ementa=text), row(8, "Doação", ementa=text)])
    call_command("suggest", source, output=tmp_path / "out.jsonl")
    plain, hinted = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert (plain["id"], plain["verbetacao"]) == ("7", hinted["verbetacao"])
    proposed = [suggestion["label"] for suggestion in plain["suggestions"] if suggestion["proposed"]]
    assert len(plain["suggestions"]) >= 10 and "Hipoteca" in proposed
    assert Acordao.objects.count() == stored
